#include "models/network/topology.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/network/link_figures.hpp"
#include "tests/support/fabrics.hpp"

namespace weft {
namespace {

using Counts = std::pair<int, int>;

Counts switches_and_cables(int nodes, const std::string& network) {
  const Platform platform = cluster(nodes, network);
  return {wiring_of(platform).switches(), wiring_of(platform).cables()};
}

/// The most flows on one link, over every shift of all the nodes.
int worst_shift(const Platform& platform) {
  int worst = 0;
  for (int shift = 1; shift < platform.nodes(); ++shift) {
    std::map<int, int> flows;
    for (int node = 0; node < platform.nodes(); ++node) {
      for (const int link :
           topology_of(platform).route({node}, {(node + shift) % platform.nodes()})) {
        worst = std::max(worst, ++flows[link]);
      }
    }
  }
  return worst;
}

std::string path(const Platform& platform, NodePort from, NodePort to, std::uint32_t flow = 0) {
  return wiring_of(platform).path_name(topology_of(platform).route(from, to, flow));
}

std::string as_graph(const Wiring& wiring) {
  std::string nodes;
  std::string switches;
  std::string cables;
  for (int device = 0; device < wiring.devices(); ++device) {
    (wiring.is_node(device) ? nodes : switches) += wiring.name(device) + ",";
  }
  for (int port = 0; port < wiring.ports(); ++port) {
    if (wiring.peer(port) < port) continue;
    cables += "between: [" + wiring.name(wiring.owner(port)) + "," +
              wiring.name(wiring.neighbour(port)) + "],";
  }
  return "topology: {kind: graph, nodes: [" + nodes + "], switches: [" + switches + "], cables: [" +
         cables + "]}";
}

bool refused(int nodes, const std::string& network, std::string_view words) {
  return is_refused([&] { cluster(nodes, network); }, words);
}

TEST_CASE("links have their data rates after encoding") {
  for (const auto& [link, gigabits] : std::map<std::string, double>{{"sdr-4x", 8},
                                                                    {"ddr-1x", 4},
                                                                    {"QDR-12x", 96},
                                                                    {"fdr10-4x", 40},
                                                                    {"fdr", 54.545},
                                                                    {"edr-4x", 100},
                                                                    {"hdr-2x", 100},
                                                                    {"ndr-4x", 400},
                                                                    {"25Gb/s", 25}}) {
    const Rate rate = cluster(2, "link: " + link).params().fabric.link_rate;
    CHECK(rate.in_bytes_per_second() * 8e-9 == doctest::Approx(gigabits).epsilon(1e-4));
  }
  CHECK(refused(2, "link: qrd-4x", "qdr-4x"));
  CHECK(refused(2, "link: ddr-3x", "12x"));
}

TEST_CASE("the switch follows the link, unless one is named") {
  const auto fabric = [](const std::string& network) {
    return cluster(2, network).params().fabric;
  };
  CHECK(fabric("link: ddr-4x").switch_latency == 140_ns);
  CHECK(fabric("link: edr-4x").switch_latency == 90_ns);
  CHECK(fabric("link: edr-4x, switch: quantum").switch_latency == 130_ns);
  CHECK(fabric("transport: tcp, link: 1Gb/s").forwarding == Forwarding::store_and_forward);
  CHECK_FALSE(fabric("transport: tcp, link: 1Gb/s").lossless());
  CHECK(fabric("transport: roce, link: 100Gb/s").lossless());
}

std::string railed(const std::string& shape, int adapters = 8) {
  return "adapters: " + std::to_string(adapters) + ", topology: {kind: fat-tree, rails: true, " +
         shape + "}";
}

TEST_CASE("a rail-optimised tree has a leaf for each rail of each group") {
  const std::string tree = railed("switch_ports: 64");
  CHECK(switches_and_cables(32, tree) == Counts{8 + 4, 256 + 256});
  CHECK(switches_and_cables(33, tree) == Counts{16 + 8, 264 + 512});
  CHECK(switches_and_cables(256, tree) == Counts{64 + 32, 2 * 2048});
  CHECK(switches_and_cables(512, tree) == Counts{128 + 128 + 64, 3 * 4096});
  CHECK(switches_and_cables(64, "link: ndr-2x, " + tree) == Counts{8 + 4, 256 + 256});
  CHECK(switches_and_cables(8, railed("switch_ports: 64", 1)) == Counts{1, 8});

  const Platform small = cluster(7, railed("nodes_per_leaf: 4, uplinks: 2", 2));
  CHECK(topology_of(small).copies() == 1);
  CHECK(path(small, {0, 1}, {3, 1}) == "node0 -> leaf1 -> node3");
  CHECK(path(small, {0, 0}, {3, 1}) == "node0 -> leaf0 -> spine1 -> leaf1 -> node3");
  CHECK(path(small, {0, 1}, {6, 1}) == "node0 -> leaf1 -> spine0 -> leaf3 -> node6");
  CHECK(refused(8, "rails: separate, " + tree, "keeps them apart"));
  CHECK(refused(8, "transport: tcp, link: 10Gb/s, bonding: {mode: 802.3ad}, " + tree, "bond"));
}

TEST_CASE("shifts along and between rails spread evenly, in two levels and in three") {
  const auto worst = [](int nodes, const std::string& shape) {
    const Platform platform = cluster(nodes, railed(shape, 2));
    int most = 0;
    for (int shift = 2; shift < 2 * nodes; ++shift) {
      std::map<int, int> flows;
      for (int from = 0; from < 2 * nodes; ++from) {
        const NodePort to{(from / 2 + shift / 2) % nodes, (from + shift) % 2};
        const std::vector<int> links = topology_of(platform).route({from / 2, from % 2}, to);
        REQUIRE(wiring_of(platform).peer(links.back()) == wiring_of(platform).endpoint(to));
        for (const int link : links) most = std::max(most, ++flows[link]);
      }
    }
    return most;
  };
  CHECK(worst(8, "switch_ports: 8") == 1);
  CHECK(worst(32, "switch_ports: 8") == 1);
  CHECK(worst(29, "switch_ports: 8") == 2);  // the shift wraps round a short group
  CHECK(worst(16, "nodes_per_leaf: 8, uplinks: 2") == 4);
}

TEST_CASE("a fat tree's uplinks can be faster than its nodes' links") {
  const Platform platform = cluster(
      4, "link: sdr, topology: {kind: fat-tree, nodes_per_leaf: 2, uplinks: 1, switch_link: qdr}");
  std::vector<double> rates;
  for (const int link : topology_of(platform).route({0}, {3})) {
    rates.push_back(wiring_of(platform)
                        .rate(link)
                        .value_or(platform.params().fabric.link_rate)
                        .in_bytes_per_second());
  }
  CHECK(rates == std::vector{1e9, 4e9, 4e9, 1e9});
}

TEST_CASE("a split port serves two nodes by one cable, and uplinks stay whole") {
  const std::string tree = "topology: {kind: fat-tree, switch_ports: 64}";
  CHECK(switches_and_cables(128, "link: NDR200, " + tree) == Counts(1, 64));
  CHECK(switches_and_cables(129, "link: NDR200, " + tree) == Counts(3 + 2, 65 + 3 * 32));
  CHECK(switches_and_cables(4096, "link: ndr-2x, " + tree) == Counts(64 + 32, 2048 + 2048));
  CHECK(switches_and_cables(128, "link: ndr-4x, " + tree) == Counts(4 + 2, 128 + 128));
  CHECK(switches_and_cables(5, "link: xdr400") == Counts(1, 3));
  CHECK(switches_and_cables(3, "link: hdr100, adapters: 2, rails: separate") == Counts(2, 4));
  CHECK(switches_and_cables(5, "link: hdr100, topology: {kind: switch, split: 1}") == Counts(1, 5));
  CHECK(switches_and_cables(5, "link: edr-2x") == Counts(1, 5));
  CHECK(switches_and_cables(2, "link: hdr100, topology: {kind: direct}") == Counts(0, 1));
  CHECK(refused(81, "link: hdr100, topology: {kind: switch, switch_ports: 40}", "2 to a port"));

  const Platform platform =
      cluster(32, "link: ndr-2x, topology: {kind: fat-tree, switch_ports: 8}");
  std::vector<double> rates;
  for (const int link : topology_of(platform).route({0}, {31}))
    rates.push_back(link_rate(platform.params().fabric, link).in_bytes_per_second());
  CHECK(rates == std::vector{25e9, 50e9, 50e9, 25e9});
  CHECK(worst_shift(platform) == 2);  // which fill a whole port
}

TEST_CASE("a tree that can be built only without splitter cables has none, and says so") {
  const Platform platform =
      cluster(8, "link: hdr100, topology: {kind: fat-tree, nodes_per_leaf: 4, spines: 4}");
  CHECK(wiring_of(platform).cables() == 8 + 8);
  CHECK(platform.notices().at(0).find("split: 1") != std::string::npos);
}

TEST_CASE("a link far faster than its adapter draws a notice") {
  const auto blames_adapter = [](const std::string& network) {
    const Platform platform = cluster(2, network);
    return std::ranges::any_of(platform.notices(), [](const std::string& notice) {
      return notice.ends_with("see network.adapter");
    });
  };
  CHECK(blames_adapter("link: hdr, adapter: connectx5"));
  CHECK_FALSE(blames_adapter("link: edr, adapter: connectx5"));
}

TEST_CASE("topologies have the switches and cables worked out by hand") {
  CHECK(switches_and_cables(2, "topology: {kind: direct}") == Counts(0, 1));
  CHECK(switches_and_cables(24, "topology: {kind: switch, switch_ports: 24}") == Counts(1, 24));
  CHECK(switches_and_cables(32, "topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 8}") ==
        Counts(2 + 8, 32 + 16));
  CHECK(switches_and_cables(64,
                            "topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 2, "
                            "leaves_per_pod: 4, pod_uplinks: 3}") ==
        Counts(16 + 4 * 2 + 2 * 3, 64 + 16 * 2 + 8 * 3));
  CHECK(switches_and_cables(24, "topology: {kind: torus, dimensions: [4, 3, 2]}") ==
        Counts(24, 24 + 24 + 24 + 12));
  CHECK(switches_and_cables(27, "topology: {kind: torus}") == Counts(27, 27 + 3 * 27));
  CHECK(switches_and_cables(72, "topology: {kind: dragonfly}") == Counts(36, 72 + 9 * 6 + 36));
}

TEST_CASE("a fat tree takes the fewest switches, and another level one node past what fits") {
  const std::string tree = "topology: {kind: fat-tree, switch_ports: 36}";
  CHECK(switches_and_cables(36, tree) == Counts(1, 36));
  CHECK(switches_and_cables(37, tree) == Counts(3 + 2, 37 + 54));
  CHECK(switches_and_cables(648, tree) == Counts(36 + 18, 2 * 648));
  CHECK(switches_and_cables(649, tree) == Counts(37 + 3 * 18 + 18 * 2, 649 + 37 * 18 + 54 * 18));
  CHECK(switches_and_cables(11664, tree) == Counts(648 + 648 + 324, 3 * 11664));
  CHECK(switches_and_cables(512, "topology: {kind: fat-tree, switch_ports: 36, spines: 18}") ==
        Counts(29 + 18, 512 + 29 * 18));
}

TEST_CASE("rails share a single switch, and have a copy each of anything larger") {
  const std::string tree = "adapters: 2, topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}";
  CHECK(switches_and_cables(8, "adapters: 2") == Counts(1, 16));
  CHECK(switches_and_cables(8, "adapters: 2, rails: separate") == Counts(2, 16));
  CHECK(switches_and_cables(8, tree) == Counts(8, 24));
  CHECK(switches_and_cables(8, tree + ", rails: shared") == Counts(4, 20));
  CHECK(path(cluster(8, tree), {0, 1}, {5, 1}) ==
        "node0 -> rail1-leaf0 -> rail1-spine1 -> rail1-leaf1 -> node5");

  const std::string bond = "transport: tcp, link: 1Gb/s, adapters: 3, bonding: {mode: ";
  CHECK(switches_and_cables(4, bond + "balance-rr}") == Counts(3, 12));
  CHECK(switches_and_cables(4, bond + "802.3ad}") == Counts(1, 12));
}

TEST_CASE("no shift collides on a full fat tree, by arithmetic or by ftree's tables") {
  CHECK(worst_shift(cluster(32, "topology: {kind: fat-tree, switch_ports: 8}")) == 1);
  CHECK(worst_shift(cluster(16, "topology: {kind: fat-tree, switch_ports: 8}")) == 1);
  CHECK(worst_shift(cluster(54, "topology: {kind: fat-tree, switch_ports: 6}")) == 1);
  CHECK(worst_shift(cluster(32, "topology: {kind: fat-tree, nodes_per_leaf: 8, uplinks: 2}")) == 4);
  for (const int nodes : {18, 54}) {
    const Platform tree = cluster(nodes, "topology: {kind: fat-tree, switch_ports: 6}");
    CHECK(worst_shift(cluster(nodes, "routing: ftree, " + as_graph(wiring_of(tree)))) == 1);
  }
}

TEST_CASE("minhop deals destinations round the shortest paths, and ECMP deals flows") {
  const std::string tree = ", topology: {kind: fat-tree, nodes_per_leaf: 4}";
  const Platform minhop = cluster(8, "routing: minhop" + tree);
  const Platform ecmp = cluster(8, "transport: roce, link: 100Gb/s" + tree);
  std::set<int> by_destination;
  std::set<std::string> by_flow;
  std::set<std::string> whatever_the_flow;
  for (int to = 4; to < 8; ++to) by_destination.insert(topology_of(minhop).route({0}, {to})[1]);
  for (std::uint32_t flow = 0; flow < 40; ++flow) {
    by_flow.insert(path(ecmp, {0}, {4}, flow));
    whatever_the_flow.insert(path(minhop, {0}, {4}, flow));
  }
  CHECK(by_destination.size() == 4);
  CHECK(by_flow.size() == 4);
  CHECK(whatever_the_flow.size() == 1);
}

TEST_CASE("a torus is crossed a dimension at a time, the shorter way round") {
  CHECK(path(cluster(25, "topology: {kind: torus, dimensions: [5, 5]}"), {0}, {14}) ==
        "node0 -> switch0 -> switch4 -> switch9 -> switch14 -> node14");
}

TEST_CASE("a degraded cable is slow both ways, and a failed one is routed round") {
  const Platform platform = cluster(
      4,
      "topology: {kind: fat-tree, nodes_per_leaf: 2}, failed: [{between: [leaf1, spine0]}], "
      "degraded: [{node: 3, link: ddr-1x}]");
  const Wiring& wiring = wiring_of(platform);
  CHECK(wiring.rate(3) == Rate::bits_per_second(4e9));
  CHECK(wiring.rate(wiring.peer(3)) == Rate::bits_per_second(4e9));
  CHECK_FALSE(wiring.rate(2));
  CHECK(path(platform, {0}, {2}) == "node0 -> leaf0 -> spine1 -> leaf1 -> node2");
  CHECK(path(platform, {2}, {0}) == "node2 -> leaf1 -> spine1 -> leaf0 -> node0");
}

TEST_CASE("a credit loop is reported, with its switches") {
  const std::string ring = "topology: {kind: torus, dimensions: [5]}, routing: ";
  CHECK(mentions(cluster(5, ring + "minhop").notices(), "credit loop, switch"));
  CHECK_FALSE(mentions(cluster(5, ring + "updn").notices(), "credit loop"));
}

TEST_CASE("a disconnected fabric is refused, with the nodes named") {
  CHECK(refused(5,
                "topology: {kind: fat-tree, nodes_per_leaf: 3, uplinks: 1}, failed: [{between: "
                "[leaf1, spine0]}]",
                "node3, node4 cannot reach"));
  CHECK(refused(3,
                "topology: {kind: graph, nodes: [a, b, c], switches: [s], cables: [between: [a, "
                "s], between: [c, s]]}",
                "b cannot reach"));
  // A node does not forward between its ports.
  CHECK(refused(
      3, "topology: {kind: graph, nodes: [a, b, c], cables: [between: [a, b], between: [b, c]]}",
      "c cannot reach"));
}

TEST_CASE("shapes that cannot be built are refused, with the fix") {
  CHECK(refused(25, "topology: {kind: switch, switch_ports: 24}", "fat-tree"));
  CHECK(refused(3, "topology: {kind: direct}", "nodes.count"));
  CHECK(refused(8, "topology: {kind: fattree}", "fat-tree"));
  CHECK(refused(8, "topology: {kind: fat-tree}", "nodes_per_leaf"));
  CHECK(refused(8, "topology: {kind: fat-tree, nodes_per_leaf: 4, uplink: 2}", "uplinks"));
  CHECK(refused(64, "topology: {kind: fat-tree, nodes_per_leaf: 20, uplinks: 17, switch_ports: 36}",
                "does not fit"));
  CHECK(refused(17, "topology: {kind: torus, dimensions: [4, 4]}", "holds 16"));
  CHECK(refused(8, "topology: {kind: torus, dimensions: [9999, 9999, 9999]}", "limit"));
  CHECK(refused(
      73,
      "topology: {kind: dragonfly, nodes_per_switch: 2, switches_per_group: 4, global_links: 2}",
      "at most 72"));
  CHECK(refused(8, "degraded: [{node: 8, link: ddr-1x}]", "0 to 7"));
  CHECK(refused(8, "failed: [{between: [node0, node1]}]", "no cable joins"));
  CHECK(refused(
      2, "topology: {kind: graph, nodes: [a, b], switches: [leaf], cables: [between: [a, laef]]}",
      "leaf"));
  CHECK(refused(100000, "topology: {kind: fat-tree, switch_ports: 36}, routing: minhop", "limit"));
}

}  // namespace
}  // namespace weft
