#include <fmt/core.h>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

/// Of eight GPUs on each host, at `rate` in GB/s of busbw.
std::string allreduce_log(const std::vector<std::string>& hosts, double rate) {
  const auto ranks = static_cast<double>(8 * hosts.size());
  std::string log =
      "# Collective test starting: all_reduce_perf\n# nThread 1 nGpus 1 minBytes 8 maxBytes "
      "4294967296\n# Using devices\n";
  for (std::size_t rank = 0; rank < 8 * hosts.size(); ++rank) {
    log += fmt::format("#  Rank {} Group 0 Pid 7 on {} device {} [0x07] NVIDIA A100\n", rank,
                       hosts[rank / 8], rank % 8);
  }
  log +=
      "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n# (B) "
      "(elements) (us) (GB/s) (GB/s) (us) (GB/s) (GB/s)\n";
  const double algbw = rate * ranks / (2 * ranks - 2);
  for (const std::int64_t size :
       {std::int64_t{1} << 20, std::int64_t{1} << 30, std::int64_t{1} << 32}) {
    const std::string figures =
        fmt::format("{:.2f} {:.2f} {:.2f} 0", static_cast<double>(size) / algbw / 1e3, algbw, rate);
    log += fmt::format("{} {} float sum -1 {} {}\n", size, size / 4, figures, figures);
  }
  return log;
}

Outcome judged(const Scratch& scratch) {
  return scratch.run("weft accept --platform a100-hdr-rails logs");
}

TEST_CASE("a node that is slow in all its pairs of NCCL is named") {
  Scratch scratch;
  for (int node = 0; node < 6; ++node) {
    scratch.write(fmt::format("logs/{}.log", node),
                  allreduce_log({fmt::format("g{}", node), fmt::format("g{}", (node + 1) % 6)},
                                node == 2 || node == 3 ? 166 : 190));
  }
  const Outcome outcome = judged(scratch);
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Has{"1 part is", "node g3", "nvidia_peermem"});
  CHECK(outcome.err == Has{"under 32 MiB are not judged"});
}

TEST_CASE("runs of NCCL on one node or many are held against the platform and their like") {
  Scratch scratch;
  scratch.write("logs/g0.log", allreduce_log({"g0"}, 235));
  scratch.write("logs/all.log", allreduce_log({"g0", "g1", "g2", "g3"}, 185));
  CHECK(judged(scratch).status == 0);
  scratch.write("logs/all.log", allreduce_log({"g0", "g1", "g2", "g3"}, 90));
  CHECK(judged(scratch).out == Has{"Not passed. Slow: 1 run", "all.log"});
  scratch.write("logs/g1.log", allreduce_log({"g1"}, 200));
  CHECK(judged(scratch).out == Has{"1 part is", "node g1", "nvlink"});
}

TEST_CASE("a run of NCCL with wrong values fails the delivery") {
  Scratch scratch;
  std::string log = allreduce_log({"g0"}, 235);
  log[log.size() - 2] = '5';
  scratch.write("logs/g0.log", log);
  CHECK(judged(scratch).out == Has{"Not passed", "wrong values"});
}

TEST_CASE("a run that died, had other GPUs or is far too quick is neither passed nor healthy") {
  Scratch scratch;
  for (const auto& hosts : {std::vector<std::string>{"g0"}, {"g0", "g1"}}) {
    const std::string log = allreduce_log(hosts, 215);
    std::string on_others = log;
    on_others.replace(on_others.find("A100"), 4, "V100");
    for (const auto& [text, why] :
         {std::pair{log + "g0: Test NCCL failure common.cu:303 'system error'\n",
                    "stopped with an error"},
          {on_others, "check nodes.gpus.model"}}) {
      scratch.write("logs/a.log", text);
      CHECK(judged(scratch).out == Has{"Not passed", why});
      CHECK(scratch.run("weft explain logs/a.log --platform a100-hdr-rails").out ==
            Has{"Unexplained", why});
      CHECK(scratch.run("weft calibrate logs/a.log --platform a100-hdr-rails -o fit.yaml").err ==
            Has{"cannot be fitted", why});
    }
    scratch.write("logs/a.log", allreduce_log(hosts, 900));
    CHECK(judged(scratch).status == 1);
  }
}

TEST_CASE("the logs of one node and of two are fitted, and no larger") {
  Scratch scratch;
  scratch.write("1.log", allreduce_log({"g0"}, 235));
  scratch.write("2.log", allreduce_log({"g0", "g1"}, 190));
  scratch.write("4.log", allreduce_log({"g0", "g1", "g2", "g3"}, 185));
  const Outcome outcome =
      scratch.run("weft calibrate 1.log 2.log 4.log --platform a100-hdr-rails -o fit.yaml");
  CHECK(outcome.status <= 1);  // no machine has such flat curves, so the fit may be poor
  CHECK(outcome.out == Has{"on 1 x 8", "on 2 x 8"});
  CHECK(outcome.err == Has{"more than two nodes are not fitted"});
}

TEST_CASE("a run that died before its table fails a delivery, and debugging is no matrix") {
  Scratch scratch;
  scratch.write("logs/a.log", "g0:7:7 NCCL INFO plugin is\ng0:7:7 NCCL INFO plugin is 1.21\n" +
                                  allreduce_log({"g0"}, 235));
  CHECK(judged(scratch).status == 0);
  const std::string whole = allreduce_log({"g1"}, 235);
  scratch.write("logs/b.log", whole.substr(0, whole.find("# size")));
  CHECK(judged(scratch).out == Has{"Not passed", "b.log", "before its first figure"});
}

TEST_CASE("one run that is quicker than the rest accuses none of them") {
  Scratch scratch;
  scratch.write("logs/g0.log", allreduce_log({"g0"}, 235));
  scratch.write("logs/g1.log", allreduce_log({"g1"}, 900));
  CHECK(judged(scratch).out == Has{"Not passed. logs/g1.log", "far quicker"});
  scratch.write("logs/g1.log", allreduce_log({"g1"}, 300));
  scratch.write("logs/g2.log", allreduce_log({"g2"}, 235));
  CHECK(judged(scratch).status == 0);
}

}  // namespace
}  // namespace weft
