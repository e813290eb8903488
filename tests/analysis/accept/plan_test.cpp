#include "analysis/accept/plan.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "sim/random.hpp"
#include "tests/support/fabrics.hpp"

namespace weft {
namespace {

std::set<int> links_of_all_routes(const Platform& platform) {
  std::set<int> links;
  for (int rail = 0; rail < platform.params().fabric.rails(); ++rail) {
    for (int from = 0; from < platform.nodes(); ++from) {
      for (int to = 0; to < platform.nodes(); ++to) {
        if (from == to) continue;
        for (const int link : topology_of(platform).route({from, rail}, {to, rail}))
          links.insert(link);
      }
    }
  }
  return links;
}

/// Checks every promise against the topology's own routes, and returns the plan.
AcceptancePlan checked_plan(int nodes, const std::string& network) {
  INFO(nodes, " nodes, ", network);
  const Platform platform = cluster(nodes, network);
  const Topology& topology = topology_of(platform);
  const Wiring& wiring = topology.wiring();
  AcceptancePlan plan = plan_acceptance(platform);
  std::set<int> crossed;
  std::map<int, std::set<int>> partners;
  std::map<int, std::set<const PlannedPair*>> pairs_on;  // each cable
  int clashes = 0;
  for (const PlannedRound& round : plan.rounds) {
    std::set<int> nodes_used;
    std::set<int> links_used;
    for (const PlannedPair& pair : round) {
      const NodePort from{pair.from, pair.rail};
      const NodePort to{pair.to, pair.rail};
      for (const auto& [one, other] : {std::pair(from, to), std::pair(to, from)}) {
        clashes += nodes_used.insert(one.node).second ? 0 : 1;
        partners[wiring.endpoint(one)].insert(other.node);
        for (const int link : topology.route(one, other))
          clashes += links_used.insert(link).second ? 0 : 1;
      }
      for (const int link : topology.route(from, to)) {
        crossed.insert(link);
        pairs_on[std::min(link, wiring.peer(link))].insert(&pair);
      }
    }
  }
  CHECK(clashes == 0);
  CHECK(std::ssize(partners) == wiring.endpoints());
  CHECK(std::ranges::all_of(partners, [&](const auto& node) {
    return std::ssize(node.second) >= std::min(2, nodes - 1);
  }));
  if (topology.multipath() == Multipath::by_flow) return plan;
  CHECK(std::ranges::all_of(links_of_all_routes(platform), [&](int link) {
    return crossed.contains(link) || link < wiring.endpoints() ||
           wiring.peer(link) < wiring.endpoints();
  }));
  std::map<std::set<const PlannedPair*>, int> alike;
  for (const auto& [cable, pairs] : pairs_on) ++alike[pairs];
  for (const auto& [cable, pairs] : pairs_on) {
    if (cable >= wiring.endpoints())
      CHECK((alike[pairs] > 1) == (std::ranges::count(plan.alike, cable) > 0));
  }
  return plan;
}

TEST_CASE("one switch takes two rounds, or three for an odd count") {
  CHECK(checked_plan(16, "topology: {kind: switch}").rounds.size() == 2);
  CHECK(checked_plan(6, "topology: {kind: switch}").rounds.size() == 2);
  CHECK(checked_plan(7, "topology: {kind: switch}").rounds.size() == 3);
  CHECK(checked_plan(3, "topology: {kind: switch}").rounds.size() == 3);
  CHECK(checked_plan(2, "topology: {kind: direct}").few_partners == std::vector{0, 1});
  CHECK(is_refused([] { plan_acceptance(cluster(1, "topology: {kind: switch}")); }, "two nodes"));
}

TEST_CASE("trees, tori and dragonflies are covered in few rounds, and no two cables are alike") {
  for (const auto& [nodes, network, most_rounds] : std::vector<std::tuple<int, std::string, int>>{
           {64, "topology: {kind: fat-tree, nodes_per_leaf: 8, uplinks: 8}", 7},
           {61, "topology: {kind: fat-tree, nodes_per_leaf: 12, uplinks: 3}", 7},
           {54, "topology: {kind: fat-tree, switch_ports: 6}", 12},
           {24, "adapters: 2, topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 4}", 14},
           {27, "topology: {kind: torus, dimensions: [3, 3, 3]}", 18},
           {72, "topology: {kind: dragonfly}", 12}}) {
    const AcceptancePlan plan = checked_plan(nodes, network);
    const std::string shown = network;
    INFO(shown);
    CHECK(std::ssize(plan.rounds) <= most_rounds);
    CHECK(plan.alike.empty());
    CHECK(plan.unrouted.empty());
  }
}

TEST_CASE("cables in series cannot be told apart, and a cable to nowhere is not crossed") {
  const AcceptancePlan plan = checked_plan(
      4,
      "topology: {kind: graph, nodes: [a, b, c, d], switches: [l, m, r, spare], cables: ["
      "{between: [a, l]}, {between: [b, l]}, {between: [c, r]}, {between: [d, r]},"
      "{between: [l, m]}, {between: [m, r]}, {between: [m, spare]}]}");
  CHECK(plan.alike.size() == 2);
  CHECK(plan.unrouted.size() == 1);
}

TEST_CASE("under ECMP no two pairs of a round leave by the same leaf") {
  const AcceptancePlan plan =
      checked_plan(16, "routing: ecmp, topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 4}");
  for (const PlannedRound& round : plan.rounds)
    CHECK(std::ranges::max(round, {}, &PlannedPair::turn).turn <= 1);
}

TEST_CASE("the promises hold on fabrics of random shape") {
  std::uint64_t draws = 0;
  const auto from = [&](int least, int most) {
    return least + static_cast<int>(scramble(++draws) % static_cast<unsigned>(most - least + 1));
  };
  for (int trial = 0; trial < 12; ++trial) {
    const int nodes = from(3, 30);
    const int size = from(1, 5);
    const int other = from(1, 4);
    const std::string common =
        fmt::format("adapters: {}, routing: {}", 1 + trial % 2, trial % 3 == 0 ? "updn" : "auto");
    checked_plan(nodes,
                 fmt::format("{}, topology: {{kind: fat-tree, nodes_per_leaf: {}, uplinks: {}}}",
                             common, size, other));
    checked_plan(nodes, fmt::format("{}, topology: {{kind: {}, nodes_per_switch: {}}}", common,
                                    trial < 6 ? "torus" : "dragonfly", other));
  }
}

}  // namespace
}  // namespace weft
