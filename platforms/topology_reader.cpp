#include "platforms/topology_reader.hpp"

#include <fmt/core.h>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "models/network/layouts.hpp"
#include "models/network/routing.hpp"
#include "platforms/graph_reader.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

enum class Kind : std::uint8_t { direct, single_switch, fat_tree, torus, dragonfly, graph };

constexpr int largest_figure = 16384;  // in a shape
constexpr std::size_t most_dimensions = 16;
constexpr int widest_split = 8;

void set_uplinks(Wiring& wiring, Rate rate) {
  for (int port = wiring.endpoints(); port < wiring.ports(); ++port) {
    if (wiring.peer(port) > port) wiring.set_rate(port, rate);
  }
}

class TopologyReader {
 public:
  TopologyReader(const ClusterParams& params, Provenance& provenance)
      : params_(params),
        fabric_(params.fabric),
        provenance_(provenance),
        topology_(provenance.written("network.topology")),
        failed_(provenance.written("network.failed")),
        kind_(static_cast<Kind>(topology_.require("kind").choice(
            {"direct", "switch", "fat-tree", "torus", "dragonfly", "graph"}))) {}

  std::shared_ptr<const Topology> read() {
    Layout layout = cabled();
    if (kind_ == Kind::graph || has_failures()) check_connected(layout.wiring);
    const Routing engine = table_engine();
    if (engine != Routing::automatic) {
      layout.router = located([&] { return table_router(layout.wiring, engine); });
      layout.copies = 1;
    }
    auto topology = std::make_shared<const Topology>(std::move(layout), multipath());
    if (engine == Routing::minhop && fabric_.lossless()) report_credit_loop(*topology);
    report_idle_keys();
    return topology;
  }

 private:
  /// A link of half a port's lanes implies splitter cables, unless the rest of the description fits
  /// only a fabric without them.
  [[nodiscard]] Layout cabled() const {
    if (kind_ == Kind::graph || kind_ == Kind::direct) return cabled(1);
    if (const Yaml split = topology_.find("split")) return cabled(read_count(split, widest_split));
    const Yaml uplink = topology_.find("switch_link");
    const int usual = links_on_a_port(provenance_.written("network.link").text());
    if (usual == 1 || (uplink && read_link(uplink) <= fabric_.link_rate)) return cabled(1);
    try {
      return cabled(usual);
    } catch (const InputError& error) {
      try {
        Layout unsplit = cabled(1);
        provenance_.notice(fmt::format(
            "each link is taken to have a port of its own, as with 'split: 1' in network.topology, "
            "since with split ports: {}",
            error.what()));
        return unsplit;
      } catch (const InputError&) {
        throw error;
      }
    }
  }

  [[nodiscard]] Layout cabled(int split) const {
    Layout layout = kind_ == Kind::graph ? graph() : generated(split);
    if (split > 1) layout.wiring.split_ports(split);
    if (const Yaml uplink = topology_.find("switch_link"); uplink || split > 1)
      set_uplinks(layout.wiring, uplink ? read_link(uplink) : fabric_.link_rate.scaled(split));
    read_damage(provenance_.written("network.degraded"), failed_, layout.wiring);
    return layout;
  }

  void report_idle_keys() const {
    const auto idle = [&](bool is_idle, std::string_view key, std::string_view why) {
      if (is_idle && provenance_.is_set(key))
        provenance_.notice(fmt::format("{} has no effect {}", key, why));
    };
    const bool one_path = kind_ == Kind::direct || kind_ == Kind::single_switch;
    idle(one_path && fabric_.routing != Routing::automatic, "network.routing",
         "where there is only one path");
    idle(fabric_.rail_layout != RailLayout::automatic &&
             (fabric_.rails() == 1 || is_bonded() || kind_ == Kind::graph),
         "network.rails", "with one port, a bond or a graph");
    idle(kind_ == Kind::direct, "network.switch.latency", "without a switch");
    for (const char* key : {"hash", "switch_hash", "switches"}) {
      idle(!is_bonded() && !provenance_.is_set("network.bonding.mode"),
           fmt::format("network.bonding.{}", key), "without network.bonding.mode");
    }
  }

  /// Calls `make`, whose refusals do not know where the platform was written.
  template <class Make>
  auto located(Make make) const -> decltype(make()) {
    try {
      return make();
    } catch (const InputError& error) {
      provenance_.refuse({"network.topology", "nodes.count", "network.adapters", "network.ports"},
                         error.what());
      throw;  // not reached: compilers do not trust a virtual [[noreturn]]
    }
  }

  [[nodiscard]] int figure(std::string_view key) const {
    return read_count(topology_.find(key), largest_figure);
  }
  [[nodiscard]] bool has_failures() const { return failed_ && !failed_.items().empty(); }

  [[nodiscard]] bool rail_optimised() const {
    const Yaml rails = topology_.find("rails");
    if (kind_ != Kind::fat_tree || !rails || !parse_flag(rails.text(), rails.where())) return false;
    if (is_bonded()) {
      provenance_.refuse({"network.bonding.mode", "network.topology"},
                         "'rails: true' gives each port a leaf of its own, and a bond makes one "
                         "link of them all; drop the bond, or set network.topology.rails to false");
    }
    if (fabric_.rail_layout == RailLayout::separate) {
      provenance_.refuse({"network.rails", "network.topology"},
                         "'rails: true' joins all rails by its spines, and 'network.rails: "
                         "separate' keeps them apart; drop one of the two");
    }
    return true;
  }

  [[nodiscard]] bool separate_rails() const {
    if (rail_optimised()) return false;
    if (is_bonded()) return params_.tcp.bonding.separate_switches();
    if (fabric_.rail_layout != RailLayout::automatic)
      return fabric_.rail_layout == RailLayout::separate;
    return kind_ != Kind::single_switch;
  }

  [[nodiscard]] Layout graph() const {
    topology_.allow_only({"kind", "nodes", "switches", "cables"});
    return {read_graph(topology_, params_.host.count)};
  }

  [[nodiscard]] Layout generated(int split) const {
    const int copies = separate_rails() ? fabric_.rails() : 1;
    Layout layout = one_network({params_.host.count, fabric_.rails() / copies, split});
    if (copies > 1) layout.wiring = located([&] { return layout.wiring.replicated(copies); });
    layout.copies = copies;
    return layout;
  }

  [[nodiscard]] Layout one_network(NodeSet nodes) const {
    if (kind_ == Kind::direct) {
      topology_.allow_only({"kind"});
      return located([&] { return direct_cables(nodes); });
    }
    if (kind_ == Kind::single_switch) {
      topology_.allow_only({"kind", "switch_ports", "split"});
      const int ports = figure("switch_ports");
      return located([&] { return single_switch(nodes, ports); });
    }
    if (kind_ == Kind::fat_tree) {
      topology_.allow_only({"kind", "nodes_per_leaf", "uplinks", "switch_ports", "spines",
                            "leaves_per_pod", "pod_uplinks", "switch_link", "split", "rails"});
      const FatTreeShape shape{
          figure("nodes_per_leaf"), figure("uplinks"),     figure("switch_ports"), figure("spines"),
          figure("leaves_per_pod"), figure("pod_uplinks"), rail_optimised()};
      return located([&] { return fat_tree(nodes, shape); });
    }
    if (kind_ == Kind::torus) {
      topology_.allow_only({"kind", "dimensions", "nodes_per_switch", "split"});
      const TorusShape shape{dimensions(), figure("nodes_per_switch")};
      return located([&] { return torus(nodes, shape); });
    }
    topology_.allow_only(
        {"kind", "nodes_per_switch", "switches_per_group", "global_links", "split"});
    const DragonflyShape shape{figure("nodes_per_switch"), figure("switches_per_group"),
                               figure("global_links"), params_.transport->spreads};
    return located([&] { return dragonfly(nodes, shape); });
  }

  [[nodiscard]] std::vector<int> dimensions() const {
    const Yaml list = topology_.find("dimensions");
    if (!list) return {};
    if (list.items().empty() || list.items().size() > most_dimensions) {
      list.refuse(fmt::format("a torus has from 1 to a limit of {} dimensions, as in [4, 4, 4]",
                              most_dimensions));
    }
    std::vector<int> sizes;
    for (const Yaml& size : list.items()) sizes.push_back(read_count(size, largest_figure));
    return sizes;
  }

  /// The engine that fills in forwarding tables, or `automatic` if the layout's arithmetic serves.
  [[nodiscard]] Routing table_engine() const {
    const Routing asked = fabric_.routing;
    if (kind_ == Kind::direct || kind_ == Kind::single_switch) return Routing::automatic;
    if (asked == Routing::minhop || asked == Routing::updn) return asked;
    if (kind_ == Kind::fat_tree) return has_failures() ? Routing::ftree : Routing::automatic;
    if (asked == Routing::ftree) return asked;
    if (kind_ == Kind::graph) return Routing::minhop;
    return has_failures() ? Routing::updn : Routing::automatic;
  }

  [[nodiscard]] Multipath multipath() const {
    if (kind_ == Kind::direct || kind_ == Kind::single_switch) return Multipath::none;
    const bool spreads = fabric_.routing == Routing::automatic && params_.transport->spreads;
    if (fabric_.routing == Routing::adaptive || spreads) return Multipath::by_load;
    const bool ethernet = fabric_.link_layer == LinkLayer::ethernet;
    const bool ecmp =
        fabric_.routing == Routing::ecmp || (fabric_.routing == Routing::automatic && ethernet);
    return ecmp ? Multipath::by_flow : Multipath::none;
  }

  void check_connected(const Wiring& wiring) const {
    const std::vector<int> cut_off = unreachable_nodes(wiring, fabric_.rails(), rails_mix());
    if (cut_off.empty()) return;
    std::vector<std::string> names;
    names.reserve(cut_off.size());
    for (const int node : cut_off) names.push_back(wiring.name(node));
    provenance_.refuse(
        {has_failures() ? "network.failed" : "network.topology"},
        fmt::format("the fabric is disconnected: {} cannot reach the other nodes{}; {}",
                    some_of(names), fabric_.rails() > 1 ? " on every rail" : "",
                    !has_failures() ? "add the missing cables"
                    : is_bonded()
                        ? "to see a bond fail over, give the scenario a link-down fault instead"
                        : "fail fewer cables"));
  }

  [[nodiscard]] bool is_bonded() const { return params_.tcp.bonding.enabled(); }
  [[nodiscard]] bool rails_mix() const {
    return rail_optimised() || (is_bonded() && !separate_rails());
  }

  void report_credit_loop(const Topology& topology) const {
    const std::vector<int> loop = find_credit_loop(topology);
    if (loop.empty()) return;
    provenance_.notice(
        fmt::format("the routes form a credit loop, {}, which heavy traffic can deadlock; "
                    "'network.routing: updn' forms none",
                    topology.wiring().path_name(loop)));
  }

  const ClusterParams& params_;
  const FabricParams& fabric_;
  Provenance& provenance_;
  Yaml topology_;
  Yaml failed_;
  Kind kind_;
};

}  // namespace

std::vector<Field> topology_fields() {
  return {
      {"kind", "direct, switch, fat-tree, torus, dragonfly or graph."},
      {"switch_ports", "switch, fat-tree: the whole ports on a switch."},
      {"split", "All but direct and graph: the nodes' links that share a port of a switch."},
      {"nodes_per_leaf", "fat-tree: the nodes on a leaf switch."},
      {"uplinks", "fat-tree: the cables up from a leaf."},
      {"switch_link", "fat-tree: the link between switches, if not a whole port's."},
      {"spines", "fat-tree: how many top switches share the uplinks, if not the fewest."},
      {"leaves_per_pod", "fat-tree: the leaves in a pod, in a tree of three levels."},
      {"pod_uplinks", "fat-tree: the cables up from each of a pod's spines."},
      {"rails", "fat-tree: if true, port k of each node in a group is on the group's leaf k."},
      {"dimensions", "torus: the switches along each ring, as in [4, 4, 4]."},
      {"nodes_per_switch", "torus, dragonfly: the nodes on a switch."},
      {"switches_per_group", "dragonfly: the switches in a fully connected group."},
      {"global_links", "dragonfly: the cables from a switch to other groups."},
      {"nodes", "graph: the nodes' names, in order."},
      {"switches", "graph: the switches' names."},
      {"cables", "graph: a list of {between: [A, B]}, with optional count, link and ports."},
  };
}

std::shared_ptr<const Topology> read_topology(const ClusterParams& params, Provenance& provenance) {
  return TopologyReader(params, provenance).read();
}

}  // namespace weft
