// A port with a dead cable looks like an empty one, so dead cables are found by counting live ones.

#include "analysis/accept/listed_faults.hpp"

#include <fmt/core.h>

#include <set>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "validation/pairs/host_names.hpp"

namespace weft {
namespace {

struct SwitchCables {
  int to_nodes = 0;
  int uplinks = 0;

  [[nodiscard]] bool is_thinner_than(const SwitchCables& other) const {
    return uplinks < other.uplinks && uplinks * other.to_nodes < other.uplinks * to_nodes;
  }
};

/// Of the switch of the platform's first node.
SwitchCables ordered_leaf(const Wiring& wiring) {
  SwitchCables leaf;
  const int device = wiring.neighbour(0);
  if (device < wiring.nodes()) return leaf;
  for (int port = wiring.first_port(device); port < wiring.end_port(device); ++port) {
    if (wiring.neighbour(port) != Wiring::unplugged)
      ++(wiring.is_node(wiring.neighbour(port)) ? leaf.to_nodes : leaf.uplinks);
  }
  return leaf;
}

void count_uplinks(const std::vector<FabricCable>& cables, const Wiring& ordered,
                   Acceptance& acceptance) {
  std::map<std::string, SwitchCables> leaves;
  for (const FabricCable& cable : cables) {
    if (cable.to.is_node) continue;
    ++(cable.from.is_node ? leaves[cable.to.device].to_nodes : leaves[cable.to.device].uplinks);
    if (!cable.from.is_node) ++leaves[cable.from.device].uplinks;
  }
  std::erase_if(leaves, [](const auto& one) { return one.second.to_nodes == 0; });
  if (leaves.size() < 2) return;
  std::map<int, int> with_uplinks;
  for (const auto& [name, leaf] : leaves) ++with_uplinks[leaf.uplinks];
  SwitchCables usual;
  int most = 0;
  for (const auto& [uplinks, count] : with_uplinks) {
    if (count >= most) usual.uplinks = uplinks;
    most = std::max(most, count);
  }
  for (const auto& [name, leaf] : leaves) {
    if (leaf.uplinks == usual.uplinks) usual.to_nodes = std::max(usual.to_nodes, leaf.to_nodes);
  }
  for (const auto& [name, leaf] : leaves) {
    if (!leaf.is_thinner_than(usual)) continue;
    acceptance.suspects.push_back({.kind = Suspicion::Kind::listed_uplinks,
                                   .name = name,
                                   .detail = fmt::format("has {} up, where the usual number is {}",
                                                         leaf.uplinks, usual.uplinks)});
  }
  if (const SwitchCables wanted = ordered_leaf(ordered); usual.is_thinner_than(wanted)) {
    acceptance.fabric_faults.push_back(
        fmt::format("Uplinks are down, or the platform is wrong: switches have {} for {} nodes, "
                    "and the platform's {} for {}.",
                    usual.uplinks, usual.to_nodes, wanted.uplinks, wanted.to_nodes));
  }
}

void count_nodes(const Delivery& delivery, const Platform& platform, Acceptance& acceptance) {
  std::map<std::string, int> cables;  // by host
  for (const FabricCable& cable : delivery.cables) {
    for (const CableEnd* end : {&cable.from, &cable.to}) {
      if (end->is_node) ++cables[end->device];
    }
  }
  const int rails = platform.params().fabric.rails();
  const bool most_have_all =
      2 * std::ranges::count_if(cables, [&](const auto& host) { return host.second >= rails; }) >=
      std::ssize(cables);
  std::vector<std::string> hosts;
  std::set<std::string> known;
  for (const auto& [host, count] : cables) {
    hosts.push_back(host);
    known.insert(short_host(host));
    if (count >= rails || !most_have_all) continue;
    acceptance.suspects.push_back(
        {.kind = Suspicion::Kind::listed_node,
         .name = host,
         .detail = fmt::format("has {} of its {} cables up", count, rails)});
  }
  if (!most_have_all) {
    acceptance.fabric_faults.push_back(
        fmt::format("Most nodes have fewer than the platform's {} cables up: a rail is down or is "
                    "not in this description, or the platform is wrong.",
                    rails));
  }
  // A description of a small part of the cluster is taken to be meant so.
  const int nodes = platform.nodes();
  if (std::ssize(hosts) >= nodes || 2 * std::ssize(hosts) <= nodes) return;
  std::vector<std::string> absent;
  for (const std::string& name : delivery.names()) {
    if (!known.contains(short_host(name))) absent.push_back(name);
  }
  if (absent.empty() || absent.size() == delivery.names().size())
    absent = skipped_hosts(hosts, nodes);
  acceptance.fabric_faults.push_back(
      fmt::format("The fabric lists only {} of the platform's {} nodes{}: the rest are off, or "
                  "their cables are dead.",
                  hosts.size(), nodes, absent.empty() ? "" : " (not " + some_of(absent) + ")"));
}

}  // namespace

std::vector<FabricCable> add_listed_faults(const Delivery& delivery, const Platform& platform,
                                           Acceptance& acceptance) {
  acceptance.cables_listed = delivery.cables.size();
  if (delivery.cables.empty()) return {};
  std::vector<FabricCable> named;
  for (const CableBelowRate& slow : slow_cables(delivery.cables, platform)) {
    if (slow.basis == CableBelowRate::Basis::platform) {
      acceptance.fabric_faults = {
          fmt::format("Cables are slow all alike, or the platform is wrong: {} {}.",
                      slow.cable.name(), slow.evidence)};
      continue;
    }
    acceptance.suspects.push_back({.kind = Suspicion::Kind::listed_cable,
                                   .name = slow.cable.name(),
                                   .detail = slow.evidence});
    named.push_back(slow.cable);
  }
  for (const std::string& ports : delivery.idle_ports)
    acceptance.fabric_faults.push_back("The fabric has " + ports + "; check the subnet manager.");
  count_uplinks(delivery.cables, platform.params().fabric.topology->wiring(), acceptance);
  count_nodes(delivery, platform, acceptance);
  return named;
}

}  // namespace weft
