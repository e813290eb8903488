#include <fmt/core.h>

#include <algorithm>

#include "sim/random.hpp"
#include "tests/scenarios/traces/replaying.hpp"

namespace weft {
namespace {

std::string goal_of(std::initializer_list<std::string> blocks) {
  std::string text = fmt::format("num_ranks {}\n", blocks.size());
  int rank = 0;
  for (const std::string& block : blocks) text += fmt::format("rank {} {{\n{}}}\n", rank++, block);
  return text;
}

Time time_of_goal(std::initializer_list<std::string> blocks) {
  const Result result = replay_text("app.goal", goal_of(blocks));
  REQUIRE_FALSE(result.report.hung);
  return result.report.time;
}

/// A short message takes a few microseconds.
bool is_just_after(Time time, Time computing) {
  return time >= computing && time < computing + 20_us;
}

TEST_CASE("only dependencies order a block") {
  const std::string work = "work: calc 1000000\nping: send 8b to 1\n";
  const std::string receiver = "in: recv 8b from -1 tag -1\nthen: calc 2000000\nthen requires in\n";
  CHECK(is_just_after(time_of_goal({work, receiver}), 2_ms));
  CHECK(is_just_after(time_of_goal({work + "ping requires work\n", receiver}), 3_ms));
}

TEST_CASE("irequires waits only for the start") {
  const std::string late = "a: calc 1000000\nb: send 8b to 1\nb requires a\n";
  const std::string receiver = "in: recv 8b from 0\nwork: calc 2000000\nwork ";
  CHECK(is_just_after(time_of_goal({late, receiver + "irequires in\n"}), 2_ms));
  CHECK(is_just_after(time_of_goal({late, receiver + "requires in\n"}), 3_ms));
}

TEST_CASE("calcs take turns on one cpu, and run side by side on two") {
  CHECK(time_of_goal({"calc 3000\ncalc 5000\n"}) == 8_us);
  CHECK(time_of_goal({"calc 3000 cpu 0\ncalc 5000 cpu 1\ncalc 1000 cpu 0\n"}) == 5_us);
}

TEST_CASE("a rank answers messages while its other cpus compute") {
  const std::string server =
      "calc 5000000 cpu 1\nin: recv 8b from 1\nwork: calc 1000000\nout: send 8b to 1\n"
      "work requires in\nout requires work\n";
  const std::string client =
      "send 8b to 0\nin: recv 8b from 0\nthen: calc 6000000\nthen requires in\n";
  CHECK(is_just_after(time_of_goal({server, client}), 7_ms));
}

TEST_CASE("a calc on another cpu ends while the rank waits for a message") {
  const std::string waiter =
      "calc 10 cpu 0\nwork: calc 1000000 cpu 1\nrecv 8b from 1\nout: send 8b to 1\nout requires "
      "work\n";
  CHECK(is_just_after(
      time_of_goal({waiter, "in: recv 8b from 0\nout: send 8b to 0\nout requires in\n"}), 1_ms));
}

TEST_CASE("tags take all 32 bits") {
  for (const char* tag : {"2147483648", "4294967294", "4294967295"}) {
    CHECK(time_of_goal({fmt::format("send 8b to 1 tag {}\n", tag),
                        fmt::format("recv 8b from 0 tag {}\n", tag)}) ==
          time_of_goal({"send 8b to 1\n", "recv 8b from 0\n"}));
  }
}

TEST_CASE("a random graph takes its longest path, wherever its dependencies are written") {
  // More operations than the first window holds, each on a cpu that is free by then.
  constexpr std::size_t count = 1500;
  constexpr std::size_t cpus = 8;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Random random(seed, 0);
    std::vector<Time> ends;
    std::string together;
    std::string operations;
    std::string dependencies;
    for (std::size_t i = 0; i < count; ++i) {
      const auto duration = static_cast<std::int64_t>(1 + random.below(1000));
      const std::string operation = fmt::format("l{}: calc {} cpu {}\n", i, duration, i % cpus);
      std::string needs;
      Time start;
      for (const std::size_t back : {cpus, static_cast<std::size_t>(1 + random.below(40))}) {
        if (back > i) continue;
        needs += fmt::format("l{} requires l{}\n", i, i - back);
        start = std::max(start, ends[i - back]);
      }
      ends.push_back(start + 1_ns * duration);
      together += operation + needs;
      operations += operation;
      dependencies += needs;
    }
    CHECK(time_of_goal({together}) == std::ranges::max(ends));
    CHECK(time_of_goal({operations + dependencies}) == std::ranges::max(ends));
  }
}

TEST_CASE("comments, layout and the order of blocks change nothing") {
  const Time clean =
      time_of_goal({"a: calc 50\nb: send 8b to 1\nb requires a\n", "recv 8b from 0\n"});
  CHECK(replay_text("app.txt",
                    "\xEF\xBB\xBF// by hand\r\nNUM_RANKS 2\r\n/* two\r\nlines */\r\nrank 1{ recv 8 "
                    "b from 0 }\r\n"
                    "rank 0\r\n{\r\n\ta : calc 50 // ns\r\n\r\n\tb:send 8B to 1 tag 0 cpu 0 nic "
                    "0\r\n\tb requires a\r\n}")
            .report.time == clean);
}

TEST_CASE("a damaged GOAL file is refused with its line") {
  const auto refusal = [](const std::string& text) { return refusal_of_trace("app.goal", text); };
  CHECK(refusal("rank 0 {\n}\n") == Has{"app.goal:1", "num_ranks"});
  CHECK(refusal("num_ranks 1\nrank 0 {\ncalc 5\n") == Has{"app.goal:3", "truncated"});
  CHECK(refusal("num_ranks 2\nrank 0 {\n}\n") == Has{"app.goal:3", "no block for rank 1"});
  CHECK(refusal("num_ranks 99999999999\n") == Has{"app.goal:1", "limit"});
  CHECK(refusal(goal_of({"a: calc 5\na requires b\n"})) == Has{"app.goal:4", "'b'"});
  CHECK(refusal(goal_of({"a: calc 5\nb: calc 5\na requires b\nb requires a\n"})) ==
        Has{"app.goal:3", "cycle"});
  CHECK(refusal(goal_of({"send 8b to 1\n"})) == Has{"app.goal:3", "rank is 1"});
  CHECK(refusal(goal_of({"send 8b to 1 tag 1\n", "recv 8b from 0 tag 2\n"})) ==
        Has{"app.goal:6", "inconsistent"});
}

}  // namespace
}  // namespace weft
