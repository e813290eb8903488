#include "analysis/study/design.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "analysis/study/basis.hpp"
#include "sim/random.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

Platform platform_written(const std::string& text) {
  return Platform::load(Yaml::parse("extends: ddr-8x8\n" + text, "test.yaml"));
}

Candidate tree_candidate(const std::string& shape) {
  return {.name = "tree",
          .base = platform_written("network.topology: {kind: fat-tree, " + shape + "}"),
          .prices = {.node = 100, .any_switch = 1000, .cable = 10}};
}

/// Two fitted times whose sum is known, though neither is.
Platform platform_with_a_known_sum() {
  return platform_written(R"(
fitted:
  adapter: {name: infinihost3, network.adapter.latency: 1us, network.adapter.fetch_time: 2us}
fitted_to:
  measurements: [{nodes: 2, per_node: 1}]
  hardware: {network.link: ddr-4x}
  relative_uncertainty: {network.adapter.latency: 0.4, network.adapter.fetch_time: 0.2}
  directions: [0.4 -0.2]
)");
}

}  // namespace

TEST_CASE("a bill counts each rail's switches and cables") {
  const Bill bill =
      bill_of(platform_written("nodes.count: 8\nnetwork: {ports: 2, topology: {kind: fat-tree, "
                               "nodes_per_leaf: 4, uplinks: 3}}"));
  CHECK(bill.adapters == 8);
  CHECK(bill.switches == 2 * (2 + 3));
  CHECK(bill.spines == 2 * 3);
  CHECK(bill.cables == 2 * (8 + 2 * 3));
  CHECK(bill.total({.node = 1000, .any_switch = 10, .spine = 100, .fixed = 5}) ==
        8000 + 40 + 600 + 5);
  CHECK(bill.total({.any_switch = 10}) == 100);
  CHECK_FALSE(bill.total({}));
  CHECK(bill.left_out({.node = 1, .any_switch = 1}) ==
        std::vector<std::string>{"adapters", "cables"});
  CHECK(bill.left_out({.fixed = 1}).empty());
}

TEST_CASE("a thinner rail-optimised tree keeps its rails") {
  const Candidate candidate{
      .name = "rails",
      .base = platform_written(
          "network: {adapters: 8, topology: {kind: fat-tree, rails: true, switch_ports: 64}}")};
  const Platform thin = designs_of(candidate, {3}).at(1).platform(96);
  CHECK(nodes_per_leaf(thin) == 48);
  CHECK(oversubscription_of(thin) == 3);
  CHECK(bill_of(thin).switches == 16 + 4);
  CHECK(bill_of(thin).spines == 4);
  CHECK(bill_of(thin).cables == 96 * 8 + 16 * 16);
}

TEST_CASE("money buys a node only if it also buys the switches that it needs") {
  const Candidate candidate = tree_candidate("switch_ports: 8");
  const Design design{&candidate};
  CHECK(design.nodes_for(2 * 110 + 1000 - 1, 100) == std::nullopt);
  CHECK(design.nodes_for(2 * 110 + 1000, 100) == 2);
  // A ninth node takes three leaves with four uplinks each, and two spines.
  const double nine = 9 * 110 + 5 * 1000 + 12 * 10;
  CHECK(design.nodes_for(nine - 1, 100) == 8);
  CHECK(design.nodes_for(nine, 100) == 9);
  CHECK(design.nodes_for(1e9, 100) == 100);
}

TEST_CASE("what money buys is affordable, and one node more is not") {
  Random random(5);
  for (int round = 0; round < 15; ++round) {
    const Candidate candidate =
        tree_candidate(fmt::format("switch_ports: {}", 6 + 2 * random.below(8)));
    const double money = 1500 + 60'000 * random.uniform();
    for (const Design& design : designs_of(candidate, {2, 3})) {
      const int nodes = design.nodes_for(money, 4096).value_or(0);
      CHECK(bill_of(design.platform(nodes)).total(candidate.prices) <= money);
      CHECK(bill_of(design.platform(nodes + 1)).total(candidate.prices) > money);
    }
  }
}

TEST_CASE("a thinner tree gives its spare ports to nodes") {
  const Candidate candidate = tree_candidate("switch_ports: 36, spines: 18");
  const std::vector<Design> designs = designs_of(candidate, {1, 2, 5});
  REQUIRE(designs.size() == 3);  // 1:1 is the candidate itself
  CHECK(designs[1].name() == "tree at 2:1");
  CHECK(nodes_per_leaf(designs[1].platform(96)) == 24);
  CHECK(oversubscription_of(designs[1].platform(96)) == 2);
  CHECK(bill_of(designs[1].platform(96)).spines == 2);
  CHECK(oversubscription_of(designs[2].platform(96)) == 5);
}

TEST_CASE("with split ports, oversubscription counts lanes") {
  const Candidate candidate = tree_candidate("switch_ports: 40, split: 2");
  const std::vector<Design> designs = designs_of(candidate, {1, 3});
  REQUIRE(designs.size() == 2);
  CHECK(oversubscription_of(designs[0].platform(120)) == 1);
  const Platform thin = designs[1].platform(120);
  CHECK(nodes_per_leaf(thin) == 60);
  CHECK(oversubscription_of(thin) == 3);
  CHECK(bill_of(thin).total(candidate.prices) == 120 * 100 + (2 + 1) * 1000 + (60 + 20) * 10);
}

TEST_CASE("samples follow the calibration's axes") {
  int longer = 0;
  for (const Platform& sample : sample_platforms(platform_with_a_known_sum(), 12, 0)) {
    const double latency = sample.number("network.adapter.latency");
    CHECK(std::abs(latency * 1e6 - 1) == doctest::Approx(0.4));
    CHECK((latency + sample.number("network.adapter.fetch_time")) * 1e6 == doctest::Approx(3));
    longer += static_cast<int>(latency > 1e-6);
  }
  CHECK(longer == 6);
}

TEST_CASE("a basis says what was kept of a calibration, and what goes beyond it") {
  const Platform fitted = platform_with_a_known_sum();
  const auto with = [&](const char* key, const char* value) {
    return fitted.with({{key, Yaml::scalar(value)}});
  };
  CHECK(basis_of(with("nodes.count", "2"), 1).extrapolations.empty());
  const Basis faster = basis_of(with("network.link", "qdr-4x"), 2);
  CHECK(faster.kind == Basis::Kind::calibrated);
  using Kind = Extrapolation::Kind;
  CHECK(faster.extrapolations ==
        std::vector<Extrapolation>{{Kind::nodes, "8", "2"},
                                   {Kind::ranks_per_node, "2", "1"},
                                   {Kind::hardware, "qdr-4x", "ddr-4x", "network.link"}});
  CHECK(std::ranges::count(faster.assumed_keys, "network.adapter.latency") == 0);
  const Basis other = basis_of(with("network.adapter", "connectx5"), 1);
  CHECK(other.kind != Basis::Kind::calibrated);
  CHECK(basis_of(Platform::load(Yaml::scalar("gige-16")), 1).kind == Basis::Kind::catalogue);
  CHECK_FALSE(other.assumed_keys.empty());
}

}  // namespace weft
