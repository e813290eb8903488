#include <doctest/doctest.h>

#include "analysis/explain/path_observer.hpp"
#include "tests/analysis/explain/fixtures.hpp"
#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

const std::string lone_message = either("send: {to: 1, size: size}", "recv: {from: 0}");

Breakdown broken_down(const Scenario& scenario, const std::vector<Setting>& settings) {
  const Point point = scenario.points(settings).front();
  return break_down(Platform::load(scenario.platform(point)), scenario, point);
}

Breakdown round_breakdown(const std::string& program, const TextSettings& settings) {
  return broken_down(scenario_from(round_scenario(program)), as_overrides(settings));
}

TEST_CASE("the parts of one eager message are its stages") {
  const CriticalPath path = round_breakdown(lone_message, {{"size", "1024"}}).whole;
  CHECK(path[PathPart::overhead] == 10_ns + 100_ns + 200_ns + 50_ns);
  CHECK(path[PathPart::copy] == 256_ns + 512_ns);
  CHECK(path[PathPart::adapter] == 1000_ns + 200_ns);
  // The doorbell, the fetch, 1056 bytes and a descriptor at each end, and the last write.
  CHECK(path[PathPart::bus] == 100_ns + 500_ns + 560_ns * 2 + 100_ns);
  CHECK(path[PathPart::wire] == 1056_ns + 28_ns + 100_ns);
  CHECK(path.ranked().size() == 5);
}

TEST_CASE("one byte past the eager limit adds a handshake and registration") {
  const Breakdown eager = round_breakdown(lone_message, {{"size", "8160"}});
  CHECK(eager.whole[PathPart::handshake] == Time());
  REQUIRE(eager.protocols.size() == 1);
  CHECK(eager.protocols.front().protocol == "eager");

  const Breakdown longer = round_breakdown(lone_message, {{"size", "8161"}});
  // Two bare headers: to the adapter, over both buses and the wire, and the last write.
  CHECK(longer.whole[PathPart::handshake] == (1300_ns + 48_ns * 2 + 160_ns + 100_ns) * 2);
  CHECK(longer.whole[PathPart::registration] == (10_us + 2_us) * 2);
  REQUIRE(longer.protocols.size() == 1);
  CHECK(longer.protocols.front().protocol == "rendezvous by put");
  CHECK(longer.protocols.front().limit_key == "mpi.eager_limit");
}

TEST_CASE("the path follows the rank that is waited for") {
  const std::string program = either("compute: 1ms, send: {to: 1, size: 8}",
                                     "compute: 300us, recv: {from: 0}, compute: 2ms");
  const Breakdown breakdown = round_breakdown(program, {});
  CHECK(breakdown.whole[PathPart::compute] == 3_ms);
  CHECK(breakdown.bottleneck.kind == ResourceKind::cpu);
  CHECK(breakdown.whole.communication_share() < 0.001);
}

TEST_CASE("the timed part leaves out the warm-up and what follows") {
  for (const char* after : {"", ", compute: 1ms"}) {
    const std::string exchange = "sendrecv: {to: 1 - rank, from: 1 - rank, size: 64KiB}";
    const Breakdown breakdown = round_breakdown(
        "[" + exchange + ", {time: loop, do: [" + exchange + "]}" + after + "]", {});
    REQUIRE(breakdown.timed.has_value());
    CHECK(breakdown.whole[PathPart::registration] > Time());
    CHECK(breakdown.path()[PathPart::registration] == Time());
    CHECK(breakdown.path()[PathPart::compute] == Time());
  }
}

/// The path as the observer has it, before it is made to add up.
std::optional<CriticalPath> observed(const std::string& name, const std::vector<Setting>& settings,
                                     PathObserver& observer, Time& time) {
  const Scenario scenario = scenario_named(name);
  const Point point = scenario.points(settings).front();
  time =
      simulate(Platform::load(scenario.platform(point)), scenario, point, {.observer = &observer})
          .report.time;
  return observer.path();
}

TEST_CASE("in every kind of run, the named delays cover the whole time") {
  Random random(11, 0);
  for (const std::string& platform : {healthy_qdr, healthy_ethernet}) {
    for (const char* name : {"osu_alltoall", "osu_allreduce", "osu_multi_lat", "imb_exchange"}) {
      const std::string size = std::to_string(4 << random.below(15));
      INFO(name, " ", size);
      PathObserver observer;
      Time time;
      const auto path =
          observed(name, on_platform(platform, {{"size", size}, {"nodes", "2"}, {"per_node", "2"}}),
                   observer, time);
      CHECK(ratio(path.value_or(CriticalPath()).total(), time) == doctest::Approx(1).epsilon(1e-3));
    }
  }
}

TEST_CASE("an observer that keeps few trails finds the same path in a second run") {
  const auto settings = on_platform(healthy_qdr, {{"size", "16KiB"}, {"nodes", "6"}});
  Time time;
  PathObserver roomy;
  const auto expected = observed("osu_alltoall", settings, roomy, time);
  PathObserver cramped(8);
  CHECK_FALSE(observed("osu_alltoall", settings, cramped, time).has_value());
  PathObserver second = cramped.again();
  const auto path = observed("osu_alltoall", settings, second, time);
  CHECK(path.value_or(CriticalPath()).total() == time);
  CHECK((path.value_or(CriticalPath()).parts == expected.value_or(CriticalPath()).parts));
}

TEST_CASE("the bottleneck of a long message is the slowest stage") {
  const auto limit = [](const TextSettings& changes) {
    TextSettings settings = changes;
    settings.emplace_back("size", "1MiB");
    return round_breakdown(lone_message, settings).bottleneck.kind;
  };
  CHECK(limit({}) == ResourceKind::link);
  CHECK(limit({{"nodes.bus.rate", "500MB/s"}}) == ResourceKind::bus);
  CHECK(limit({{"network.adapter.stream_rate", "500MB/s"}}) == ResourceKind::adapter);
  CHECK(limit({{"network.adapter.register_page", "10us"}}) == ResourceKind::cpu);
}

TEST_CASE("each collective's algorithm is listed with its sizes") {
  const Breakdown breakdown = round_breakdown(
      "[allreduce: {size: 8}, allreduce: {size: 64}, allreduce: {size: 64KiB, algorithm: ring}]",
      {{"nodes", "4"}});
  REQUIRE(breakdown.algorithms.size() == 2);
  CHECK(breakdown.algorithms[0].algorithm == "recursive-doubling");
  CHECK(breakdown.algorithms[0].smallest == 8_B);
  CHECK(breakdown.algorithms[0].largest == 64_B);
  CHECK(breakdown.algorithms[1].algorithm == "ring");
}

}  // namespace
}  // namespace weft
