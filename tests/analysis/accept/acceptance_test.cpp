#include "analysis/accept/acceptance.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <functional>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "sim/random.hpp"
#include "validation/pairs/host_names.hpp"

namespace weft {
namespace {

using Kind = Suspicion::Kind;
/// By how much a pair's rate is cut.
using Slowdown = std::function<double(int from, int to)>;

constexpr int cluster_nodes = 32;

Platform edr_with(const char* topology) {
  return Platform::load(Yaml::argument(
      fmt::format(
          "{{nodes: {{count: 32, bus: pcie3-x16}}, network: {{link: edr-4x, topology: {}}}}}",
          topology),
      {}));
}
const Platform& tree_of_four() {
  static const Platform tree = edr_with("{kind: fat-tree, nodes_per_leaf: 8, uplinks: 4}");
  return tree;
}
const Platform& unknown_fabric() {
  static const Platform one_switch = edr_with("{kind: switch}");
  return one_switch;
}

/// With 1% of noise. A pair whose slowdown is 0 is left out.
Acceptance judged(const Slowdown& slowdown, const Platform& platform, std::uint64_t seed = 0) {
  const int nodes = platform.nodes();
  Delivery delivery;
  Random random(seed, 0);
  for (int node = 0; node < nodes; ++node) (void)delivery.node(fmt::format("n{}", node), {});
  const Gauge gauge{.benchmark = "osu_bw", .size = 1_MiB};
  delivery.matrices = {gauge};
  for (int from = 0; from < nodes; ++from) {
    for (int to = 0; to < nodes; ++to) {
      if (from == to || slowdown(from, to) == 0) continue;
      const double rate = 12000 * (0.99 + 0.02 * random.uniform()) / slowdown(from, to);
      delivery.figures[gauge].push_back({from, to, static_cast<float>(rate)});
    }
  }
  return judge_delivery(std::move(delivery), platform);
}

/// The pairs whose routes cross the cable between a leaf and a spine.
Slowdown slow_cable(int leaf, int spine, double factor) {
  return [=](int from, int to) {
    const bool crosses =
        from / 8 != to / 8 && to % 4 == spine && (from / 8 == leaf || to / 8 == leaf);
    return crosses ? factor : 1;
  };
}

Suspicion only_suspect(const Acceptance& acceptance) {
  CHECK_FALSE(acceptance.passed());
  CHECK(acceptance.stray_count == 0);
  REQUIRE(acceptance.suspects.size() == 1);
  return acceptance.suspects.front();
}

TEST_CASE("a random fault of each kind is named alone, and a sound cluster passes") {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    INFO("seed ", seed);
    Random random(seed, 1);
    const double factor = 1.2 + 3 * random.uniform();
    const auto node = static_cast<int>(random.uniform() * cluster_nodes);
    const int leaf = node / 8;
    const int spine = node % 4;
    const Platform& platform = seed % 2 == 0 ? tree_of_four() : unknown_fabric();
    const auto suspect_where = [&](const auto& is_slow) {
      return only_suspect(
          judged([&](int a, int b) { return is_slow(a, b) ? factor : 1; }, platform, seed));
    };
    CHECK(judged([](int, int) { return 1; }, platform, seed).passed());
    CHECK(suspect_where([&](int a, int b) { return a == node || b == node; }).name ==
          fmt::format("n{}", node));
    CHECK(suspect_where([&](int a, int) { return a == node; }).kind == Kind::sending_node);
    CHECK(suspect_where([&](int, int b) { return b == node; }).kind == Kind::receiving_node);

    const Suspicion cable = only_suspect(judged(slow_cable(leaf, spine, factor), platform, seed));
    const Suspicion device =
        suspect_where([&](int a, int b) { return a / 8 == leaf || b / 8 == leaf; });
    const Suspicion uplinks =
        suspect_where([&](int a, int b) { return (a / 8 == leaf) != (b / 8 == leaf); });
    if (seed % 2 == 0) {
      CHECK(cable.name == fmt::format("leaf{} - spine{}", leaf, spine));
      CHECK(device.name == fmt::format("leaf{}", leaf));
      CHECK(uplinks.kind == Kind::uplinks);
    } else {
      CHECK(cable.routes.size() == 2);
      CHECK(device.nodes.size() == 8);
      CHECK(uplinks.kind == Kind::routes);
    }
  }
}

TEST_CASE("a pair is slow from a tenth below the best") {
  const auto slow_by = [](double factor) {
    return judged([=](int from, int) { return from == 3 ? factor : 1; }, unknown_fabric());
  };
  CHECK(slow_by(1.07).passed());
  CHECK(only_suspect(slow_by(1.12)).name == "n3");
}

TEST_CASE("several faults at once are each named") {
  const Slowdown cable = slow_cable(1, 2, 2);
  for (const Platform* platform : {&tree_of_four(), &unknown_fabric()}) {
    const Acceptance acceptance = judged(
        [&](int a, int b) { return a == 5 || b == 5 ? 4
                                   : a == 20        ? 3
                                                    : cable(a, b); }, *platform);
    CHECK(acceptance.suspects.size() == 3);
    CHECK(acceptance.stray_count == 0);
  }
}

TEST_CASE("no cable is named by routes that the pairs belie") {
  const Suspicion found = only_suspect(judged(
      [](int a, int b) { return a / 8 == 1 && b / 8 != 1 && b % 3 == 0 ? 4 : 1; }, tree_of_four()));
  CHECK(found.kind == Kind::routes);
  CHECK(found.routes.at(0).from_switch == "leaf1");
}

TEST_CASE("a slow cluster, a pair slow both ways or by much, and a hole fail with no suspect") {
  const std::vector<Slowdown> cases = {[](int, int) { return 2; },
                                       [](int a, int b) { return a + b == 1 ? 2 : 1; },
                                       [](int a, int b) { return a == 3 && b == 9 ? 0 : 1; },
                                       [](int a, int b) { return a == 3 && b == 9 ? 1.6 : 1; }};
  for (const Slowdown& slowdown : cases) {
    const Acceptance acceptance = judged(slowdown, tree_of_four());
    CHECK_FALSE(acceptance.passed());
    CHECK(acceptance.suspects.empty());
  }
  const Acceptance noisy =
      judged([](int a, int b) { return a == 3 && b == 9 ? 1.4 : 1; }, tree_of_four());
  CHECK(noisy.passed());
  CHECK(noisy.strays.size() == 1);
}

TEST_CASE("a few quick nodes set the rate, however many are slow") {
  for (const int quick : {3, 8, 10, 12}) {
    INFO(quick);
    const Acceptance acceptance =
        judged([=](int a, int b) { return a < quick && b < quick ? 1 : 1.2; }, unknown_fabric());
    CHECK(acceptance.gauges.at(0).slow == 32 * 31 - quick * (quick - 1));
    CHECK_FALSE(acceptance.gauges.at(0).is_short);
    CHECK(std::ssize(only_suspect(acceptance).nodes) == 32 - quick);
  }
}

TEST_CASE("among 1,024 nodes, a few mildly slow pairs fail if they share an uplink") {
  const Platform large = tree_of_four().with({{"nodes.count", Yaml::scalar("1024")}});
  const auto with_slow = [&](const auto& is_slow) {
    return judged([&](int a, int b) { return is_slow(a, b) ? 1.3 : 1; }, large);
  };
  CHECK_FALSE(with_slow([](int a, int b) { return a / 8 == 5 && b == 700; }).passed());
  CHECK_FALSE(with_slow([](int a, int b) { return a / 4 == 10 && b == 20 * a; }).passed());
  CHECK(with_slow([](int a, int b) { return a % 300 == 0 && b == a + 99; }).passed());
}

TEST_CASE("slow routes that no cable explains discredit the cables that Weft's routes accuse") {
  const Acceptance acceptance = judged(
      [](int a, int b) {
        return (a / 8 == 1 && (b == 2 || b == 21 || b == 31)) ||
                       (a / 8 != 1 && b % 4 == 3 && b / 8 == 1)
                   ? 4
                   : 1;
      },
      tree_of_four());
  CHECK_FALSE(acceptance.passed());
  CHECK(std::ranges::count(acceptance.suspects, Kind::cable, &Suspicion::kind) == 0);
}

TEST_CASE("a numbering's gaps are named only if they make up the count") {
  CHECK(skipped_hosts({"n08.ib", "n10.ib", "n11.ib"}, 4) == std::vector<std::string>{"n09.ib"});
  CHECK(skipped_hosts({"n08", "n10", "n11"}, 5).empty());
  CHECK(skipped_hosts({"n1", "n9"}, 9).empty());
  CHECK(skipped_hosts({"a1", "b3", "a4"}, 4).empty());
}

TEST_CASE("two hosts are found in the names that people give their logs") {
  const auto hosts = [](const char* text) {
    const HostPair pair = hosts_named_in(text, true).value_or(HostPair());
    return pair[0] + " " + pair[1];
  };
  CHECK(hosts("bw_n00_n01.log") == "n00 n01");
  CHECK(hosts("osu_bw-node-09-node-10.txt") == "node-09 node-10");
  CHECK(hosts("2026_12_gpu_a_03_to_gpu_a_14_run2.out") == "gpu_a_03 gpu_a_14");
  CHECK(hosts("cn001.ib_cn002.ib.log") == "cn001.ib cn002.ib");
  CHECK(hosts("10.0.0.1_10.0.0.12.json") == "10.0.0.1 10.0.0.12");
  CHECK(hosts("pair_3_4.log") == "3 4");
  CHECK(hosts("Testing r1n1 <-> r2n7") == "r1n1 r2n7");
  CHECK(hosts("bw_n0_n1_mlx5_0_mlx5_1.log") == "n0 n1");
  CHECK(hosts("bw_n0_mlx5_1_n1_mlx5_1.log") == "n0 n1");
  for (const char* unclear :
       {"slurm-4711.out", "gpu0_cpu0_mlx5_0_mlx5_1.log", "n0_n1_run1_run2.log",
        "ant_bee_2026-12-31.log", "ant_bee_20261231_1200.log"})
    CHECK(hosts(unclear) == " ");
}

}  // namespace
}  // namespace weft
