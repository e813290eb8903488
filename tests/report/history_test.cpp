#include <doctest/doctest.h>

#include <algorithm>

#include "report/pictures/sequence_chart.hpp"
#include "report/pictures/wait_graph.hpp"
#include "tests/support/round_cluster.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

Rerun round_rerun(const std::string& program, const TextSettings& settings = {}) {
  const Scenario scenario = scenario_from(round_scenario(program));
  const Point point = scenario.points(as_overrides(settings)).front();
  return {Platform::load(scenario.platform(point)), scenario, point, {}};
}

History history_of(const std::string& program, const TextSettings& settings = {}) {
  return record_history(round_rerun(program, settings), {.entries = 100'000});
}

Excerpt excerpt_of(const std::string& program, const TextSettings& settings = {}) {
  const Rerun rerun = round_rerun(program, settings);
  return take_excerpt(rerun, simulate(rerun.platform, rerun.scenario, rerun.point));
}

std::string one_message() {
  return either("send: {to: 1, size: size}", "recv: {from: 0}");
}

/// "0>1 eager 8 B; "
std::string flights_of(const TextSettings& settings) {
  std::string text;
  for (const History::Flight& flight : history_of(one_message(), settings).flights) {
    CHECK(flight.arrived != Time::never());
    text += std::to_string(flight.from_lane) + ">" + std::to_string(flight.to_lane) + " " +
            flight.text() + "; ";
  }
  return text;
}

TEST_CASE("an empty message within a socket has the times of its costs") {
  const History history = history_of(one_message(), {{"nodes", "1"}, {"per_node", "2"}});
  REQUIRE(history.flights.size() == 1);
  CHECK(history.messages.at(0).sent == 10_ns);
  CHECK(history.flights[0].left == 10_ns + 20_ns);
  CHECK(history.flights[0].arrived == 30_ns + 50_ns);
  CHECK(history.messages[0].received == 80_ns + 40_ns);
  // The receiver works to enter its call and to take the packet, and is idle between.
  const std::vector<History::Work>& work = history.lanes.at(1).work;
  REQUIRE(work.size() == 2);
  CHECK(work[0].end == 10_ns);
  CHECK(work[1].begin == 80_ns);
  CHECK(history.lanes[1].calls.at(0).end == 120_ns);
}

TEST_CASE("each protocol has its packets, either side of the eager limit") {
  CHECK(flights_of({{"size", "8160"}}) == "0>1 eager 8160 B; ");
  CHECK(flights_of({{"size", "8161"}, {"mpi.rendezvous", "put"}}) ==
        "0>1 request to send; 1>0 clear to send; 0>1 put 8161 B; 0>1 finish; ");
  CHECK(flights_of({{"size", "8161"}, {"mpi.rendezvous", "get"}}) ==
        "0>1 request to send; 1>0 read request; 0>1 get 8161 B; 1>0 finish; ");
  CHECK(flights_of({{"size", "9KiB"}, {"mpi.rendezvous", "copy"}}) ==
        "0>1 request to send; 1>0 clear to send; 0>1 fragment 8 KiB; 0>1 fragment 1 KiB; ");
  CHECK(flights_of(
            {{"size", "1MiB"}, {"nodes", "1"}, {"per_node", "2"}, {"mpi.shm.rendezvous", "get"}}) ==
        "0>1 request to send; 0>1 kernel copy 1 MiB; 1>0 finish; ");
}

TEST_CASE("a sender stalls only once its credits are spent") {
  const std::string flood = either("{repeat: count, do: [isend: {to: 1, size: 8}]}, waitall",
                                   "compute: 1ms, {repeat: count, do: [recv: {from: 0}]}");
  const auto stalls = [&](const char* count) {
    return history_of(flood, {{"count", count}, {"mpi.srq.size", "0"}, {"mpi.credits", "4"}})
        .stalls;
  };
  CHECK(stalls("4").empty());
  const std::vector<History::Stall> five = stalls("5");
  REQUIRE(five.size() == 1);
  CHECK(five[0].begin < 2_us);
  CHECK(five[0].end > 1_ms);
}

TEST_CASE("a packet that finds no receive buffer is marked as sent again") {
  const std::string flood = either("{repeat: 600, do: [isend: {to: 1, size: 8}]}, waitall",
                                   "compute: 1ms, {repeat: 600, do: [recv: {from: 0}]}");
  const History history = history_of(flood, {{"mpi.srq.size", "512"}, {"mpi.srq.limit", "0"}});
  const auto first = std::ranges::find_if(history.flights, &History::Flight::backed_off);
  REQUIRE(first != history.flights.end());
  CHECK(first->message == 512);
  CHECK(first->arrived > 1_ms);
}

TEST_CASE("a full history abandons the run") {
  const Rerun rerun = round_rerun("[{repeat: 1000000000, do: [barrier]}]");
  const History history = record_history(rerun, {.entries = 100});
  CHECK(history.cut_short);
  CHECK(history.flights.size() < 100);
}

TEST_CASE("an excerpt is of the timed part, and of the ranks that talk in it") {
  const Excerpt excerpt = excerpt_of(
      "[barrier, compute: 1ms, {time: part, do: [{if: rank == 5, then: [send: {to: 20, size: "
      "64}]}, "
      "{if: rank == 20, then: [recv: {from: 5}]}]}]",
      {{"nodes", "8"}, {"per_node", "4"}});
  CHECK(excerpt.begin > 1_ms);
  CHECK(excerpt.messages == 1);
  CHECK(sequence_chart(excerpt).svg() == Has{">rank 5<", ">rank 20<", "eager 64 B"});
  CHECK((excerpt.timed && !excerpt.shortened));
  CHECK(excerpt.only_ranks == 2U);
  // Both directions of each node's cable, since the barrier counts for the links.
  CHECK(excerpt.links.size() == 16);
}

TEST_CASE("a chart's size does not grow with the run, and a hang is shown at its end") {
  const std::string exchange =
      "{repeat: count, do: [sendrecv: {to: 1 - rank, from: 1 - rank, size: 8}]}";
  const Excerpt hang =
      excerpt_of("[" + exchange + ", recv: {from: 1 - rank}]", {{"count", "2000"}});
  CHECK(hang.messages <= 8);
  CHECK(sequence_chart(hang).svg() == Has{"recv from rank 1: never returns"});
  const Excerpt busy = excerpt_of("[alltoall: {size: 256KiB}, {repeat: 200, do: [barrier]}]",
                                  {{"nodes", "3"}, {"per_node", "4"}});
  CHECK(sequence_chart(busy).svg().size() < 400'000);
}

TEST_CASE("a long wait cycle is drawn by its ends, and a chain up to the rank that has finished") {
  const Result ring =
      run_round("[recv: {from: (rank + 1) % ranks}]", {{"nodes", "8"}, {"per_node", "4"}});
  CHECK(wait_graph(ring.report.hang).svg() == Has{">rank 5<", ">25 more ranks<", ">rank 31<"});
  const Result chain =
      run_round("[{if: rank < 2, then: [recv: {from: rank + 1}]}]", {{"nodes", "3"}});
  CHECK(wait_graph(chain.report.hang).svg() == Has{">rank 0<", ">rank 2<", "has finished"});
}

}  // namespace
}  // namespace weft
