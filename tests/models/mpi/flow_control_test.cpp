#include <doctest/doctest.h>

#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

using doctest::Approx;

const std::string sends = "{repeat: count, do: [send: {to: 1, size: size}]}";
const std::string receives = "{repeat: count, do: [recv: {from: 0}]}";

/// Whether `count` sends can all return while the receiver is away.
bool absorbs(int count, Overrides overrides) {
  overrides.emplace_back("count", std::to_string(count));
  const std::string paced = "{repeat: count, do: [send: {to: 1, size: size}, compute: 10us]}";
  const std::string program =
      either("{time: sending, do: [" + paced + "]}", "compute: 1s, " + receives) +
      "\nmetrics: {sending: {value: max(sending), unit: s}}";
  return run_round(program, overrides).metrics.at(0).value < 0.5;
}

JobReport with_fault(const std::string& fault, Overrides overrides = {}) {
  overrides.emplace_back("count", "1000");
  return run_round(either(sends, receives) + "\nfaults: [" + fault + "]", overrides).report;
}

TEST_CASE("a sender stops when its credits run out") {
  const Overrides credits = {{"mpi.srq.size", "0"}, {"mpi.credits", "12"}};
  CHECK(absorbs(12, credits));
  CHECK_FALSE(absorbs(13, credits));
}

TEST_CASE("a sender stops at the end of its window, which is no longer than the receive queue") {
  CHECK(absorbs(12, {{"mpi.srq.window", "12"}}));
  CHECK_FALSE(absorbs(13, {{"mpi.srq.window", "12"}}));
  CHECK(absorbs(8, {{"mpi.srq.window", "12"}, {"mpi.srq.size", "8"}}));
  CHECK_FALSE(absorbs(9, {{"mpi.srq.window", "12"}, {"mpi.srq.size", "8"}}));
}

TEST_CASE("a grant rides on a reply from half a window, and comes by itself from a quarter") {
  // How many more sends return once the receiver has taken `first` and gone away.
  const auto room_after = [](int first, bool replies) {
    const std::string count = std::to_string(first);
    const std::string program =
        either("{repeat: " + count + ", do: [send: {to: 1, size: 0}]}, " +
                   (replies ? "recv: {from: 1}, " : "") + "compute: 1ms, {time: sending, do: [" +
                   sends + "]}",
               "{repeat: " + count + ", do: [recv: {from: 0}]}, " +
                   (replies ? "send: {to: 0, size: 0}, " : "") + "compute: 1s, " + receives) +
        "\nmetrics: {sending: {value: max(sending), unit: s}}";
    const auto returns = [&](int more) {
      const Overrides window = {{"mpi.srq.window", "16"}, {"count", std::to_string(more)}};
      return run_round(program, window).metrics.at(0).value < 0.5;
    };
    int more = 0;
    while (more < 40 && returns(more + 1)) ++more;
    return more;
  };
  CHECK(room_after(8, true) == 8);
  CHECK(room_after(9, true) == 16);
  CHECK(room_after(12, false) == 4);
  // The sender finds the grant only when it polls, with the window's last three spent.
  CHECK(room_after(13, false) == 3 + 16);
}

TEST_CASE("a window of any size lets a stream through") {
  for (const char* window : {"1", "2", "3", "4", "5", "7"}) {
    const Overrides overrides = {{"mpi.srq.window", window}, {"count", "50"}};
    CHECK_FALSE(run_round(either(sends, receives), overrides).report.hung);
  }
}

TEST_CASE("a sender stops when the shared receive queue and its own send queue are full") {
  Overrides queues = {{"mpi.srq.size", "50"}, {"mpi.send_queue", "20"}};
  CHECK(absorbs(70, queues));
  CHECK_FALSE(absorbs(71, queues));
  SUBCASE("unless the queue may grow") {
    queues.emplace_back("mpi.srq.max", "200");
    CHECK(absorbs(220, queues));
    CHECK_FALSE(absorbs(221, queues));
  }
  SUBCASE("or the library buffers its backlog") {
    queues.emplace_back("mpi.buffers_backlog", "true");
    CHECK(absorbs(5000, queues));
  }
  SUBCASE("until the overflow turns sends into rendezvous") {
    queues.insert(queues.end(), {{"mpi.buffers_backlog", "true"}, {"mpi.overflow_limit", "5"}});
    CHECK(absorbs(76, queues));
    CHECK_FALSE(absorbs(77, queues));
  }
}

TEST_CASE("a shared-memory queue is bounded in bytes and in cells") {
  const Overrides bytes = {{"nodes", "1"}, {"per_node", "2"}, {"size", "1000"}};
  CHECK(absorbs(64, bytes));
  CHECK_FALSE(absorbs(65, bytes));
  const Overrides cells = {{"nodes", "1"}, {"per_node", "2"}, {"mpi.shm.cells", "7"}};
  CHECK(absorbs(7, cells));
  CHECK_FALSE(absorbs(8, cells));
}

TEST_CASE("a refused send is tried again on the RNR timer") {
  const auto end = [](const char* away) {
    return run_round(either(sends, std::string("compute: ") + away + ", " + receives),
                     {{"count", "5"}, {"mpi.srq.size", "4"}, {"mpi.rnr_timer", "1ms"}})
        .report;
  };
  CHECK(end("2.1ms").rnr_stalls == 1);
  CHECK(end("2.1ms").time.in_microseconds() == Approx(3000).epsilon(0.003));
  CHECK(end("2.9ms").time == end("2.1ms").time);
  CHECK(end("3.1ms").time - end("2.1ms").time == 1_ms);
}

TEST_CASE("at its limit the shared receive queue gets back its polled buffers without a call") {
  // The receiver polls 20, too few for a batch, and then stays away.
  const auto stalls = [](const char* count) {
    return run_round(either("{repeat: count, do: [send: {to: 1, size: 0}, compute: 10us]}",
                            "{repeat: count, as: i, do: [recv: {from: 0}, "
                            "{if: i == 19, then: [compute: 1s]}]}"),
                     {{"count", count}, {"mpi.srq.size", "100"}, {"mpi.srq.batch", "50"}})
        .report.rnr_stalls;
  };
  CHECK(stalls("120") == 0);
  CHECK(stalls("121") == 1);
}

TEST_CASE("a flood of like messages is counted in full, and keeps its place among others") {
  const std::string three = "{repeat: 3, do: [send: {to: 1, size: 8}]}";
  const JobReport report =
      run_round(
          either(three + ", send: {to: 1, size: 9}, " + three + ", send: {to: 1, size: 0, tag: 1}",
                 "recv: {from: 0, tag: 1}, "
                 "{repeat: 5, as: i, do: [recv: {from: 0, size: 8 + (i == 3)}]}"))
          .report;
  CHECK(report.peak_unexpected == 7);
  REQUIRE(report.unmatched.size() == 1);
  CHECK(report.unmatched[0].count == 2);
  CHECK(report.unmatched[0].size == 8_B);
}

TEST_CASE("a ping-pong stays on the ring; a one-way stream uses it once") {
  const Overrides ring = {{"mpi.ring.slots", "8"},
                          {"mpi.ring.after", "1"},
                          {"count", "100"},
                          {"mpi.channel_overhead", "1ms"}};
  const auto slow_packets = [](double nanoseconds) { return static_cast<int>(nanoseconds / 1e6); };
  const std::string there = "send: {to: 1 - rank, size: 0}";
  const std::string back = "recv: {from: 1 - rank}";
  CHECK(slow_packets(nanoseconds_of(
            "[{repeat: count, do: " + either(there + ", " + back, back + ", " + there) + "}]",
            ring)) == 2);
  const std::string paced = either("{repeat: count, do: [" + there + ", compute: 10us]}", receives);
  CHECK(slow_packets(nanoseconds_of(paced, ring)) == 100 - 8);
}

TEST_CASE("held unexpected messages grow the pool, which costs time then and at exit") {
  const std::string program = either(
      "{repeat: count, do: [send: {to: 1, size: 0}, compute: 1ms]}, send: {to: 1, size: 0, tag: 1}",
      "recv: {from: 0, tag: 1}, " + receives);
  const auto flood = [&](const char* count) {
    return run_round(program, {{"count", count},
                               {"mpi.holds_unexpected", "true"},
                               {"mpi.srq.batch", "1"},
                               {"mpi.pool.buffer", "4KiB"},
                               {"mpi.pool.size", "10"},
                               {"mpi.pool.step", "16"}})
        .report;
  };
  const JobReport fits = flood("9");
  const JobReport grows = flood("10");
  CHECK(grows.nodes[1].buffer_memory - fits.nodes[1].buffer_memory == 64_KiB);
  CHECK(grows.time - fits.time == 1_ms + 142_ns + 10_ns + 2_us * 16 + 10_us + 1_us * 16);
  CHECK(grows.exit_time - fits.exit_time == 500_ns * 16);
}

TEST_CASE("coalescing lifts a stream above the card's message rate") {
  Overrides overrides = {{"count", "2000"}, {"network.adapter.message_gap", "5us"}};
  CHECK(nanoseconds_of(either(sends, receives), overrides) == Approx(2000 * 5000).epsilon(0.01));
  overrides.emplace_back("mpi.coalesce_from", "4");
  CHECK(nanoseconds_of(either(sends, receives), overrides) < 2000 * 300);
}

TEST_CASE("a zero-copy eager send completes only when its data has left") {
  const std::string program = either(
                                  "isend: {to: 1, size: size}, waitall, {time: sending, do: "
                                  "[isend: {to: 1, size: size}, waitall]}",
                                  "recv: {from: 0}, recv: {from: 0}") +
                              "\nmetrics: {sending: {value: max(sending), unit: ns}}";
  const auto sending = [&](const char* size) {
    return run_round(program, {{"size", size}, {"mpi.zero_copy_from", "1KiB"}}).metrics.at(0).value;
  };
  CHECK(sending("1023") == Approx(10 + 100 + 1023 / 4.0 + 10));
  CHECK(sending("1024") > 4000);
}

TEST_CASE("each injected fault ends in a hang that blames the transport") {
  const auto blamed = [](const JobReport& report, const char* words) {
    REQUIRE(report.hung);
    CHECK(report.hang.transport_faults.at(0).find(words) != std::string::npos);
  };
  blamed(with_fault("{kind: lost-completion, rank: 0, peer: 1, at: 20us}"), "no completions");
  blamed(with_fault("{kind: lost-credit, rank: 0, peer: 1, at: 20us}", {{"mpi.srq.size", "0"}}),
         "no credits");
  blamed(with_fault("{kind: lost-credit, rank: 0, peer: 1}", {{"mpi.srq.window", "16"}}),
         "no credits");
  blamed(with_fault("{kind: stalled-receive-queue, rank: 1, at: 20us}"), "RNR");
  blamed(with_fault("{kind: paused-rank, rank: 1, at: 20us}"), "paused");
  blamed(with_fault("{kind: link-down, node: 1, at: 20us}"), "node");
}

TEST_CASE("a fault that can stop nothing draws a notice") {
  const JobReport report = with_fault("{kind: lost-credit, rank: 0, peer: 1}");
  CHECK_FALSE(report.hung);
  REQUIRE(report.notices.size() == 1);
  CHECK(report.notices[0].find("mpi.srq.size=0") != std::string::npos);
}

TEST_CASE("a pause that ends only delays the run") {
  const JobReport report = with_fault("{kind: paused-rank, rank: 0, at: 20us, duration: 1s}");
  CHECK_FALSE(report.hung);
  CHECK(report.time.in_seconds() == Approx(1).epsilon(0.001));
}

}  // namespace
}  // namespace weft
