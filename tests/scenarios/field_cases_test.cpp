#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Approx;

Result field_case(const std::string& name, const TextSettings& settings) {
  const Scenario scenario = Scenario::load(name, {});
  const Point point = scenario.points(as_overrides(settings)).front();
  return simulate(Platform::load(scenario.platform(point)), scenario, point, {});
}

Result pairs_run(const char* per_node, const char* size, TextSettings more = {}) {
  more.insert(more.begin(),
              {{"nodes", "2"}, {"count", "20000"}, {"per_node", per_node}, {"size", size}});
  return field_case("pairs-512-vs-4096", more);
}

double small_over_large(const char* per_node, const TextSettings& more = {}) {
  return pairs_run(per_node, "512", more).metrics.at(0).value /
         pairs_run(per_node, "4096", more).metrics.at(0).value;
}

TEST_CASE("pairs-512-vs-4096: short messages lose at four ranks a node only") {
  for (const char* per_node : {"1", "2", "8"}) CHECK(small_over_large(per_node) < 0.2);
  CHECK(small_over_large("4") == Approx(1.8).epsilon(0.05));
  CHECK(small_over_large("4", {{"pause", "0s"}}) < 0.2);
}

TEST_CASE("pairs-512-vs-4096: one process pins a buffer a message, and flow control ends that") {
  const JobReport flooded = pairs_run("4", "512").report;
  CHECK(ratio(flooded.nodes[1].buffer_memory, 9_KiB * 20'000) == Approx(1.1).epsilon(0.05));
  for (const auto& cure : TextSettings{{"VIADEV_USE_SRQ", "0"}, {"window", "64"}}) {
    CAPTURE(cure.first);
    const JobReport cured = pairs_run("4", "512", {cure}).report;
    CHECK(cured.peak_unexpected * 20 < flooded.peak_unexpected);
    CHECK(cured.exit_time * 20 < flooded.exit_time);
    CHECK(cured.time < flooded.time.scaled(0.3));
  }
}

TEST_CASE("a job is killed at the first byte that it would pin past its node's memory") {
  const Bytes needed = pairs_run("4", "512").buffer_memory();
  const auto with_memory = [](Bytes capacity) {
    return pairs_run("4", "512", {{"nodes.memory.capacity", std::to_string(capacity.count())}});
  };
  CHECK(std::string(with_memory(needed).status()) == "ok");
  for (const Bytes capacity : {needed - 1_B, 64_MiB, 1_MiB}) {
    const Result killed = with_memory(capacity);
    CHECK(std::string(killed.status()) == "out-of-memory");
    CHECK(killed.buffer_memory() <= capacity);
    CHECK(killed.metrics.empty());
  }
}

TEST_CASE("reduce-scatter-16: a fault leaves six ranks in the collective and ten in the barrier") {
  for (const auto& trial : TextSettings{{"none", "8"},
                                        {"completion", "8"},
                                        {"queue", "8"},
                                        {"none", "4"},
                                        {"completion", "4"},
                                        {"queue", "4"}}) {
    const std::string& fault = trial.first;
    CAPTURE(fault);
    const auto run = [&](const char* ranks) {
      return field_case("reduce-scatter-16",
                        {{"fault", fault}, {"per_node", trial.second}, {"ranks", ranks}})
          .report;
    };
    CHECK_FALSE(run("15").hung);
    const JobReport report = run("16");
    REQUIRE(report.hung == (fault != "none"));
    if (!report.hung) continue;
    const auto ranks_in = [&](const std::string& call) {
      return std::ranges::count_if(report.hang.stuck,
                                   [&](const auto& thread) { return thread.call == call; });
    };
    CHECK(ranks_in("reduce_scatter") == 6);
    CHECK(ranks_in("barrier") == 10);
    CHECK_FALSE(report.hang.transport_faults.empty());
  }
}

TEST_CASE("threaded-ready-send: only eager sends complete once the receiver stops reposting") {
  constexpr int sends = 4 * 7 * 50;
  constexpr int posted = 4 * 175;
  for (const std::string mode : {"ready", "standard", "sync"}) {
    CAPTURE(mode);
    const auto run = [&](const char* receiver) {
      return field_case("threaded-ready-send", {{"nodes", "4"},
                                                {"tasks", "50"},
                                                {"stops_at", "0.5"},
                                                {"mode", mode},
                                                {"receiver", receiver}})
          .report;
    };
    const JobReport healthy = run("reposts");
    CHECK_FALSE(healthy.hung);
    CHECK(healthy.receives.completed == sends);
    const JobReport stopped = run("stops");
    CHECK(stopped.hung);
    CHECK(stopped.sends.posted == sends);
    CHECK(stopped.receives.completed == posted);
    const double eager = mode == "sync" ? 0 : 0.25 * (sends - posted);
    CHECK(static_cast<double>(stopped.sends.completed - posted) == Approx(eager).epsilon(0.2));
  }
}

TEST_CASE("spin-wait-stall: LAM 7 hangs past 8 KiB, with full nodes half busy") {
  const auto run = [](const char* lam, const char* size) {
    return field_case("spin-wait-stall", {{"lam", lam}, {"size", size}}).report;
  };
  for (const char* lam : {"old", "new-tcp", "new-64k"}) {
    const JobReport report = run(lam, "16KiB");
    CHECK_FALSE(report.hung);
    CHECK(report.nodes[0].cpu > 0.98);
  }
  CHECK_FALSE(run("new", "8192").hung);
  const JobReport stalled = run("new", "8193");
  REQUIRE(stalled.hung);
  CHECK(stalled.hang.cycle.size() == 13);
  for (std::size_t node = 0; node < 7; ++node) {
    CHECK(stalled.nodes[node].cpu_in_hang == (node < 6 ? 0.5 : 0));
  }
}

TEST_CASE("bonding-vs-gigabit: duplex doubles one link, and gives the bond less") {
  const auto rate = [](const char* wiring, const char* calls) {
    return field_case("bonding-vs-gigabit", {{"nodes", "2"}, {"wiring", wiring}, {"calls", calls}})
        .metrics.at(0)
        .value;
  };
  CHECK(rate("single", "nonblocking") / rate("single", "blocking") > 1.85);
  CHECK(rate("bonded", "blocking") / rate("single", "blocking") > 2.8);
  CHECK(rate("bonded", "nonblocking") / rate("bonded", "blocking") < 1.75);
  CHECK(rate("gigabit", "blocking") > 2 * rate("bonded", "blocking"));
}

TEST_CASE("adaptive routing wins back bisection bandwidth that static routes lose") {
  const auto share = [](const char* routing) {
    return field_case("bisection",
                      {{"nodes", "144"}, {"size", "512KiB"}, {"network.routing", routing}})
        .metrics.at(1)
        .value;
  };
  CHECK(share("ftree") == Approx(0.55).epsilon(0.1));
  CHECK(share("adaptive") > 0.8);
}

}  // namespace
}  // namespace weft
