// What must hold on any cluster, whatever its parts.

#include <doctest/doctest.h>

#include "tests/models/physics/clusters.hpp"

namespace weft {
namespace {

using doctest::Approx;

constexpr int legs = 6;
const std::string ping_pong = R"([{repeat: 3, do: [{if: rank == 0,
    then: [send: {to: 1, size: size}, recv: {from: 1}],
    else: [recv: {from: 0}, send: {to: 0, size: size}]}]}])";
const std::string stream =
    R"([{if: rank == 0, then: [{repeat: 8, do: [isend: {to: 1, size: size}]}],
    else: [{repeat: 8, do: [irecv: {from: 0}]}]}, waitall])";
const std::string both_ways =
    "[{repeat: 8, do: [irecv: {from: 1 - rank}, isend: {to: 1 - rank, size: size}]}, waitall]";
const std::string incast = R"([{if: node > 0, then: [send: {to: rank % per_node, size: size}],
    else: [{repeat: nodes - 1, do: [irecv: {from: any}]}, waitall]}])";
const std::string alltoall = "[alltoall: {size: size}]";

/// The MB/s that a node's links and buses can carry, in one direction or in two together.
double ceiling(const Cluster& cluster, int directions) {
  const FabricParams& fabric = cluster.params().fabric;
  const BusParams& bus = cluster.params().host.bus;
  const double links = fabric.link_rate.in_bytes_per_second() * fabric.rails() * directions;
  const double buses = bus.rate.in_bytes_per_second() * bus.efficiency *
                       (bus.shared ? 1 : fabric.adapters * directions);
  return std::min(links, buses) / 1e6;
}

TEST_CASE("no rate is above a link or a bus") {
  for (const Cluster& cluster : all_clusters()) {
    CAPTURE(cluster.name);
    // OSU's mean of the pairs' times overstates pairs that fare unequally.
    const int pairs = std::min(8, cluster.platform.cores_per_node());
    for (const Bytes size : {4_KiB, 128_KiB}) {
      CAPTURE(size.count());
      CHECK(cluster.figure("osu_bw", size) <= ceiling(cluster, 1));
      CHECK(cluster.figure("osu_bibw", size) <= ceiling(cluster, 2));
      if (!cluster.reorders())
        CHECK(cluster.figure("osu_mbw_mr", size, pairs) <= ceiling(cluster, 1));
      if (cluster.platform.cores_per_node() <= 8 && size == 4_KiB) {
        const int crowd = 2 * cluster.platform.cores_per_node();
        CHECK(cluster.figure("osu_mbw_mr", size, crowd) <= ceiling(cluster, 1));
      }
      const double megabytes = 6e-6 * static_cast<double>(size.count());
      CHECK(megabytes / cluster.time(incast, size, 4, 2) <= ceiling(cluster, 1));
    }
  }
}

TEST_CASE("TCP streams that leave by one port share it evenly") {
  const Result result = simulate_text(R"(
platform: 100gbe-64
nodes: 2
per_node: 8
program:
  - if: node == 0
    then: [{repeat: 32, do: [isend: {to: rank + 8, size: 1MiB}]}, waitall]
    else: [{time: receiving, do: [{repeat: 32, do: [irecv: {from: rank - 8}]}, waitall]}]
metrics:
  fastest: {value: 8 * 32MiB / min(receiving), unit: MB/s}
  slowest: {value: 8 * 32MiB / max(receiving), unit: MB/s})");
  for (const auto& metric : result.metrics)
    CHECK(metric.value == Approx(12500.0 * 1448 / 1538).epsilon(0.02));
}

struct Upgrade {
  std::string key;
  Cluster cluster;
};

/// The cluster with each cost halved or rate doubled in turn.
std::vector<Upgrade> upgrades_of(const Cluster& cluster) {
  std::vector<Upgrade> upgrades;
  for (const Tunable& tunable : cluster.platform.tunables()) {
    if (tunable.dimension != Dimension::time && tunable.dimension != Dimension::rate) continue;
    const double value = std::clamp(
        tunable.value * (tunable.dimension == Dimension::time ? 0.5 : 2), tunable.min, tunable.max);
    upgrades.push_back(
        {tunable.key, {cluster.name, cluster.platform.with_fitted({{tunable.key, value}})}});
  }
  // Another link would bring the adapter and switch that suit it.
  TextSettings parts;
  for (const ResolvedValue& value : cluster.platform.values()) {
    if (value.key == "network.adapter" || value.key == "network.switch")
      parts.emplace_back(value.key, value.value.text());
  }
  const auto twice = [](Rate rate) {
    return std::to_string(2 * rate.in_bytes_per_second()) + "B/s";
  };
  for (const auto& setting :
       TextSettings{{"network.link", twice(cluster.params().fabric.link_rate)},
                    {"nodes.bus.rate", twice(cluster.params().host.bus.rate)},
                    {"nodes.bus.latency", "10ns"},
                    {"network.cable_delay", "1ns"},
                    {"network.switch.latency", "1ns"},
                    {"network.switch.forwarding", "cut-through"}}) {
    TextSettings settings = parts;
    settings.push_back(setting);
    upgrades.push_back({setting.first, cluster.with(settings)});
  }
  return upgrades;
}

/// A frame that comes just after an interrupt waits for the next, on a real card too.
double interrupt_slack(const Cluster& cluster) {
  const EthernetCardParams& card = cluster.params().tcp.card;
  return cluster.is_tcp() ? std::max(card.interrupt_gap, card.bulk_interrupt_gap).in_seconds() : 0;
}

TEST_CASE("a faster part never slows a run with no contention") {
  for (const Cluster& cluster : all_clusters()) {
    if (cluster.reorders()) continue;
    CAPTURE(cluster.name);
    const std::vector<Upgrade> upgrades = upgrades_of(cluster);
    const auto holds = [&](const std::string& program, Bytes size, int waits) {
      CAPTURE(size.count());
      // The windows of a stream's messages take turns in one queue, in an order that may change.
      const Bytes window = cluster.params().mpi.network.copy_window;
      const double slack = window > Bytes() && size > window ? 1.03 : 1.002;
      const double most =
          cluster.time(program, size, 2, 1) * slack + waits * interrupt_slack(cluster);
      for (const Upgrade& upgrade : upgrades) {
        CAPTURE(upgrade.key);
        CHECK(upgrade.cluster.time(program, size, 2, 1) <= most);
      }
    };
    holds(ping_pong, 8_B, 0);
    holds(ping_pong, 6000_B, legs);
    holds(ping_pong, 50_KiB, legs);
    holds(stream, 300_KiB, 8);
  }
}

void check_same(const Cluster& cluster, const TextSettings& settings, int nodes, int per_node) {
  const Cluster other = cluster.with(settings);
  CAPTURE(settings.front().first);
  CAPTURE(settings.front().second);
  for (const Bytes size : {8_B, 50_KiB}) {
    CHECK(other.time(alltoall, size, nodes, per_node) ==
          cluster.time(alltoall, size, nodes, per_node));
  }
}

TEST_CASE("routing changes nothing where there is only one way") {
  for (const Cluster& cluster : all_clusters()) {
    CAPTURE(cluster.name);
    for (const char* topology :
         {"{kind: switch}", "{kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}",
          "{kind: fat-tree, nodes_per_leaf: 2, uplinks: 1}",
          "{kind: torus, dimensions: [4, 2], nodes_per_switch: 1}"}) {
      CAPTURE(std::string(topology));
      const Cluster wired = cluster.rewired(topology);
      for (const char* routing : {"adaptive", "ecmp"})
        check_same(wired, {{"network.routing", routing}}, 4, 2);
    }
  }
}

TEST_CASE("a part that a run does not use changes nothing") {
  for (const Cluster& cluster : all_clusters()) {
    CAPTURE(cluster.name);
    const Cluster leaf = cluster.rewired("{kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}");
    check_same(leaf, {{"network.topology.uplinks", "4"}}, 4, 2);
    check_same(leaf, {{"nodes.count", "16"}}, 4, 2);
    check_same(leaf, {{"network.degraded", "[{node: 7, link: 10Mb/s}]"}}, 4, 2);
    check_same(leaf, {{"mpi.shm.eager_limit", "100"}, {"mpi.shm.send_overhead", "5us"}}, 4, 1);
    check_same(leaf, {{"mpi.self.buffered", "false"}}, 2, 2);
    if (cluster.params().mpi.on_node == OnNode::shared_memory)
      check_same(leaf, {{"nodes.bus.rate", "10MB/s"}, {"mpi.eager_limit", "100"}}, 1, 4);
    CHECK(leaf.time(stream, 50_KiB, 2, 1, 2) == leaf.time(stream, 50_KiB, 2, 1));
  }
}

TEST_CASE("between two RDMA adapters, single packets and adaptive routes take as long as trains") {
  for (const Cluster& cluster : all_clusters()) {
    if (cluster.is_tcp()) continue;
    CAPTURE(cluster.name);
    // Past switches that store packets, a short one would gain by taking another way.
    const Cluster trains = cluster.rewired("{kind: fat-tree, nodes_per_leaf: 1, uplinks: 2}")
                               .with({{"network.switch.forwarding", "cut-through"}});
    for (const Cluster& packets : {trains.with({{"network.granularity", "packet"}}),
                                   trains.with({{"network.routing", "adaptive"}})}) {
      for (const std::string& program : {ping_pong, stream, both_ways}) {
        for (const Bytes size : {4_KiB, 6000_B, 50_KiB, 300_KiB}) {
          CAPTURE(program);
          CAPTURE(size.count());
          CHECK(packets.time(program, size, 2, 1) / trains.time(program, size, 2, 1) ==
                Approx(1).scale(0).epsilon(0.035));
        }
      }
    }
  }
}

TEST_CASE("on no built-in platform is a longer message much quicker") {
  for (const Cluster& cluster : built_in_clusters()) {
    CAPTURE(cluster.name);
    double shorter = 0;
    for (Bytes size = 8_B; size <= 1_MiB; size = size * 2) {
      CAPTURE(size.count());
      const double latency = cluster.figure("osu_latency", size);
      // A library may hold on to its eager protocol a little too long.
      const bool own_limit = size == cluster.params().mpi.network.blocking_eager_limit;
      CHECK(shorter <= (own_limit ? 1.5 : 1.15) * latency);
      shorter = latency;
    }
  }
}

}  // namespace
}  // namespace weft
