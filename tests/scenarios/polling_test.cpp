#include <doctest/doctest.h>

#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// Rank 0 polls for a message in `loop`, and then computes for a second.
std::string polling(const std::string& loop, const std::string& other_rank) {
  return "platform: ddr-8x8\nnodes: 2\nparams: {n: 1000000000000}\nprogram:\n"
         "  - if: rank == 0\n    then: [irecv: {from: 1, request: r}, " +
         loop + ", compute: 1s]\n    else: [" + other_rank + "]\n";
}

constexpr const char* plain = "{repeat: n, do: [test: r, {if: done, then: [break]}, compute: 1us]}";
/// The same, but that its counter is in a condition, so that no round can be skipped.
constexpr const char* stepwise =
    "{repeat: n, as: i, do: [test: r, {if: done or i < 0, then: [break]}, compute: 1us]}";
constexpr const char* late_send = "compute: 200ms, send: {to: 0, size: 8}";

TEST_CASE("a polling loop that can never succeed is a hang") {
  for (const char* loop :
       {plain, "{repeat: n, do: [{if: not done, then: [test: r, compute: 1us]}]}",
        "{repeat: n, do: [test: r, {if: done, then: [break]}]}",
        "{repeat: n, as: i, do: [compute: 'min(i, 9) * random() * 1us', test: "
        "r, {if: done, then: [break]}]}",
        "{repeat: n, do: [{repeat: 3, do: [test: r, {if: done, then: "
        "[break]}]}, {if: done, then: [break]}]}"}) {
    CAPTURE(loop);
    const JobReport report = simulate_text(polling(loop, "compute: 1ms")).report;
    REQUIRE(report.hung);
    CHECK(report.hang.stuck.at(0).call == "test loop");
    CHECK(report.hang.stuck.at(0).waits_for == std::vector{1});
    CHECK(report.hang.stuck.at(0).spinning);
  }
}

TEST_CASE("so is one that goes round an array of requests, or tests none that is open") {
  const Result round = simulate_text(
      "platform: ddr-8x8\nnodes: 2\nprogram:\n"
      "  - {repeat: 2, as: i, do: [irecv: {from: 1 - rank, tag: i, request: r, index: i}]}\n"
      "  - {repeat: 1000000000, as: i, do: [test: {request: r, index: i % 2}, {if: done, then: "
      "[break]}]}\n");
  CHECK(round.report.hang.cycle == std::vector{0, 1});
  const Result closed = simulate_text(polling("wait: r, " + std::string(plain), late_send));
  REQUIRE(closed.report.hung);
  CHECK(closed.report.hang.stuck.at(0).reason == Has{"not open"});
}

TEST_CASE("it is found whoever else has the core, the rank or the network") {
  for (const TextSettings& settings : std::vector<TextSettings>{{{"nodes", "1"},
                                                                 {"per_node", "2"},
                                                                 {"nodes.sockets", "1"},
                                                                 {"nodes.cores_per_socket", "1"}},
                                                                {{"mpi.progress", "async"}},
                                                                {{"threads", "2"}},
                                                                {{"platform", "gige-16"}}}) {
    CAPTURE(settings.back().first);
    CHECK(simulate_text(polling(plain, "compute: 1ms"), settings).report.hung);
    CHECK_FALSE(simulate_text(polling(plain, late_send), settings).report.hung);
  }
}

TEST_CASE("a loop stands for one without end from a count of 100,000") {
  CHECK_FALSE(simulate_text(polling(plain, "compute: 1ms"), {{"n", "99999"}}).report.hung);
  CHECK(simulate_text(polling(plain, "compute: 1ms"), {{"n", "100000"}}).report.hung);
}

TEST_CASE("skipping the rounds of a polling loop changes no time") {
  const auto time = [](const char* loop, const char* count) {
    return simulate_text(polling(loop, late_send), {{"n", count}}).report.time;
  };
  // The message comes first, and is seen within a round or two.
  const Time skipped = time(plain, "1000000");
  CHECK(skipped > 1200_ms);
  CHECK(std::abs((skipped - time(stepwise, "1000000")).count()) < (2_us).count());
  // The count runs out first, while the other rank still computes.
  CHECK(time(plain, "100000") == time(stepwise, "100000"));
  CHECK(time(plain, "100000") < 1200_ms);
}

}  // namespace
}  // namespace weft
