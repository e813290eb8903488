#include <doctest/doctest.h>

#include "tests/analysis/explain/fixtures.hpp"

namespace weft {
namespace {

using doctest::Approx;

const TextSettings one_uplink{
    {"network.topology", "{kind: fat-tree, nodes_per_leaf: 8, uplinks: 1}"}};

/// Node 2 sends to node 9 and node 3 to `hot`, as do the `crowd` nodes from 12 up.
const std::string crowded = R"(
nodes: 16
params: {size: 2MiB, crowd: 4, hot: 10}
program:
  - &round
    if: rank == 2
    then: [send: {to: 9, size: size}]
    else:
      - {if: rank == 9, then: [recv: {from: 2}]}
      - {if: rank == 3 or 12 <= rank < 12 + crowd, then: [send: {to: hot, size: size}]}
      - {if: rank == hot, then: [{repeat: crowd + 1, do: [irecv: {from: any}]}, waitall]}
  - barrier
  - {time: round, do: [*round]}
metrics:
  victim: {value: 'elapsed(round, 9)', unit: us}
)";

TextSettings with(TextSettings settings, const std::string& key, const std::string& value) {
  settings.emplace_back(key, value);
  return settings;
}

TEST_CASE("congestion that spreads is traced to its root and its victim") {
  const Explanation answer = explained(crowded, one_uplink);
  const ProfiledRun& run = answer.runs.front();
  REQUIRE(run.back_pressure.size() == 1);
  const BackPressure& found = run.back_pressure.front();
  CHECK(found.root.from == "leaf1");
  CHECK(found.root.to == "node10");
  CHECK(found.senders == 5);
  REQUIRE(found.victim_count == 1);
  const Bystander& victim = found.victims.front();
  CHECK(victim.nodes.from == "node2");
  CHECK(victim.nodes.to == "node9");
  // In each of two rounds, the uplink carries two messages at 4,000 MB/s, and is stopped for the
  // rest of the victim's time.
  const double stopped = run.figure.value * 1e-6 - 2 * 2097152 / 4e9;
  CHECK(victim.held.in_seconds() == Approx(2 * stopped).epsilon(0.15).scale(0));
}

TEST_CASE("the shared link is blamed whichever way a hash falls") {
  const Scenario scenario = scenario_named(crowded);
  const TextSettings hashed = with(one_uplink, "network.routing", "ecmp");
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Explanation answer =
        explain(scenario, scenario.points(on_platform(healthy_qdr, with(hashed, "size", "256KiB"))),
                {.job = {.seed = seed}, .jobs = 1});
    CHECK(cause_key(answer).starts_with("network.topology"));
  }
}

TEST_CASE("a slow cable is a root too") {
  const Explanation answer = explained(
      crowded,
      with(with(one_uplink, "crowd", "0"), "network.degraded", "[{node: 10, link: sdr-1x}]"));
  const BackPressure& found = answer.runs.front().back_pressure.at(0);
  CHECK(found.root.to == "node10");
  CHECK(found.senders == 1);
  CHECK(found.victims.front().nodes.from == "node2");
}

TEST_CASE("sharing a link, or crowding a node that no bystander is behind, is no spreading") {
  for (const TextSettings& settings :
       {with(one_uplink, "crowd", "0"), with(one_uplink, "network.switch.buffer", "8MiB"),
        TextSettings()}) {
    CHECK(explained(crowded, settings).runs.front().back_pressure.empty());
  }
  CHECK(explained("incast", with(one_uplink, "steps", "1")).runs.front().back_pressure.empty());
}

TEST_CASE("on Ethernet, congestion spreads only with pause frames") {
  const auto spreads = [](const char* pause) {
    const TextSettings settings =
        with(with(one_uplink, "size", "8MiB"), "network.switch.pause", pause);
    const Scenario scenario = scenario_named(crowded);
    const Point point = scenario.points(on_platform(healthy_ethernet, settings)).front();
    const ExperimentRunner runner({.jobs = 1});
    return !runner.examine({{platform_from(healthy_ethernet), scenario, point}})
                .front()
                .back_pressure.empty();
  };
  CHECK(spreads("true"));
  CHECK_FALSE(spreads("false"));
}

TEST_CASE("a large change is explained although it comes gradually") {
  const Explanation answer = explained(crowded, with(one_uplink, "crowd", "[0, 1, 2, 3, 4]"));
  REQUIRE(answer.findings.size() == 1);
  const Finding& finding = answer.findings.front();
  CHECK(finding.question.kind == Question::Kind::difference);
  CHECK(finding.question.slow == 4);
  CHECK(finding.spreads);
  CHECK(finding.slow.back_pressure.at(0).root.to == "node10");
}

TEST_CASE("each metric is followed, and one that only restates another is not") {
  const std::string scenario = R"(
nodes: 2
sweep: {pause: [10us, 20us, 40us, 80us]}
program:
  - {time: steady, do: [compute: 1ms]}
  - {time: rest, do: [compute: pause]}
metrics:
  steady: {value: max(steady), unit: us}
  rest: {value: max(rest), unit: us}
  rests: {value: 1 / max(rest), unit: 1/s}
  share: {value: max(rest) / max(steady)})";
  const Explanation answer = explained(scenario, {});
  REQUIRE(answer.findings.size() == 1);
  CHECK(answer.findings.front().slow.figure.name == "rest");
  CHECK(answer.findings.front().question.excess == Approx(8));
  REQUIRE(answer.other_metrics.size() == 1);
  CHECK(answer.other_metrics.front().least.first == Approx(0.01));
  CHECK(answer.other_metrics.front().most.first == Approx(0.08));
  CHECK(explained_between(scenario, "pause", "10us", "80us").findings.size() == 1);
}

TEST_CASE("a rate that sinks with the size is noticed in steps too small to be a dip") {
  const Explanation answer = explained(R"(
nodes: 1
sweep: {size: [100, 104, 108, 112, 116, 120, 124, 128]}
program: [compute: size * size * 1ns])",
                                       {});
  REQUIRE(answer.findings.size() == 1);
  CHECK(answer.findings.front().question.excess == Approx(1.28).epsilon(0.001));
}

TEST_CASE("a wide gap is reported beside a small step") {
  const Scenario scenario = scenario_named("lesson-collectives");
  const Explanation answer = explain(scenario, scenario.points(), {.jobs = 1});
  CHECK(std::ranges::count(answer.findings, "algorithm",
                           [](const Finding& one) { return one.question.key; }) == 2);
}

TEST_CASE("a hang is not said to be absent where it was found along another key") {
  const Explanation answer = explained(R"(
nodes: 2
sweep: {b: [1, 2, 3], a: [1, 2]}
program: [{if: a == 2 and b > 1, then: [recv: {from: any}]}])",
                                       {});
  CHECK(answer.findings.back().question.key == "a");
  CHECK(answer.findings.back().extent.absent == std::vector<std::string>{"b=1"});
}

TEST_CASE("a dip that a hash makes is called luck") {
  const Scenario scenario = scenario_named("lesson-bonding");
  const Explanation answer =
      explain(scenario,
              scenario.points(as_overrides({{"network.bonding.mode", "802.3ad"}, {"count", "4"}})),
              {.jobs = 1});
  const Luck luck = answer.findings.at(0).luck.value_or(Luck());
  CHECK(std::ranges::count(luck.draws, "the bond's hash") == 1);
  CHECK(luck.seeds == 8);
  CHECK(luck.shows < 8);
}

}  // namespace
}  // namespace weft
