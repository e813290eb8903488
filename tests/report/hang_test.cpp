#include <doctest/doctest.h>

#include <algorithm>

#include "analysis/hang_check.hpp"
#include "report/check/account.hpp"
#include "report/check/hang.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

constexpr const char* send_first =
    "send: {to: (rank + 1) % ranks, size: size}, recv: {from: (rank - 1) % ranks}";

/// Two ranks on a node under Open MPI, whose limit of 4096 bytes counts a header of 56. The program
/// is on line 5.
std::string job(const std::string& program, const std::string& rest = "") {
  return "platform: {extends: ddr-8x8, mpi: {library: openmpi-4.1}}\nnodes: 1\nper_node: 2\n"
         "params: {size: 8}\nprogram: [" +
         program + "]\n" + rest;
}

HangCheck check(const std::string& text, const std::optional<Variation>& variation = {},
                const TextSettings& settings = {}) {
  const Scenario scenario = scenario_from(text);
  const Point point = scenario.points(as_overrides(settings)).front();
  return check_for_hangs(Platform::load(scenario.platform(point)), scenario, point, variation, {});
}

Blame blame(const std::string& program, const std::string& rest = "",
            const TextSettings& settings = {}) {
  const Result result = simulate_text(job(program, rest), settings);
  REQUIRE(result.report.hung);
  return blame_for(result.report.hang);
}

TEST_CASE("a program that relies on buffering is unsafe even while it finishes") {
  const HangCheck found = check(job(send_first));
  CHECK_FALSE(found.safe());
  CHECK_FALSE(found.given.report.hung);
  CHECK(found.only_unbuffered);
  CHECK(describe_check(found, "") == Has{"relies on buffering. As given it finishes."});
}

TEST_CASE("the search finds the first value that hangs, to the byte") {
  const Variation size{"size"};
  CHECK(check(job(send_first), size).hangs_from() == 4041);
  CHECK(check(job(send_first), size, {{"size", "1MiB"}}).hangs_from() == 4041);
  CHECK(check(job(send_first), size, {{"mpi.shm.eager_limit", "1024"}}).hangs_from() == 969);
  CHECK(check(job("let: {size: 8 * size + 0 / size}, " + std::string(send_first)), size)
            .hangs_from() == 506);
  const HangCheck below = check(job(send_first), Variation{"size", 1, 4040});
  CHECK_FALSE(below.hangs_from());
  CHECK(below.values.greatest() == 4040);
  CHECK_THROWS_WITH(check(job(send_first), Variation{"szie"}), doctest::Contains("'size'"));
}

TEST_CASE("a safe program stays safe, unless a value changes what it does") {
  const std::string exchange = "sendrecv: {to: 1 - rank, from: 1 - rank, size: size}";
  CHECK(check(job(exchange), Variation{"size", 0, 1 << 20}).safe());
  const HangCheck found =
      check(job("{if: size < 100, then: [" + exchange + "], else: [" + send_first + "]}"),
            Variation{"size"});
  CHECK(found.hangs_from() == 4041);
}

TEST_CASE("the workaround covers the largest message, under the library's own name") {
  const std::string twice = std::string(send_first) + ", let: {size: 2 * size}, " + send_first;
  const HangCheck found = check(job(twice), {}, {{"size", "5000"}});
  REQUIRE(found.workarounds.size() == 1);
  CHECK(found.workarounds[0].needed == 10056_B);
  CHECK(describe_check(found, "") ==
        Has{"btl_vader_eager_limit (mpi.shm.eager_limit) from 4096 to 10056"});
  const HangCheck apart =
      check(job(send_first), {}, {{"size", "32KiB"}, {"nodes", "2"}, {"per_node", "1"}});
  REQUIRE(apart.workarounds.size() == 1);
  CHECK(apart.workarounds[0].key == "mpi.eager_limit");
  CHECK(check(job("send: {to: 1 - rank, size: 5000, mode: sync}, recv: {from: 1 - rank}"))
            .workarounds.empty());
}

TEST_CASE("a hang is put down to buffering, the program or the transport") {
  CHECK(blame(send_first, "", {{"size", "1MiB"}}) == Blame::buffering);
  CHECK(blame("recv: {from: 1 - rank}, send: {to: 1 - rank, size: 8}") == Blame::program);
  CHECK(blame("{if: rank == 0, then: [send: {to: 1, size: 1MiB}]}") == Blame::program);
  CHECK(blame("send: {to: 1 - rank, size: 1MiB}") == Blame::program);
  CHECK(blame("send: {to: 1 - rank, size: 1MiB}, recv: {from: 1 - rank, tag: 1}") ==
        Blame::program);
  // The send that is stuck would be received, though a later one would not.
  CHECK(blame("{repeat: 2, do: [send: {to: 1 - rank, size: 1MiB}]}, recv: {from: 1 - rank}") ==
        Blame::buffering);
  CHECK(blame("barrier", "faults: [{kind: link-down, node: 1}]", {{"nodes", "2"}}) ==
        Blame::transport);
}

TEST_CASE("a wrong tag is not mistaken for a need of buffering") {
  const std::string wrong =
      "{if: rank == 0, then: [send: {to: 1, size: 1MiB, tag: 1}], else: [recv: {from: 0, tag: 2}]}";
  const HangCheck found = check(job(wrong));
  CHECK(found.workarounds.empty());
  CHECK(describe_check(found, "") == Has{"calls do not match"});
}

TEST_CASE("sends that are never received are not mistaken for a need of buffering") {
  const HangCheck found = check(job("send: {to: 1 - rank, size: 1MiB}"));
  CHECK(found.workarounds.empty());
  CHECK(describe_check(found, "") == Has{"calls do not match", "give every send a receive"});
}

TEST_CASE("a report sets the cycle apart from the bystanders") {
  const std::string text =
      describe_hang(simulate_text(job("{if: rank == 1 or rank == 3, then: [send: {to: 4 - rank, "
                                      "size: 1MiB}]},\n {if: rank < 5, then: [recv: {from: 1}]}"),
                                  {{"per_node", "7"}}));
  CHECK(text == Has{"Wait cycle (1 -> 3 -> 1):\n  rank 1 in send at test.yaml:5"});
  CHECK(text == Has{"outside that cycle:\n  ranks 0, 2, 4 in recv at test.yaml:6"});
  CHECK(text == Has{"1 MiB from rank 1 to rank 3 with tag 0, sent at test.yaml:5"});
  CHECK(text == Has{"Finished: ranks 5-6"});
}

TEST_CASE("a report on a thousand ranks fits a screen") {
  const std::string text = describe_hang(simulate_text(
      job(send_first), {{"size", "1MiB"},
                        {"nodes.count", "125"},
                        {"nodes", "125"},
                        {"per_node", "8"},
                        {"network.topology", "{kind: fat-tree, nodes_per_leaf: 16, uplinks: 4}"}}));
  CHECK(std::ranges::count(text, '\n') < 30);
  CHECK(text == Has{"and 992 more"});
}

TEST_CASE("sets of numbers are written as ranges") {
  CHECK(describe_set("rank", {3}) == "rank 3");
  CHECK(describe_set("node", {0, 1, 2, 5, 7, 8}) == "nodes 0-2, 5, 7-8");
  CHECK(describe_set("rank", {0, 2, 4, 6, 8, 10, 12, 14, 16}) ==
        "ranks 0, 2, 4, 6, 8, 10, 12, 14, ... (9 in all)");
}

TEST_CASE("a program that needs a collective's send to be buffered is unsafe") {
  const std::string crossed =
      job("{if: rank == 0, then: [bcast: {size: size}, send: {to: 1, size: 8}], "
          "else: [recv: {from: 0}, bcast: {size: size}]}");
  CHECK(check(crossed).only_unbuffered);
  const HangCheck found = check(crossed, Variation{"size"});
  CHECK(found.hangs_from() == 4041);
  CHECK(found.blame() == Blame::buffering);
  CHECK(describe_check(found, "size") == Has{"in a collective", "mpi.shm.eager_limit"});
  CHECK(blame("{if: rank == 0, then: [bcast: {size: 1MiB}]}") == Blame::program);
}

TEST_CASE("no collective needs buffering by itself") {
  const std::string all =
      job("barrier, bcast: {size: size, root: 1}, reduce: {size: size}, allreduce: {size: size}, "
          "allgather: {size: size}, alltoall: {size: size}, alltoallv: {size: size * peer}, "
          "reduce_scatter: {size: size}, gather: {size: size}, scatter: {size: size}");
  for (const char* nodes : {"1", "3", "4"}) {
    for (const char* size : {"8", "2KiB", "64KiB"})
      CHECK(check(all, {}, {{"nodes", nodes}, {"size", size}}).safe());
  }
}

}  // namespace
}  // namespace weft
