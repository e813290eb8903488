#include <fmt/core.h>

#include "tests/scenarios/traces/replaying.hpp"
#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

/// Each rank's calls start at line 4 of its file.
class WrittenRecording : public Scratch {
 public:
  WrittenRecording(std::initializer_list<std::string> ranks) {
    int rank = 0;
    for (const std::string& calls : ranks) {
      write(fmt::format("run/rank-{}.calls", rank),
            fmt::format("format: 1\nrank: {}\nranks: {}\n{}0 finalize\nend\n", rank, ranks.size(),
                        calls));
      ++rank;
    }
  }

  [[nodiscard]] Result replay(const TextSettings& settings = {}) const {
    return replay_of(path("run"), settings);
  }
  [[nodiscard]] Time time() const { return replay().report.time; }
  [[nodiscard]] std::string refusal() const {
    return refusal_of([&] { replay_of(path("run")); });
  }
};

TEST_CASE("a recording takes as long as the same calls in a scenario") {
  const WrittenRecording run{
      "5000 isend 1 0 1 7 100000 1\n0 ssend 0 1 8 16 1\n2000 wait 1\n0 bcast 0 1 64\n",
      "0 irecv 4 0 0 7 2\n0 recv 0 0 8 2\n0 wait 4\n0 bcast 0 1 64\n"};
  const std::string bcast = ", bcast: {size: 64, root: 1}";
  CHECK(run.time() ==
        time_of_program(
            2, either("compute: 5us, isend: {to: 1, tag: 7, size: 100000}, send: {to: 1, "
                      "tag: 8, size: 16, mode: sync}, compute: 2us, waitall" +
                          bcast,
                      "irecv: {from: 0, tag: 7}, recv: {from: 0, tag: 8}, waitall" + bcast)));
}

TEST_CASE("a probe waits for its message, and leaves it for the receive") {
  const auto replay = [](const std::string& look, const char* size, const char* progress) {
    const WrittenRecording run{fmt::format("100000000 send 0 1 7 {} 1\n", size),
                               look + "100000000 recv 0 0 7 1\n"};
    const JobReport report = run.replay({{"mpi.progress", progress}}).report;
    CHECK(report.receives.posted == 1);
    CHECK(report.receives.completed == 1);
    return report.time.in_seconds();
  };
  const auto about = [](double seconds) { return doctest::Approx(seconds).epsilon(0.01).scale(0); };
  CHECK(replay("0 probe 0 0 7\n", "8", "in-calls") == about(0.2));
  CHECK(replay("0 probe 0 any any\n0 probe 0 0 7\n", "100000", "in-calls") == about(0.2));
  CHECK(replay("0 probe 0 0 7\n", "100000", "async") == about(0.2));
  CHECK(replay("0 poll\n", "8", "in-calls") == about(0.1));
}

TEST_CASE("a probe does not see a message that a posted receive takes") {
  const WrittenRecording run{"0 send 0 1 7 8 1\n50000000 send 0 1 7 8 1\n",
                             "0 irecv 1 0 0 7 1\n0 probe 0 0 7\n50000000 recv 0 0 7 1\n0 wait 1\n"};
  CHECK(run.time() > 100_ms);
}

TEST_CASE("core_speed scales computing and nothing else") {
  const WrittenRecording run{"8000000 send 0 1 0 8 1\n", "0 recv 0 0 0 1\n"};
  const Time message = run.time() - 8_ms;
  const Result faster = run.replay({{"core_speed", "4"}});
  CHECK(faster.report.time == 2_ms + message);
  CHECK(run.replay({{"core_speed", "0.5"}}).report.time == 16_ms + message);
  // Rank 0 computes, and rank 1 waits for as long.
  CHECK(faster.metrics.at(0).value == doctest::Approx(1e-3).scale(0));
  CHECK(faster.metrics.at(1).value == doctest::Approx(1e-3).scale(0).epsilon(0.01));
  CHECK(refusal_of([&] {
          (void)run.replay({{"core_speed", "0"}});
        }) == Has{"core_speed", "above 0"});
}

TEST_CASE("a trace's ranks can be placed, but not multiplied") {
  const WrittenRecording run{"0 barrier 0\n", "0 barrier 0\n", "0 barrier 0\n", "0 barrier 0\n"};
  CHECK(run.replay().shape.nodes == 4);
  CHECK(run.replay({{"per_node", "2"}}).shape.nodes == 2);
  CHECK(run.replay({{"nodes", "1"}}).shape.per_node == 4);
  CHECK(run.replay({{"nodes", "8"}, {"per_node", "4"}}).shape.ranks == 4);
  CHECK(refusal_of([&] { (void)run.replay({{"ranks", "8"}}); }) == Has{"the trace has 4 ranks"});
}

TEST_CASE("a scenario may name a trace, and sweep over it") {
  WrittenRecording run{"6000 barrier 0\n"};
  const Scenario scenario = Scenario::load(
      run.write("sweep.yaml",
                "format: 1\nplatform: ddr-8x8\ntrace: run\nsweep: {core_speed: [1, 3]}\n"),
      {});
  const auto time = [&](const Point& point) {
    return simulate(Platform::load(scenario.platform(point)), scenario, point, {}).report.time;
  };
  CHECK(time(scenario.points().at(0)) - time(scenario.points().at(1)) == 4_us);
}

TEST_CASE("communicators with the same members keep their messages apart") {
  const auto crossed = [](const std::string& receives) {
    const WrittenRecording run{
        "0 comm 1 0 0 0 2 1\n0 comm 2 1 0 0 2 1\n0 ssend 1 1 0 8 1\n0 ssend 2 1 0 8 1\n",
        "0 comm 5 0 1 0 2 1\n0 comm 6 1 1 0 2 1\n" + receives};
    return run.replay().report.hung;
  };
  CHECK_FALSE(crossed("0 recv 5 0 0 1\n0 recv 6 0 0 1\n"));
  CHECK(crossed("0 recv 6 0 0 1\n0 recv 5 0 0 1\n"));
}

TEST_CASE("a collective involves only its communicator's members") {
  const WrittenRecording run{"0 comm 1 0 1 2 2 -2\n0 bcast 1 0 100\n", "",
                             "0 comm 1 0 0 2 2 -2\n0 bcast 1 0 100\n"};
  const JobReport report = run.replay().report;
  CHECK(report.messages == 1);
  CHECK(report.bytes == 100_B);
}

TEST_CASE("collectives with a size for each rank move those sizes") {
  CHECK(WrittenRecording{"0 gatherv 0 0 0\n", "0 gatherv 0 0 10\n", "0 gatherv 0 0 200\n"}
            .replay()
            .report.bytes == 210_B);
  CHECK(WrittenRecording{"0 scatterv 0 1\n", "0 scatterv 0 1 5 999 70\n", "0 scatterv 0 1\n"}
            .replay()
            .report.bytes == 75_B);
  CHECK(WrittenRecording{"0 alltoallv 0 0 30\n", "0 alltoallv 0 400 0\n"}.replay().report.bytes ==
        430_B);
}

TEST_CASE("a damaged recording is refused with its file and line") {
  const auto refusal = [](const std::string& first, const std::string& second = "") {
    return WrittenRecording{first, second}.refusal();
  };
  CHECK(refusal("0 send 0 2 0 8 1\n") == Has{"rank-0.calls:4", "destination rank is 2"});
  CHECK(refusal("0 sned 0 1 0 8 1\n") == Has{"rank-0.calls:4", "'send'"});
  CHECK(refusal("0 wait 3\n") == Has{"rank-0.calls:4", "request 3 is not open"});
  CHECK(refusal("0 barrier 7\n") == Has{"rank-0.calls:4", "communicator 7"});
  CHECK(refusal("-5 poll\n") == Has{"rank-0.calls:4", "compute time"});
  CHECK(refusal("", "0 poll\n0 recv 0 0 9 1\n") == Has{"rank-1.calls:5", "inconsistent", "tag 9"});
  CHECK(refusal("0 bcast 0 0 8\n", "0 bcast 0 1 8\n") ==
        Has{"rank-1.calls:4", "root 1", "rank-0.calls:4"});
  CHECK(refusal("0 barrier 0\n") == Has{"rank-1.calls:4", "no further collective"});
}

TEST_CASE("a recording that is cut anywhere is refused") {
  WrittenRecording run{"10 send 0 1 0 8 1\n", "20 recv 0 0 0 1\n"};
  const std::string whole = run.read("run/rank-1.calls");
  for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
    run.write("run/rank-1.calls", whole.substr(0, length));
    CHECK(run.refusal() == Has{"rank-1.calls", "truncated"});
  }
}

TEST_CASE("lost lines, missing ranks and later formats are refused") {
  WrittenRecording run{"", ""};
  run.write("run/rank-1.calls", "format: 1\nrank: 1\nranks: 2\n0 finalize\ncalls: 2\nend\n");
  CHECK(run.refusal() == Has{"rank-1.calls:5", "2 calls were written"});
  run.write("run/rank-0.calls", "format: 1\nrank: 0\nranks: 3\n0 finalize\nend\n");
  CHECK(run.refusal() == Has{"rank-2.calls is missing"});
  run.write("run/rank-0.calls", "format: 2\nrank: 0\nranks: 2\n0 finalize\nend\n");
  CHECK(run.refusal() == Has{"rank-0.calls:1", "format"});
}

}  // namespace
}  // namespace weft
