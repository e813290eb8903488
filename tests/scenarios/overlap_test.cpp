// Non-blocking and uneven collectives, one-sided calls, and calls to nobody.

#include <fmt/core.h>

#include "tests/support/round_cluster.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

JobReport on_ranks(int ranks, const std::string& program, Overrides overrides = {}) {
  overrides.emplace_back("nodes", std::to_string(ranks));
  return run_round(program, overrides).report;
}

TEST_CASE("a non-blocking collective moves only in calls, unless a thread moves it") {
  const std::string start = "[iallreduce: {size: 1MiB, algorithm: ring}, ";
  const Time alone = on_ranks(4, start + "waitall]").time;
  CHECK(ratio(alone, on_ranks(4, "[allreduce: {size: 1MiB, algorithm: ring}]").time) ==
        doctest::Approx(1).epsilon(0.01));
  const std::string overlapped = start + "compute: 50ms, waitall]";
  CHECK(on_ranks(4, overlapped).time - 50_ms > alone.scaled(0.7));
  CHECK(on_ranks(4, overlapped, {{"mpi.progress", "async"}}).time - 50_ms < alone / 100);
  const std::string tested =
      "[iallreduce: {size: 1MiB, algorithm: ring, request: sum}, "
      "{repeat: 1000, do: [compute: 50us, test: sum]}, waitall]";
  // What is left exposed is the core's own copying, adding and pinning.
  CHECK(on_ranks(4, tested).time < on_ranks(4, overlapped).time);
}

TEST_CASE("a rank may block for a message while its collective is under way") {
  const std::string sum = "iallreduce: {size: 64KiB, request: sum}, ";
  CHECK_FALSE(on_ranks(2, either(sum + "wait: sum, send: {to: 1, size: 8}",
                                 sum + "recv: {from: 0}, wait: sum"))
                  .hung);
  // But it cannot complete one that the other has yet to start.
  CHECK(on_ranks(2, either(sum + "wait: sum, send: {to: 1, size: 8}",
                           "recv: {from: 0}, " + sum + "wait: sum"))
            .hung);
}

TEST_CASE("collectives that are under way together may be completed in any order") {
  for (const int ranks : {2, 3, 5, 8}) {
    const std::string starts =
        "ibcast: {size: 20KiB, request: a}, ialltoall: {size: 9KiB, request: b}, ibarrier: "
        "{request: c}, ";
    const JobReport together =
        on_ranks(ranks, either(starts + "wait: c, wait: b, wait: a", starts + "wait: a, waitall"));
    const JobReport in_turn = on_ranks(
        ranks,
        "[ibcast: {size: 20KiB}, waitall, ialltoall: {size: 9KiB}, waitall, ibarrier, waitall]");
    CHECK_FALSE(together.hung);
    CHECK(together.messages == in_turn.messages);
    CHECK(together.bytes == in_turn.bytes);
  }
}

TEST_CASE("uneven blocks are sent as they are") {
  for (const int ranks : {2, 5, 8}) {
    for (const int unit : {10, 100'000}) {
      const auto bytes = [&](const char* step) {
        return on_ranks(ranks, fmt::format("[{}: {{size: {} * (peer + 1)}}]", step, unit)).bytes;
      };
      const Bytes all(unit * ranks * (ranks + 1) / 2);
      CHECK(bytes("allgatherv") == all * (ranks - 1));
      // The root keeps its own.
      CHECK(bytes("gatherv") == all - Bytes(unit));
      CHECK(bytes("scatterv") == all - Bytes(unit));
    }
  }
}

TEST_CASE("a put or a get needs nothing of its target where the network can reach its memory") {
  for (const std::string step : {"put: {to: 1, size: size}", "get: {from: 1, size: size}"}) {
    CAPTURE(step);
    const std::string twice = fmt::format("{0}, flush, {{time: second, do: [{0}, flush]}}", step);
    const auto microseconds = [&](const char* size, Overrides overrides = {}) {
      overrides.emplace_back("size", size);
      return run_round(either(twice, "compute: 100ms") +
                           "\nmetrics: {took: {value: max(second), unit: us}}",
                       overrides)
          .metrics.at(0)
          .value;
    };
    // The link carries 1 GB/s, less its packets' headers.
    CHECK(microseconds("2MB") - microseconds("1MB") == doctest::Approx(1000).epsilon(0.03));
    CHECK(microseconds("8") < 10);
  }
}

TEST_CASE("over TCP the target must be in MPI") {
  const auto time_of = [](const std::string& step) {
    return simulate_text("platform: gige-16\nnodes: 2\nprogram: " +
                         either(step + ", flush, compute: 10ms", "compute: 50ms"))
        .report;
  };
  for (const std::string step : {"put: {to: 1, size: 100}", "get: {from: 1, size: 100}"}) {
    CHECK(time_of(step).time > 60_ms);
    CHECK(time_of(step).messages == 1);
    CHECK(time_of(step).bytes == 100_B);
  }
}

TEST_CASE("an exclusive lock is held in turn, and a shared one together") {
  const auto holding = [](const char* mode) {
    return on_ranks(4, fmt::format("[lock: {{to: 0, mode: {}}}, compute: 10ms, unlock: {{to: 0}}]",
                                   mode))
        .time;
  };
  CHECK(ratio(holding("exclusive"), 40_ms) == doctest::Approx(1).epsilon(0.01));
  CHECK(ratio(holding("shared"), 10_ms) == doctest::Approx(1).epsilon(0.01));
  const JobReport crossed = on_ranks(2, "[lock: {to: rank}, barrier, lock: {to: 1 - rank}]");
  CHECK(crossed.hang.cycle == std::vector{0, 1});
  CHECK(refusal_of(round_scenario("[unlock: {to: 0}]")) == Has{"test.yaml:", "has not locked"});
}

TEST_CASE("a call to nobody does nothing") {
  const std::string ends =
      "let: {up: rank + 1 if rank < 2 else nobody, down: rank - 1 if rank > 0 else nobody}";
  const JobReport shifted =
      on_ranks(3, "[" + ends + ", sendrecv: {to: up, from: down, size: 100}]");
  CHECK(shifted.messages == 2);
  CHECK(shifted.receives.completed == 2);
  CHECK(on_ranks(2,
                 "[irecv: {from: nobody}, isend: {to: nobody, size: 1}, put: {to: nobody, size: "
                 "1}, waitall]")
            .messages == 0);
  CHECK(refusal_of(round_scenario("[send: {to: -1, size: 1}]")) == Has{"'to' is -1", "'nobody'"});
  CHECK(refusal_of(round_scenario("[bcast: {root: nobody, size: 1}]")) == Has{"'root' is nobody"});
}

TEST_CASE("a request to nobody is complete at once, and a receive from nobody leaves its status") {
  const auto holds = [](const std::string& steps, const char* condition) {
    return on_ranks(2, fmt::format("[sendrecv: {{to: 1 - rank, from: 1 - rank, size: 8}}, {}, "
                                   "{{if: {}, then: [compute: 1s]}}]",
                                   steps, condition))
               .time >= 1000_ms;
  };
  const char* const is_null = "last_source == nobody and last_size == 0";
  const char* const is_real = "last_source == 1 - rank and last_size == 8";
  const std::string sends = "isend: {to: nobody, size: 8, request: a}, ";
  const std::string receives = "irecv: {from: nobody, request: a}, ";
  CHECK(holds(sends + "test: a", "done"));
  CHECK(holds(sends + "test: a, test: a", "not done"));
  CHECK(holds(sends + "wait: a, test: a", "not done"));
  CHECK(holds(sends + "waitany: a", is_real));
  CHECK(holds(receives + "compute: 1us", is_real));
  for (const char* end : {"test: a", "waitany: a", "wait: a", "waitall"})
    CHECK(holds(receives + end, is_null));
  CHECK(holds("recv: {from: nobody}, barrier", is_null));
  CHECK(holds("recv: {from: nobody}, sendrecv: {to: 1 - rank, from: 1 - rank, size: 8}", is_real));
}

TEST_CASE("a fence is no barrier, and all ranks must agree on uneven blocks") {
  CHECK(refusal_of(round_scenario(either("fence", "barrier"))) ==
        Has{"calls fence", "calls barrier"});
  for (const char* step : {"gatherv", "scatterv"}) {
    CHECK(refusal_of(round_scenario(fmt::format("[{}: {{size: 8 * (rank + 1)}}]", step))) ==
          Has{step, "another 'size' for some 'peer'"});
  }
}

}  // namespace
}  // namespace weft
