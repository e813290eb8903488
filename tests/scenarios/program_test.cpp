#include <doctest/doctest.h>

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// The program is on line 3.
std::string job(int nodes, const std::string& program, const std::string& rest = "") {
  return "platform: ddr-8x8\nnodes: " + std::to_string(nodes) + "\nprogram: [" + program + "]\n" +
         rest;
}

Time time_of(const std::string& program) {
  return simulate_text(job(1, program)).report.time;
}

bool refused(const std::string& program, const std::string& words, const std::string& rest = "") {
  const std::string message = refusal_of(job(2, program, rest));
  const bool found = message.starts_with("test.yaml:") && message.find(words) != std::string::npos;
  if (!found) MESSAGE(message);
  return found;
}

TEST_CASE("repeat, if, let and break") {
  CHECK(time_of("{repeat: 4, as: i, do: [compute: i * 1us]}") == 6_us);
  CHECK(time_of("{repeat: 2, do: {compute: 1us}}") == 2_us);
  CHECK(time_of("{repeat: 0, do: [compute: 1us]}") == Time());
  CHECK(time_of("{repeat: 3, as: i, do: [{repeat: i, do: [compute: 1us]}]}") == 3_us);
  CHECK(
      time_of(
          "{repeat: 3, as: i, do: [{if: i == 1, then: [compute: 1us], else: [compute: 10us]}]}") ==
      21_us);
  CHECK(time_of(
            "{repeat: 9, as: i, do: [{if: i == 2, then: [break]}, compute: 1us]}, compute: 5us") ==
        7_us);
  CHECK(time_of("let: {a: rank + 1, b: a * 2}, {if: 1, then: [let: {b: b + 5}, compute: b * 1us]}, "
                "compute: b * 1us") == 9_us);
  CHECK(refused("{if: 1, then: [let: {a: 1}]}, compute: a * 1us", "'a' is not known"));
}

TEST_CASE("what is remembered in a loop is each rank's own, and fails only if it is reached") {
  const std::string loop =
      "{repeat: 3, as: i, do: [{if: rank > 0, then: [compute: (12 / rank + i) * 1us]}]}";
  const Result result = simulate_text(job(4, "{time: t, do: [" + loop + "]}",
                                          "metrics: {one: {value: 'elapsed(t, 1)', unit: us}, "
                                          "three: {value: 'elapsed(t, 3)', unit: us}}"));
  CHECK(result.metrics[0].value == 39);
  CHECK(result.metrics[1].value == 15);
}

TEST_CASE(
    "a loop without calls is skipped if its iterations are alike, and else refused in the end") {
  CHECK(time_of("{repeat: 3, do: [{repeat: 10 ** 18, do: [{if: rank == 1, then: [barrier]}]}, "
                "compute: 1us]}") == 3_us);
  CHECK(time_of("{repeat: 1000, as: i, do: [{if: i == 999, then: [compute: 1us]}]}") == 1_us);
  CHECK(time_of("{repeat: 1000, do: [{if: random() < 0.1, then: [compute: 1us]}]}") > 60_us);
  CHECK(refused("{repeat: 10 ** 18, as: i, do: [let: {j: i}]}", "limit"));
}

TEST_CASE("timers add up, over the threads that run them") {
  const Result result = simulate_text(
      job(4,
          "{if: rank > 0, then: [{repeat: 9, as: i, do: [compute: 1ms, {time: t, do: [compute: "
          "rank ** 2 * 1us, {if: i, then: [break]}]}]}]},"
          "{if: rank > 9, then: [{time: never, do: []}]}",
          "metrics: {mean: {value: 3 * mean(t), unit: us}, min: {value: min(t), unit: ns}, none: "
          "{value: max(never), unit: s},"
          " rate: {value: 36kB / max(t), unit: MB/s}, share: {value: max(t) / time}}\n"
          "measured: [{if: nodes == 4, mean: 0.03ms, source: a log}, {if: nodes == 2, time: 1s}]"));
  REQUIRE(result.metrics.size() == 4);
  CHECK(result.metrics[0].value == doctest::Approx(2 + 8 + 18));
  CHECK(result.metrics[1].value == 2000);
  CHECK(result.metrics[2].value == doctest::Approx(2000));
  CHECK(result.metrics[3].value == doctest::Approx(18.0 / 2018));
  REQUIRE(result.measured.size() == 1);
  CHECK(result.measured[0].value == 30);
  CHECK(refused("{time: t, do: []}", "is in MB/s", "metrics: {m: {value: max(t), unit: MB/s}}"));
  CHECK(refused("{time: loop, do: []}", "'loop'", "metrics: {m: {value: max(lop), unit: us}}"));
}

TEST_CASE("a program sees the source, tag and size of its last receive") {
  const Result result =
      simulate_text(job(3,
                        "{if: rank == 2, then: [send: {to: 0, size: 300, tag: 40}]},"
                        "{if: rank == 0, then: [recv: {from: any, tag: any}, {time: t, do: "
                        "[compute: (last_source + last_tag + last_size) * 1us]}]}",
                        "metrics: {sum: {value: max(t), unit: us}}"));
  CHECK(result.metrics[0].value == 342);
}

TEST_CASE("a test says whether it completed a request, and an index tells requests apart") {
  const Result result = simulate_text(
      job(2,
          "{if: rank == 1, then: [compute: 1ms, send: {to: 0, size: 8, tag: 1}, compute: 1ms, "
          "send: {to: 0, size: 8}],"
          " else: [{repeat: 2, as: i, do: [irecv: {from: 1, tag: i, request: r, index: i}]},"
          " test: {request: r, index: 1}, {time: early, do: [compute: done * 1us]},"
          " {time: wait, do: [waitany: {request: r, index: 1}]}, barrier: {comm: self},"
          " {time: late, do: [compute: done * 1us]}, waitall]}",
          "communicators: {self: {color: rank}}\n"
          "metrics: {a: {value: max(early), unit: us}, b: {value: max(wait), unit: ms}, c: {value: "
          "max(late), unit: us}}"));
  CHECK(result.metrics[0].value == 0);
  CHECK(result.metrics[1].value == doctest::Approx(1).epsilon(0.05));
  CHECK(result.metrics[2].value == 1);
}

TEST_CASE("communicators order their members by key, and match apart from the world") {
  const std::string halves =
      "communicators: {half: {color: rank % 2 if rank < 4 else -1, key: -rank}}";
  const Result result = simulate_text(
      job(5,
          "{if: half.ranks == 2 and half.rank == 0, then: [send: {to: 1, size: 8, comm: half}]},"
          "{if: rank == 1, then: [recv: {from: any, comm: half}, {if: half.last_source == 0, then: "
          "[recv: {from: 4}]}]},"
          "{if: rank == 0, then: [recv: {from: 2}]}",
          halves));
  REQUIRE(result.report.unmatched.size() == 1);
  CHECK(result.report.unmatched[0].from == 2);
  CHECK(result.report.unmatched[0].to == 0);
  CHECK(result.report.hang.stuck.size() == 2);
  CHECK(simulate_text(job(4, "bcast: {size: 8, comm: half}", halves)).report.messages == 2);
  CHECK(refusal_of(job(5, "barrier: {comm: half}", halves)).find("(on rank 4)") !=
        std::string::npos);
}

TEST_CASE("alltoallv sends each peer its own size") {
  // Ranks 0, 1 and 2 send 1 + 2, 10 + 12 and 20 + 21 bytes.
  CHECK(simulate_text(job(3, "alltoallv: {size: 10 * rank + peer}")).report.bytes == 66_B);
}

TEST_CASE("every thread runs the program, with its own random numbers") {
  const std::string timed = job(
      1, "{time: t, do: [compute: thread * 1ms + random() * 1us]}",
      "threads: 3\nmetrics: {a: {value: min(t), unit: us}, b: {value: max(t) - 2ms, unit: us}}");
  const auto metrics = simulate_text(timed).metrics;
  CHECK(metrics[1].value >= 0);
  CHECK(metrics[1].value < 1);
  CHECK(metrics[0].value != doctest::Approx(metrics[1].value));
  CHECK(simulate_text(timed).metrics[0].value == metrics[0].value);
  CHECK(simulate_text(timed, {}, {.seed = 2}).metrics[0].value != metrics[0].value);
}

TEST_CASE("a word may come from a parameter") {
  const std::string exchange =
      job(2, "send: {to: 1 - rank, size: 8, mode: how}, recv: {from: 1 - rank}",
          "params: {how: standard}");
  CHECK_FALSE(simulate_text(exchange).report.hung);
  CHECK(simulate_text(exchange, {{"how", "sync"}}).report.hung);
  const std::string gather =
      job(8, "allgather: {size: 8, algorithm: way}", "params: {way: recursive-doubling}");
  CHECK(simulate_text(gather).report.messages == 8 * 3);
  CHECK(simulate_text(gather, {{"way", "ring"}}).report.messages == 8 * 7);
}

TEST_CASE("a fault applies where its condition holds") {
  const std::string paused =
      job(1, "compute: 1us, barrier, compute: 1us",
          "params: {broken: 0}\nfaults: [{kind: paused-rank, rank: 0, duration: 1ms, if: broken}]");
  CHECK(simulate_text(paused).report.time < 10_us);
  CHECK(simulate_text(paused, {{"broken", "true"}}).report.time >= 1_ms);
  CHECK(refused("barrier", "'rank' is 2", "faults: [{kind: paused-rank, rank: 2}]"));
  CHECK(refused("barrier", "peer", "faults: [{kind: lost-credit, rank: 0}]"));
}

TEST_CASE("mistakes in a program are named with their line") {
  CHECK(refusal_of(job(2, "send: {to: rank + 1, size: 8}")) ==
        "test.yaml:3: in 'rank + 1': 'to' is 2, but the ranks are 0 to 1; wrap it with '% ranks', "
        "give 'nobody' at an edge, or guard the step with 'if' (on rank 1)");
  CHECK(refused("send: {to: 1, szie: 8}", "'size'"));
  CHECK(refused("sned: {to: 1, size: 8}", "'send'"));
  CHECK(refused("send: {to: 1, size: min(4, 8)}", "in quotes"));
  CHECK(refused("{send: , to: 1, size: 8}", "indent"));
  CHECK(refused("{barrier: , waitall: }", "one step"));
  CHECK(refused("{if: 1, then: []}, {else: []}", "step above"));
  CHECK(refused("send: {to: 1, size: 1us}", "needs a size"));
  CHECK(refused("send: {to: 1, size: -1}", "negative"));
  CHECK(refused("send: {to: 1, size: 1TiB + 1}", "limit"));
  CHECK(refused("send: {to: 0.5, size: 8}", "whole number"));
  CHECK(refused("send: {to: 1, size: 8, tag: any}", "'any'"));
  CHECK(refused("compute: 4KiB", "needs a duration"));
  CHECK(refused("compute: -1us", "negative"));
  CHECK(refused("{repeat: 1KiB, do: []}", "this is a size"));
  CHECK(refused("bcast: {size: 8, algorithm: binomal}", "'binomial'"));
  CHECK(refused("irecv: {from: 0, request: halo}, wait: hallo", "'halo'"));
  CHECK(refused("irecv: {from: 0, request: r, index: 1}, wait: r", "not at both"));
  CHECK(refused("break", "not inside"));
  CHECK(refused("let: {rank: 1}", "another name"));
}

std::string notices_of(const std::string& program) {
  std::string all;
  for (const std::string& notice : simulate_text(job(2, program)).report.notices) all += notice;
  return all;
}

TEST_CASE("a request that is never waited for draws a notice with its line") {
  const std::string both = "isend: {to: 1 - rank, size: 8, request: s},\n irecv: {from: 1 - rank}";
  CHECK(notices_of(both).starts_with("test.yaml:3: rank 0 ends without waiting"));
  CHECK(notices_of(both + ", wait: s").starts_with("test.yaml:4: rank 0 ends without waiting"));
  CHECK(notices_of("irecv: {from: 1 - rank, request: r}, test: r").starts_with("test.yaml:3"));
  CHECK(notices_of(both + ", waitall").empty());
}

TEST_CASE("collectives that differ between ranks are refused") {
  CHECK(refused("bcast: {size: 8, root: rank}", "bcast of 8 B with root 1"));
  CHECK(refused("allreduce: {size: 8 + rank}", "allreduce of 9 B"));
  CHECK(refused("{if: rank == 0, then: [bcast: {size: 8}]}", "rank 1 ends without calling it"));
  CHECK(refused("allreduce: {size: 8 + rank}", "differ in this collective", "threads: 2"));
  // The root is further ahead than the calls that are kept.
  CHECK(refused(
      "{if: rank == 1, then: [recv: {from: 0}]}, bcast: {size: 8 - rank}, "
      "{repeat: 20000, do: [bcast: {size: 0}]}, {if: rank == 0, then: [send: {to: 1, size: 8}]}",
      "or an earlier one"));
  CHECK(refusal_of(job(3, "alltoallv: {size: 8 * (rank + peer)}")).empty());
  CHECK(refusal_of(job(4, "allreduce: {size: 8 + rank % 2, comm: half}",
                       "communicators: {half: {color: rank % 2}}"))
            .empty());
}

TEST_CASE("collectives that differ and hang keep their hang report") {
  const std::string program = "{if: rank == 0, then: [barrier], else: [allreduce: {size: 8}]}";
  CHECK(simulate_text(job(2, program)).report.hung);
  CHECK(notices_of(program).find("calls barrier") != std::string::npos);
  CHECK(notices_of("{if: rank == 0, then: [barrier]}").empty());
}

TEST_CASE("arithmetic on literals that is likely to surprise draws a notice") {
  CHECK(notices_of("allreduce: {size: 2^20}").starts_with("test.yaml:3: 2^20 is 22"));
  CHECK(notices_of("compute: 1/2 * 1ms").starts_with("test.yaml:3: 1/2 is 0"));
  CHECK(notices_of("compute: 1ms * (4/2 + 1//2 + ceil(1/2) + (rank ^ 1) + 1KiB/3)").empty());
}

}  // namespace
}  // namespace weft
