#include "analysis/study/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/platform_values.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/layouts.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

const Wiring& wiring_of(const Platform& platform) {
  return platform.params().fabric.topology->wiring();
}

/// Absent for another kind of topology.
Yaml fat_tree_of(const Platform& platform) {
  const Yaml topology = value_in(platform, "network.topology");
  return same_word(topology.require("kind").text(), "fat-tree") ? topology : Yaml();
}

int tree_figure(const Yaml& tree, std::string_view key) {
  const Yaml value = tree.find(key);
  return value ? static_cast<int>(parse_integer(value.text(), value.where())) : 0;
}

/// The links of the switch that the first node is on.
struct LeafLinks {
  int down = 0;
  int up = 0;
  int first_up = Wiring::unplugged;  // the port
};

LeafLinks first_leaf(const Wiring& wiring) {
  LeafLinks links;
  const int leaf = wiring.neighbour(0);
  if (leaf < wiring.nodes()) return links;
  for (int port = wiring.first_port(leaf); port < wiring.end_port(leaf); ++port) {
    const int other = wiring.neighbour(port);
    if (other == Wiring::unplugged) continue;
    if (wiring.is_node(other)) {
      ++links.down;
    } else if (links.up++ == 0) {
      links.first_up = port;
    }
  }
  return links;
}

/// The ports of a node that plug into one leaf.
int ports_on_a_leaf(const Platform& platform) {
  const Wiring& wiring = wiring_of(platform);
  int ports = 0;
  for (int port = 0; port < wiring.end_port(0); ++port) {
    ports += static_cast<int>(wiring.neighbour(port) == wiring.neighbour(0));
  }
  return ports;
}

/// The nodes and the uplinks of a full leaf.
using LeafShape = std::pair<int, int>;

/// How many of the nodes' links it takes to fill an uplink.
double uplink_width(const Platform& platform) {
  const Yaml link = fat_tree_of(platform).find("switch_link");
  if (!link) return wiring_of(platform).split();
  return read_link(link).in_bytes_per_second() /
         platform.params().fabric.link_rate.in_bytes_per_second();
}

LeafShape leaf_as_written(const Platform& platform) {
  const Yaml tree = fat_tree_of(platform);
  const NodeSet set{.ports = ports_on_a_leaf(platform), .split = wiring_of(platform).split()};
  const int ports = tree_figure(tree, "switch_ports");
  const int up = tree_figure(tree, "uplinks");
  int nodes = tree_figure(tree, "nodes_per_leaf");
  if (nodes == 0) nodes = (up != 0 ? ports - up : ports / 2) * set.split / set.ports;
  const int down = set.ports_for(nodes);
  return {nodes, up != 0 ? up : ports != 0 ? std::min(down, ports - down) : down};
}

/// With switches of a known size, the ports that are spared go to more nodes.
LeafShape leaf_at_ratio(const Platform& platform, int ratio) {
  const Yaml tree = fat_tree_of(platform);
  const NodeSet set{.ports = ports_on_a_leaf(platform), .split = wiring_of(platform).split()};
  const double links_to_an_uplink = ratio * uplink_width(platform);
  const auto uplinks = [&](int nodes) {
    return static_cast<int>(std::ceil(nodes * set.ports / links_to_an_uplink));
  };
  const int ports = tree_figure(tree, "switch_ports");
  int nodes = ports != 0 ? ports * set.split : tree_figure(tree, "nodes_per_leaf");
  while (ports != 0 && set.ports_for(nodes) + uplinks(nodes) > ports) --nodes;
  return {nodes, uplinks(nodes)};
}

}  // namespace

std::string Design::name() const {
  if (oversubscription == 0) return candidate->name;
  return fmt::format("{} at {}:1", candidate->name, oversubscription);
}

Platform Design::platform(int nodes) const {
  std::vector<Setting> settings = candidate->changes;
  const Setting count{"nodes.count", Yaml::scalar(std::to_string(nodes), candidate->where)};
  if (!topology) {
    settings.push_back(count);
    return candidate->base.with(settings);
  }
  // Going by way of another kind drops the spines and pods that were written for the old tree.
  std::erase_if(settings, [](const Setting& setting) {
    return lowercase(setting.key).starts_with("network.topology");
  });
  settings.push_back(count);
  settings.push_back({"network.topology", Yaml::map({{"kind", Yaml::scalar("switch")}})});
  return candidate->base.with(settings).with({{"network.topology", topology}});
}

std::optional<int> Design::nodes_for(double money, int most) const {
  const auto can_buy = [&](int nodes) {
    try {
      return candidate->cost_of(bill_of(platform(nodes))).value_or(0) <= money;
    } catch (const InputError&) {
      return false;
    }
  };
  // The candidate's own sizes come first, as one with a named cable cannot be made small.
  std::vector<int> starts = candidate->sizes;
  starts.push_back(2);
  const auto start = std::ranges::find_if(
      starts, [&](int nodes) { return nodes >= 2 && nodes <= most && can_buy(nodes); });
  if (start == starts.end()) return std::nullopt;
  int low = *start;
  int high = most + 1;
  while (high - low > 1) {
    const int middle = std::min(2 * low, low + (high - low) / 2);
    (can_buy(middle) ? low : high) = middle;
  }
  return low;
}

std::vector<Design> designs_of(const Candidate& candidate, const std::vector<int>& ratios) {
  std::vector<Design> designs{{&candidate}};
  const Platform own =
      designs.front().platform(candidate.sizes.empty() ? 2 : candidate.sizes.front());
  const Yaml tree = fat_tree_of(own);
  if (!tree) return designs;
  std::vector<LeafShape> leaves{leaf_as_written(own)};
  for (const int ratio : ratios) {
    const LeafShape leaf = leaf_at_ratio(own, ratio);
    if (leaf.first == 0 || std::ranges::count(leaves, leaf) > 0) continue;
    leaves.push_back(leaf);
    std::vector<Yaml::Entry> entries = {
        {"kind", tree.require("kind")},
        {"nodes_per_leaf", Yaml::scalar(std::to_string(leaf.first), candidate.where)},
        {"uplinks", Yaml::scalar(std::to_string(leaf.second), candidate.where)}};
    for (const char* kept : {"switch_ports", "leaves_per_pod", "switch_link", "split", "rails"}) {
      if (tree.find(kept)) entries.push_back({kept, tree.find(kept)});
    }
    designs.push_back({&candidate, ratio, Yaml::map(std::move(entries), candidate.where)});
  }
  return designs;
}

std::optional<int> nodes_per_leaf(const Platform& platform) {
  if (!oversubscription_of(platform)) return std::nullopt;
  return first_leaf(wiring_of(platform)).down / ports_on_a_leaf(platform);
}

std::optional<double> oversubscription_of(const Platform& platform) {
  const LeafLinks links = first_leaf(wiring_of(platform));
  if (links.up == 0 || !fat_tree_of(platform)) return std::nullopt;
  return links.down / (links.up * uplink_width(platform));
}

std::vector<SlowCable> slow_cables(const Platform& platform) {
  const Wiring& wiring = wiring_of(platform);
  const Yaml already = value_in(platform, "network.degraded");
  const auto slowed = [&](int port, const Yaml::Entry& cable) {
    constexpr double slowest_link = 1e6;  // bits a second, that a platform may have
    const Rate rate = wiring.rate(port).value_or(platform.params().fabric.link_rate);
    const double bits = std::max(slowest_link, 8 * rate.in_bytes_per_second() / 4);
    std::vector<Yaml> cables = already.is_list() ? already.items() : std::vector<Yaml>();
    cables.push_back(Yaml::map({cable, {"link", Yaml::scalar(fmt::format("{:.0f}b/s", bits))}}));
    return platform.with({{"network.degraded", Yaml::list(std::move(cables))}});
  };
  std::vector<SlowCable> cases;
  // The first node is in every job, however few nodes that takes.
  if (wiring.nodes() > 1)
    cases.push_back({CableKind::of_node, slowed(0, {"node", Yaml::scalar("0")})});
  if (const int port = first_leaf(wiring).first_up; port != Wiring::unplugged) {
    const Yaml ends = Yaml::list({Yaml::scalar(wiring.name(wiring.owner(port))),
                                  Yaml::scalar(wiring.name(wiring.neighbour(port)))});
    cases.push_back({CableKind::between_switches, slowed(port, {"between", ends})});
  }
  return cases;
}

}  // namespace weft
