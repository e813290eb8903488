#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <thread>

#include "scenarios/supervisor.hpp"
#include "sim/parallel.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

std::string job_of(int nodes, int per_node, const std::string& program) {
  return "platform: {extends: ndr-fat-tree}\nnodes: " + std::to_string(nodes) +
         "\nper_node: " + std::to_string(per_node) + "\nprogram: " + program;
}

Forecast forecast_of(const std::string& text) {
  const Scenario scenario = scenario_from(text);
  const Point point = scenario.points().front();
  return forecast(Platform::load(scenario.platform(point)), scenario, point, 1);
}

/// On a machine with so much memory, of which `free` is not in use.
struct Supervised {
  Supervised(Bytes most, Bytes free)
      : supervisor({{most, free, "the test allows"},
                    [this](const std::string& text) { said += text + "\n"; },
                    [this] { return is_full; }}) {}

  std::string said;
  bool is_full = false;
  Supervisor supervisor;
};

const std::string swap = "sendrecv: {to: rank ^ 1, from: rank ^ 1, size: 100}";

TEST_CASE("a forecast counts the messages that the run then sends") {
  for (const std::string& program :
       {"[{repeat: 300, do: [" + swap + "]}]",
        "[{repeat: 3, do: [{repeat: 500, as: i, do: [" + swap + "]}, barrier]}]",
        "[{repeat: 200, do: [" + swap + "]}, {repeat: 100, do: [allreduce: {size: 8}]}]",
        std::string("[alltoall: {size: 8, algorithm: pairwise}, allgather: {size: 8}]"),
        std::string("[{if: rank > 0, then: [send: {to: 0, size: 8}], else: [{repeat: ranks - 1, "
                    "do: [recv: {from: any}]}]}]")}) {
    CAPTURE(program);
    const std::string text = job_of(4, 1, program);
    CHECK(forecast_of(text).messages ==
          doctest::Approx(static_cast<double>(simulate_text(text).report.messages)));
  }
}

TEST_CASE("long loops are multiplied out, and one that ends on a message is not") {
  const Forecast steady = forecast_of(
      job_of(2, 1, "[{repeat: 10**6, do: [{repeat: 10**4, do: [compute: 1ns, " + swap + "]}]}]"));
  CHECK(steady.messages == doctest::Approx(2e10));
  CHECK(steady.computing.in_seconds() == doctest::Approx(10));
  CHECK(steady.mean_size == doctest::Approx(100));
  CHECK(steady.may_be_quicker);
  CHECK_FALSE(steady.may_be_slower);

  const Forecast open = forecast_of(
      job_of(2, 1, "[{repeat: 10**9, do: [" + swap + ", {if: last_size == 100, then: [break]}]}]"));
  CHECK(open.may_be_slower);
  CHECK(open.seconds < 1);
}

TEST_CASE("computing is not guessed upwards from the first rounds of a loop") {
  const Forecast early = forecast_of(
      job_of(2, 1, "[{repeat: 10**6, as: i, do: [compute: 1us if i < 1000 else 0us]}]"));
  CHECK(early.computing <= 1000_us);
}

TEST_CASE("workers that wait to be told when to stop are not taken to go on") {
  for (const std::string rounds : {"10", "10**6"}) {
    const Forecast told = forecast_of(
        job_of(16, 112,
               "[{repeat: " + rounds + ", as: i, do: [" + swap +
                   ", {if: last_size == 100, then: [break]}, compute: 1ms * (i + 1)]}]"));
    CHECK(told.computing == Time());
    CHECK(told.seconds < 0.5);
    CHECK(told.may_be_quicker);
  }
}

TEST_CASE("an alltoall that posts everything at once is bounded below, however it is written") {
  const std::string receives =
      "{repeat: ranks - 1, as: i, do: [irecv: {from: (rank + i + 1) % ranks}]}";
  const std::string send = "isend: {to: (rank + i + 1) % ranks, size: 8}";
  const auto least = [](const std::string& program) {
    return forecast_of(job_of(180, 112, "[" + program + "]")).least_memory;
  };
  CHECK(least("alltoall: {size: 8, algorithm: linear}") > 32'768_MiB);
  CHECK(least("barrier, " + receives + ", {repeat: ranks - 1, as: i, do: [" + send +
              "]}, waitall") > 32'768_MiB);
  // These may be complete as soon as they are posted.
  CHECK(least("{repeat: ranks - 1, as: i, do: [irecv: {from: (rank - i - 1) % ranks}, " + send +
              "]}, waitall") < 4096_MiB);
  CHECK(least("alltoall: {size: 8, algorithm: pairwise}") < 4096_MiB);
}

TEST_CASE("a point that will be refused has a forecast of no time") {
  CHECK(forecast_of(job_of(2, 1, "[send: {to: 7, size: 8}]")).seconds == 0);
  CHECK(forecast_of(job_of(2, 1, "[compute: nonesuch]")).seconds == 0);
}

TEST_CASE("a run is refused on its least memory, and warned of on its likely") {
  const Forecast run = forecast_of(job_of(512, 112, "[alltoall: {size: 8, algorithm: linear}]"));
  REQUIRE(run.least_memory < run.memory);
  Supervised small(run.least_memory - 1_B, 1024_MiB);
  std::string refusal;
  try {
    small.supervisor.expect({run}, 1);
  } catch (const TooLarge& error) {
    refusal = error.what();
  }
  CHECK(refusal == Has{"on 57,344 ranks needs at least", "the test allows",
                       "of alltoall (linear) on 57,344 ranks", "the algorithm bruck",
                       " ranks, or a machine with"});

  Supervised doubtful(run.least_memory, run.least_memory);
  doubtful.supervisor.expect({run}, 1);
  CHECK(doubtful.said == Has{"may not fit"});
  Supervised ample(run.memory, run.memory);
  ample.supervisor.expect({run}, 1);
  CHECK(ample.said.starts_with("a run of test.yaml on 57,344 ranks should take about"));
}

TEST_CASE(
    "one busy root, or peers that depend on what is received, do not raise the least memory") {
  const Bytes idle = forecast_of(job_of(64, 64, "[]")).least_memory;
  CHECK(forecast_of(job_of(64, 64, "[scatter: {size: 8, algorithm: linear}]")).least_memory ==
        idle);
  CHECK(forecast_of(
            job_of(64, 64, "[" + swap + ", {if: last_size == 0, then: [alltoall: {size: 8}]}]"))
            .least_memory == idle);
}

TEST_CASE("only long work is announced, by its longest run or by what the threads share") {
  const auto said_of = [](const std::vector<double>& seconds, int threads) {
    Supervised machine(8000_MiB, 8000_MiB);
    std::vector<Forecast> runs;
    runs.reserve(seconds.size());
    for (const double one : seconds)
      runs.push_back({.seconds = one, .memory = Bytes(1'000'000'000)});
    machine.supervisor.expect(runs, threads);
    return machine.said;
  };
  CHECK(said_of({2, 2}, 1).empty());
  CHECK(said_of({20, 20, 20}, 2) ==
        "3 runs should take about 30 s on 2 threads, and about 2 GB of memory. The time is a "
        "guess: the work may take 3 times more or less\n");
  CHECK(said_of({600, 20, 20}, 8) == Has{"about 10 min on 3 threads", "3 GB"});
}

TEST_CASE("an announcement claims no bound, and names the work that it leaves out") {
  Supervised machine(8000_MiB, 8000_MiB);
  machine.supervisor.expect({{.seconds = 98, .may_be_quicker = true}}, 1, "More follows");
  CHECK(machine.said == Has{"should take about 98 s", "if a loop settles", ". More follows\n"});
  machine.said.clear();
  machine.supervisor.run({.seconds = 98}, [] {});
  CHECK(machine.said.empty());
  // A later round of a search is announced even if it is one run.
  machine.supervisor.expect({{.seconds = 60, .may_be_slower = true}}, 1);
  CHECK(machine.said == Has{"should take about 60 s", "or far more"});
}

TEST_CASE("forecasts follow the events, whether data moves in long trains, short ones or packets") {
  const auto seconds_an_event = [](const std::string& keys, int per_node, int hop, int mebibytes) {
    const std::string text = fmt::format(
        "platform: {{extends: ndr-fat-tree, nodes.count: 8, network: {{{}topology: {{kind: "
        "fat-tree, "
        "nodes_per_leaf: 4}}}}}}\nnodes: 8\nper_node: {}\nprogram: [sendrecv: {{to: rank ^ {}, "
        "from: rank ^ {}, size: {}MiB}}]",
        keys, per_node, hop * per_node, hop * per_node, mebibytes);
    return forecast_of(text).seconds / static_cast<double>(simulate_text(text).report.events);
  };
  const double usual = seconds_an_event("granularity: packet, ", 1, 4, 8);
  for (const double other : {seconds_an_event("switch.buffer: 64KiB, ", 1, 4, 8),
                             seconds_an_event("switch.buffer: 64KiB, ", 2, 1, 16),
                             seconds_an_event("cable_delay: 10us, ", 1, 4, 8),
                             seconds_an_event("", 4, 4, 32), seconds_an_event("", 1, 1, 2048)}) {
    CHECK(other > usual / 2);
    CHECK(other < usual * 2);
  }
}

TEST_CASE("a point is forecast once") {
  std::vector<int> calls(100);
  forecast_each(calls.size(), 1, [&](std::size_t i) {
    ++calls[i];
    return Forecast{.ranks = 2, .seconds = 1};
  });
  CHECK(calls == std::vector<int>(100, 1));

  Supervised machine(8000_MiB, 8000_MiB);
  const Scenario scenario = scenario_from(job_of(2, 1, "[barrier]"));
  const Point point = scenario.points().front();
  simulate(Platform::load(scenario.platform(point)), scenario, point,
           {.supervisor = &machine.supervisor}, {.job = "the known job", .ranks = 2, .seconds = 9});
  CHECK(machine.said == Has{"the known job"});
}

TEST_CASE("runs share the memory if they fit together, and else take turns") {
  Supervised machine(100_MiB, 100_MiB);
  std::latch both(2);
  const auto fits = [&] {
    machine.supervisor.run({.memory = 50_MiB}, [&] { both.arrive_and_wait(); });
  };
  {
    const std::jthread other(fits);
    fits();
  }

  std::atomic<int> running = 0;
  std::atomic<int> overlaps = 0;
  parallel_for(200, 4, [&](std::size_t /*run*/) {
    machine.supervisor.run({.memory = 50_MiB + 1_B}, [&] {
      overlaps += running++;
      std::this_thread::yield();
      --running;
    });
  });
  CHECK(overlaps == 0);
}

TEST_CASE("a run that fills the memory is stopped by name, and gives its room back") {
  Supervised machine(8000_MiB, 8000_MiB);
  const std::string text = job_of(8, 8, "[alltoall: {size: 8, algorithm: pairwise}]");
  machine.is_full = true;
  CHECK_THROWS_WITH_AS(simulate_text(text, {}, {.supervisor = &machine.supervisor}),
                       doctest::Contains("on 64 ranks ran out of memory"), OutOfMemory);
  machine.is_full = false;
  CHECK_FALSE(simulate_text(text, {}, {.supervisor = &machine.supervisor}).report.hung);
}

TEST_CASE("a single collective reports its progress, and is not changed by that") {
  const std::string text = job_of(16, 8, "[alltoall: {size: 8, algorithm: pairwise}]");
  std::vector<double> shares;
  const Result watched =
      simulate_text(text, {}, {.progress = [&](double share) { shares.push_back(share); }});
  CHECK(watched.report.time == simulate_text(text).report.time);
  REQUIRE(shares.size() > 4);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares[shares.size() / 2] == doctest::Approx(0.5).epsilon(0.15));
  CHECK(shares.back() > 0.8);
}

TEST_CASE("progress leaves out the iterations that were skipped") {
  const std::string text =
      job_of(12, 1,
             "[{repeat: 10**7, do: [compute: 10us, allreduce: {size: 8}]}, {repeat: 1000, as: i, "
             "do: [alltoall: {size: 8 + i % 2, algorithm: pairwise}]}]");
  std::vector<double> shares;
  const Result result = simulate_text(text, {{"nodes.noise.duration", "0"}},
                                      {.progress = [&](double share) { shares.push_back(share); }});
  REQUIRE(result.report.skipped.iterations > 0);
  CHECK(shares.back() > 0.8);
  CHECK(std::ranges::count_if(shares, [](double share) { return share > 0.99; }) <
        std::ssize(shares) / 10);
}

TEST_CASE("tasks start with those that may fail, then the longest, and weigh as they last") {
  std::vector<std::size_t> order;
  std::vector<double> shares;
  longest_first(
      {0.001, 1, 0.002, 3, 0}, 1, [&](double share) { shares.push_back(share); },
      [&](std::size_t i, const auto& report) {
        order.push_back(i);
        if (i == 3) report(0.5);
      });
  CHECK(order == std::vector<std::size_t>{4, 3, 1, 0, 2});
  CHECK(shares.at(2) == doctest::Approx(1.5 / 4).epsilon(0.01));
  CHECK(shares.back() == doctest::Approx(1));
}

}  // namespace
}  // namespace weft
