#include "tests/models/physics/clusters.hpp"

#include <doctest/doctest.h>

#include "input/documents.hpp"
#include "scenarios/benchmark.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr int random_clusters = 16;

Cluster random_cluster(int seed) {
  Random random(static_cast<std::uint64_t>(seed));
  const auto pick = [&](std::initializer_list<const char*> words) {
    return std::string(words.begin()[random.below(words.size())]);
  };
  const std::string transport = pick({"infiniband", "infiniband", "roce", "tcp", "tcp"});
  std::string network = "transport: " + transport;
  const auto add = [&](const char* key, std::initializer_list<const char*> words) {
    network += std::string(", ") + key + ": " + pick(words);
  };
  std::string library;
  if (transport == "tcp") {
    add("link", {"100Mb/s", "1Gb/s", "10Gb/s", "25Gb/s", "100Gb/s", "400Gb/s"});
    add("tcp.mtu", {"1500", "1500", "9000"});
    add("bonding.mode", {"none", "none", "balance-rr", "802.3ad"});
    library =
        pick({"lam-7", "mpich-1.2", "mpich-3", "openmpi-1.6", "openmpi-4.1", "openmpi-4.1-ucx"});
  } else {
    transport == "roce" ? add("link", {"10Gb/s", "25Gb/s", "100Gb/s", "400Gb/s"})
                        : add("link", {"sdr-1x", "sdr-4x", "ddr-4x", "qdr-4x", "fdr-4x", "edr-4x",
                                       "hdr-2x", "ndr-4x"});
    library = pick({"mvapich-0.9.7", "mvapich2-1.8", "mvapich2-2.3", "mpich-3", "openmpi-1.6",
                    "openmpi-4.1", "openmpi-4.1-ucx"});
  }
  add("adapters", {"1", "1", "2"});
  add("ports", {"1", "1", "2"});
  add("routing", {"auto", "auto", "ecmp", "adaptive"});
  add("topology",
      {"{kind: switch}", "{kind: fat-tree, nodes_per_leaf: 1, uplinks: 2}",
       "{kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}",
       "{kind: torus, dimensions: [4, 2], nodes_per_switch: 1}",
       "{kind: dragonfly, nodes_per_switch: 1, switches_per_group: 2, global_links: 2}"});
  const std::string bus = pick({"pci-64-66", "pcix-133", "pcie1-x8", "pcie2-x8", "pcie3-x8",
                                "pcie3-x16", "pcie4-x16", "pcie5-x16"});
  const std::string text = "{nodes: {count: 8, sockets: 2, cores_per_socket: 8, bus: " + bus +
                           "}, network: {" + network + "}, mpi: {library: " + library + "}}";
  return {text, Platform::load(Yaml::parse(text, "random.yaml"))};
}

}  // namespace

Cluster Cluster::with(const TextSettings& settings) const {
  return {name, platform.with(as_overrides(settings))};
}

Cluster Cluster::rewired(const std::string& topology) const {
  // A topology of the same kind would be merged with the old one.
  return with({{"nodes.count", "8"},
               {"network.routing", "auto"},
               {"network.topology", "{kind: dragonfly}"}})
      .with({{"network.topology", topology}});
}

double Cluster::time(const std::string& program, Bytes size, int nodes, int per_node,
                     std::uint64_t seed) const {
  const Scenario scenario =
      scenario_from("platform: ddr-8x8\nnodes: " + std::to_string(nodes) +
                    "\nper_node: " + std::to_string(per_node) +
                    "\nparams: {size: " + std::to_string(size.count()) + "}\nprogram: " + program);
  const JobReport report =
      simulate(platform, scenario, scenario.points({}).front(), {.seed = seed}).report;
  REQUIRE_FALSE(report.hung);
  return report.time.in_seconds();
}

double Cluster::figure(const std::string& benchmark, Bytes size, int per_node) const {
  return Benchmark::load(benchmark, {})
      .predict(platform, {.nodes = 2, .per_node = per_node, .ranks = 2 * per_node}, size, {});
}

std::vector<Cluster> built_in_clusters() {
  std::vector<Cluster> clusters;
  for (const Builtin& builtin : builtins()) {
    const std::string name(builtin.name);
    if (builtin.kind == "platform") clusters.push_back({name, Platform::load(Yaml::scalar(name))});
  }
  return clusters;
}

const std::vector<Cluster>& all_clusters() {
  static const std::vector<Cluster> all = [] {
    std::vector<Cluster> clusters = built_in_clusters();
    for (int seed = 0; seed < random_clusters; ++seed) clusters.push_back(random_cluster(seed));
    clusters.push_back({"efa at 400Gb/s", Platform::load(Yaml::scalar("efa-placement-group"))
                                              .with(as_overrides({{"network.link", "400Gb/s"},
                                                                  {"nodes.bus", "pcie5-x16"}}))});
    return clusters;
  }();
  return all;
}

TEST_CASE("the clusters under test cover every transport") {
  for (const TransportModel& model : transport_models()) {
    const Transport transport = Transport::named(model.name);
    CHECK(std::ranges::count(all_clusters(), transport, [](const Cluster& cluster) {
            return cluster.params().transport;
          }) >= 2);
  }
}

}  // namespace weft
