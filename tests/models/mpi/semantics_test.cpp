#include <doctest/doctest.h>

#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

const std::string send_first = "[send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}]";

bool hangs(const std::string& program, const Overrides& overrides = {}) {
  return run_round(program, overrides).report.hung;
}

/// Steps that hang unless the last message received had `size` bytes.
std::string expect_size(int size) {
  return "{if: last_size != " + std::to_string(size) + ", then: [recv: {from: 0, tag: 999}]}";
}

TEST_CASE("the eager limit counts the header") {
  CHECK_FALSE(hangs(send_first, {{"size", "8160"}}));
  CHECK(hangs(send_first, {{"size", "8161"}}));
}

TEST_CASE("a higher limit for blocking sends leaves non-blocking ones alone") {
  const Overrides overrides = {{"size", "65504"}, {"mpi.blocking_eager_limit", "64KiB"}};
  CHECK_FALSE(hangs(send_first, overrides));
  CHECK(hangs(send_first, {{"size", "65505"}, {"mpi.blocking_eager_limit", "64KiB"}}));
  CHECK(hangs("[isend: {to: 1 - rank, size: size}, waitall, recv: {from: 1 - rank}]", overrides));
}

TEST_CASE("the limit for blocking sends decides even where it is the lower") {
  CHECK_FALSE(hangs(send_first, {{"size", "992"}, {"mpi.blocking_eager_limit", "1KiB"}}));
  CHECK(hangs(send_first, {{"size", "993"}, {"mpi.blocking_eager_limit", "1KiB"}}));
}

TEST_CASE("a synchronous send waits for its receive at any size") {
  CHECK(hangs("[send: {to: 1 - rank, size: 0, mode: sync}, recv: {from: 1 - rank}]"));
  const auto late = [](const std::string& mode) {
    return nanoseconds_of(either("send: {to: 1, size: 8, mode: " + mode + "}, compute: 1ms",
                                 "compute: 1ms, recv: {from: 0}"));
  };
  CHECK(late("standard") < 1.01e6);
  CHECK(late("sync") > 2e6);
}

TEST_CASE("messages with one envelope keep their order, whatever their protocols") {
  const std::string sends = "isend: {to: 1, size: 1MiB}, isend: {to: 1, size: 8}, waitall";
  CHECK_FALSE(hangs(either(sends, "recv: {from: any, tag: any}, " + expect_size(1 << 20) +
                                      ", recv: {from: 0}, " + expect_size(8))));
}

TEST_CASE("a tag picks a message out of the unexpected queue") {
  const std::string sends = "{repeat: 200, as: i, do: [send: {to: 1, size: i, tag: i}]}";
  const JobReport report =
      run_round(either(sends, "recv: {from: 0, tag: 199}, recv: {from: any, tag: 150}, " +
                                  expect_size(150) + ", recv: {from: 0, tag: any}, " +
                                  expect_size(0)))
          .report;
  CHECK_FALSE(report.hung);
  CHECK(report.peak_unexpected == 199);
  CHECK(report.unmatched.size() == 197);
}

TEST_CASE("a receive that is too small is refused") {
  CHECK_FALSE(hangs(either("send: {to: 1, size: 8}", "recv: {from: 0, size: 8}")));
  CHECK_THROWS_WITH_AS(run_round(either("send: {to: 1, size: 9}", "recv: {from: 0, size: 8}")),
                       doctest::Contains("has room for 8 B"), InputError);
}

TEST_CASE("an early ready-mode message is lost where the library discards them") {
  const std::string program =
      either("send: {to: 1, size: 8, mode: ready}, send: {to: 1, size: 8, tag: 1}",
             "recv: {from: 0, tag: 1}, recv: {from: 0}");
  const JobReport report = run_round(program).report;
  CHECK(report.hung);
  CHECK(report.unmatched.at(0).discarded);
  CHECK_FALSE(hangs(program, {{"mpi.discards_ready", "false"}}));
}

TEST_CASE("a rendezvous overlaps computing only with a progress thread") {
  const std::string program = either("isend: {to: 1, size: 4MiB}, compute: 10ms, waitall",
                                     "irecv: {from: 0}, compute: 10ms, waitall");
  CHECK(nanoseconds_of(program) > 14e6);
  CHECK(nanoseconds_of(program, {{"mpi.progress", "async"}}) < 10.01e6);
}

TEST_CASE("a hang names the cycle apart from the bystanders") {
  const Hang hang = run_round(R"([{if: rank == 0, then: [recv: {from: 1}]},
      {if: rank == 1 or rank == 3, then: [send: {to: 4 - rank, size: 1MiB}, recv: {from: 4 - rank}]},
      {if: rank == 4, then: [recv: {from: 2}]}])",
                              {{"nodes", "5"}})
                        .report.hang;
  CHECK(hang.cycle == std::vector{1, 3});
  REQUIRE(hang.stuck.size() == 4);
  CHECK(hang.stuck[0].reason == "no message has come from rank 1 (tag 0)");
  CHECK(hang.stuck[1].reason == "its 1 MiB message to rank 3 (tag 0) needs a matching receive");
  CHECK(hang.stuck[1].needs_buffering);
  CHECK(hang.stuck[1].where.line == hang.stuck[0].where.line + 1);
  CHECK(hang.transport_faults.empty());
}

TEST_CASE("a test loop sees an arrival at its next test, and hangs if none can come") {
  const std::string poll = "irecv: {from: 0}, waitall: {every: 1ms}";
  CHECK(nanoseconds_of(either("compute: 2.5ms, send: {to: 1, size: 0}", poll)) == 20 + 3e6 + 250);
  const JobReport report = run_round(either("compute: 1us", poll)).report;
  CHECK(report.hang.stuck.at(0).call == "test loop");
  CHECK(report.hang.cycle.empty());
}

TEST_CASE("a blocked rank sleeps and pays to wake; a spinning one shows as busy") {
  const std::string program = either("compute: 1ms, send: {to: 1, size: 0}", "recv: {from: 0}");
  const JobReport spun = run_round(program).report;
  const JobReport slept = run_round(program, {{"mpi.wait", "block"}}).report;
  CHECK(slept.time - spun.time == 5_us);
  CHECK(spun.nodes[1].cpu == doctest::Approx(0.25));
  CHECK(slept.nodes[1].cpu < 0.01);
  CHECK(run_round("[recv: {from: 1 - rank}]").report.nodes[0].cpu_in_hang == 0.25);
  CHECK(
      run_round("[recv: {from: 1 - rank}]", {{"mpi.wait", "block"}}).report.nodes[0].cpu_in_hang ==
      0);
}

TEST_CASE("ranks on one core take turns, and a spinner keeps its whole slice") {
  const Overrides one_core = {
      {"nodes", "1"}, {"per_node", "2"}, {"nodes.sockets", "1"}, {"nodes.cores_per_socket", "1"}};
  CHECK(nanoseconds_of("[compute: 2.5ms]", one_core) == 5e6 + 5 * 2000);
  const std::string ping_pong =
      "[{repeat: 10, do: " +
      either("send: {to: 1, size: 0}, recv: {from: 1}", "recv: {from: 0}, send: {to: 0, size: 0}") +
      "}]";
  CHECK(nanoseconds_of(ping_pong, one_core) == doctest::Approx(19 * 1.002e6).epsilon(0.001));
  Overrides yielding = one_core;
  yielding.emplace_back("mpi.wait", "yield");
  CHECK(nanoseconds_of(ping_pong, yielding) == doctest::Approx(20 * 2080).epsilon(0.02));
}

TEST_CASE("threads of a rank queue for the library's lock") {
  const std::string program = "[irecv: {from: 0}]\nthreads: 4";
  CHECK(nanoseconds_of(program) == 4 * (40 + 10));
}

TEST_CASE("noise takes its share of a core, and the same seed gives the same run") {
  const Overrides noisy = {{"nodes.noise.interval", "90us"}, {"nodes.noise.duration", "10us"}};
  const double time = nanoseconds_of("[compute: 900ms]", noisy);
  CHECK(time == doctest::Approx(1e9).epsilon(0.005));
  CHECK(time == nanoseconds_of("[compute: 900ms]", noisy));
}

}  // namespace
}  // namespace weft
