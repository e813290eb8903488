#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range.hpp>
#include <limits>
#include <numeric>
#include <tuple>

#include "models/network/routing.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

/// Switches times node ports: 512 MB of tables.
constexpr std::int64_t most_table_entries = std::int64_t{1} << 28;

/// A link between switches, which here count from 0.
struct Trunk {
  int port = 0;  // on its switch
};
using SwitchGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Trunk>;
using Switch = SwitchGraph::vertex_descriptor;
using Edge = SwitchGraph::edge_descriptor;

/// How far a switch is from a destination's switch.
struct Distance {
  static constexpr std::uint16_t unreachable = std::numeric_limits<std::uint16_t>::max();

  std::uint16_t hops = unreachable;
  bool descends = false;  // under up/down rules: its route only goes down
};
using Distances = std::vector<Distance>;

SwitchGraph switch_graph(const Wiring& wiring) {
  std::vector<std::pair<Switch, Switch>> ends;
  std::vector<Trunk> trunks;
  for (int port = wiring.endpoints(); port < wiring.ports(); ++port) {
    if (wiring.neighbour(port) < wiring.nodes()) continue;
    const int device = wiring.owner(port);
    ends.emplace_back(device - wiring.nodes(), wiring.neighbour(port) - wiring.nodes());
    trunks.push_back({port - wiring.first_port(device)});
  }
  return {boost::edges_are_sorted, ends.begin(), ends.end(), trunks.begin(),
          static_cast<Switch>(wiring.switches())};
}

Distances distances_from(const SwitchGraph& graph, const std::vector<Switch>& sources) {
  struct Recorder : boost::default_bfs_visitor {
    Distances* found;
    void tree_edge(Edge edge, const SwitchGraph& in) const {
      (*found)[target(edge, in)].hops =
          static_cast<std::uint16_t>((*found)[source(edge, in)].hops + 1);
    }
  };
  Distances found(num_vertices(graph));
  for (const Switch start : sources) found[start].hops = 0;
  std::vector<boost::default_color_type> colours(found.size(), boost::white_color);
  boost::queue<Switch> queue;
  boost::breadth_first_visit(graph, sources.begin(), sources.end(), queue, Recorder{{}, &found},
                             colours.data());
  return found;
}

/// One output port for each switch and destination, chosen as OpenSM's doc/current-routing.txt
/// says.
class TableRouter final : public Router {
 public:
  TableRouter(const Wiring& wiring, Routing engine)
      : graph_(switch_graph(wiring)),
        attached_(num_vertices(graph_)),
        homes_(static_cast<std::size_t>(wiring.endpoints())),
        distances_(num_vertices(graph_)),
        ports_(homes_.size() * num_vertices(graph_)) {
    for (int endpoint = 0; endpoint < wiring.endpoints(); ++endpoint) {
      const int device = wiring.neighbour(endpoint);
      if (device < wiring.nodes()) continue;
      const auto home = static_cast<Switch>(device - wiring.nodes());
      if (attached_[home].empty()) leaves_.push_back(home);
      attached_[home].push_back(endpoint);
      homes_[static_cast<std::size_t>(endpoint)] = home;
      ports_[entry(home, endpoint)] =
          static_cast<std::uint16_t>(wiring.peer(endpoint) - wiring.first_port(device));
    }
    if (engine == Routing::minhop) {
      for (const Switch leaf : leaves_) distances_[leaf] = distances_from(graph_, {leaf});
    } else if (!measure_up_down(tree_roots())) {
      measure_up_down(one_root_each());
    }
    std::vector<int> load(num_edges(graph_));
    for (const Switch leaf : leaves_) fill_tables(leaf, engine == Routing::ftree, load);
  }

  [[nodiscard]] Hop next(Position at) const override {
    return {ports_[entry(static_cast<Switch>(at.device), at.endpoint)]};
  }

  void add_choices(Position at, std::vector<Hop>& hops) const override {
    const auto here = static_cast<Switch>(at.device);
    const Switch home = homes_[static_cast<std::size_t>(at.endpoint)];
    if (here == home) return hops.push_back(next(at));
    for (const Edge edge : links_of(here)) {
      if (leads_on(edge, distances_[home])) hops.push_back({graph_[edge].port});
    }
  }

 private:
  [[nodiscard]] std::size_t entry(Switch at, int endpoint) const {
    return static_cast<std::size_t>(endpoint) * num_vertices(graph_) + at;
  }
  [[nodiscard]] boost::iterator_range<SwitchGraph::out_edge_iterator> links_of(Switch at) const {
    return boost::make_iterator_range(out_edges(at, graph_));
  }
  [[nodiscard]] bool goes_down(Edge edge) const {
    return depth_[target(edge, graph_)] > depth_[source(edge, graph_)];
  }

  /// Whether `edge` is a step along a shortest route that the rules allow.
  [[nodiscard]] bool leads_on(Edge edge, const Distances& distances) const {
    const Distance here = distances[source(edge, graph_)];
    const Distance there = distances[target(edge, graph_)];
    if (there.hops + 1 != here.hops) return false;
    if (depth_.empty()) return true;
    return here.descends ? goes_down(edge) && there.descends : !goes_down(edge);
  }

  /// The switches that have no neighbour further from the nodes.
  [[nodiscard]] std::vector<Switch> tree_roots() const {
    const Distances heights = distances_from(graph_, leaves_);
    std::vector<Switch> roots;
    for (Switch at = 0; at < heights.size(); ++at) {
      const auto is_higher = [&](Edge edge) {
        return heights[target(edge, graph_)].hops > heights[at].hops;
      };
      if (std::none_of(links_of(at).begin(), links_of(at).end(), is_higher)) roots.push_back(at);
    }
    return roots;
  }

  /// With one root in each connected part, every switch has a legal route to every other.
  [[nodiscard]] std::vector<Switch> one_root_each() const {
    std::vector<Switch> roots;
    std::vector<bool> covered(num_vertices(graph_));
    for (const Switch root : tree_roots()) {
      if (covered[root]) continue;
      roots.push_back(root);
      const Distances reached = distances_from(graph_, {root});
      for (Switch at = 0; at < reached.size(); ++at) {
        if (reached[at].hops != Distance::unreachable) covered[at] = true;
      }
    }
    return roots;
  }

  /// Ranks the switches from `roots`, and finds their distances by routes that never go up after
  /// going down. Returns false if that leaves two connected leaves without a route.
  bool measure_up_down(const std::vector<Switch>& roots) {
    const Distances ranks = distances_from(graph_, roots);
    std::vector<Switch> top_down(ranks.size());
    std::iota(top_down.begin(), top_down.end(), 0);
    std::ranges::sort(top_down, {}, [&](Switch at) {
      return std::tuple(ranks[at].hops, attached_[at].size(), at);
    });
    depth_.resize(top_down.size());
    for (std::size_t place = 0; place < top_down.size(); ++place) depth_[top_down[place]] = place;

    for (const Switch leaf : leaves_) {
      distances_[leaf] = up_down_distances(leaf, top_down);
      const auto has_route = [&](const Distances& distances, Switch from) {
        return distances[from].hops != Distance::unreachable;
      };
      const Distances any_way = distances_from(graph_, {leaf});
      for (const Switch other : leaves_) {
        if (has_route(any_way, other) && !has_route(distances_[leaf], other)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] Distances up_down_distances(Switch leaf,
                                            const std::vector<Switch>& top_down) const {
    Distances found(top_down.size());
    found[leaf] = {0, true};
    const auto relax = [&](Switch at, bool down) {
      for (const Edge edge : links_of(at)) {
        const int hops = found[target(edge, graph_)].hops + 1;
        if (goes_down(edge) == down && hops < found[at].hops) {
          found[at] = {static_cast<std::uint16_t>(hops), down};
        }
      }
    };
    for (std::size_t place = depth_[leaf]; place-- > 0;) relax(top_down[place], true);
    for (const Switch at : top_down) {
      if (!found[at].descends) relax(at, false);
    }
    return found;
  }

  /// A switch and the links by which it may reach some leaf.
  struct Ways {
    Switch at;
    std::vector<Edge> links;
  };

  /// Nearest first.
  [[nodiscard]] std::vector<Ways> ways_to(Switch leaf) const {
    const Distances& distances = distances_[leaf];
    std::vector<Ways> all;
    for (Switch at = 0; at < distances.size(); ++at) {
      Ways ways{at, {}};
      for (const Edge edge : links_of(at)) {
        if (leads_on(edge, distances)) ways.links.push_back(edge);
      }
      if (!ways.links.empty()) all.push_back(std::move(ways));
    }
    std::ranges::stable_sort(all, {}, [&](const Ways& ways) { return distances[ways.at].hops; });
    return all;
  }

  /// Gives each of the leaf's destinations, at each switch, the way that has the fewest so far. For
  /// ftree a destination first gets a way down of its own, which all others join if they can.
  void fill_tables(Switch leaf, bool ftree, std::vector<int>& load) {
    const std::vector<Ways> all = ways_to(leaf);
    std::vector<bool> joins(num_vertices(graph_));
    for (const int endpoint : attached_[leaf]) {
      if (ftree && !all.empty()) joins = way_down(leaf);
      for (const auto& [at, links] : all) {
        const Edge best = std::ranges::min(links, {}, [&](Edge edge) {
          return std::pair(!joins[target(edge, graph_)], load[edge.idx]);
        });
        // As in OpenSM, ftree does not count the routes that only switches would use.
        if (!ftree || joins[at] || !distances_[leaf][at].descends) ++load[best.idx];
        ports_[entry(at, endpoint)] = static_cast<std::uint16_t>(graph_[best].port);
        if (!distances_[leaf][at].descends) joins[at] = joins[target(best, graph_)];
      }
    }
  }

  /// Climbs from `leaf` by the links that have been climbed least, and marks the switches passed.
  std::vector<bool> way_down(Switch leaf) {
    climbed_.resize(num_edges(graph_));
    std::vector<bool> passed(num_vertices(graph_));
    for (Switch at = leaf;;) {
      passed[at] = true;
      const auto cost = [&](Edge edge) { return std::pair(goes_down(edge), climbed_[edge.idx]); };
      Edge up = links_of(at).front();
      for (const Edge edge : links_of(at)) {
        if (cost(edge) < cost(up)) up = edge;
      }
      if (goes_down(up)) return passed;
      ++climbed_[up.idx];
      at = target(up, graph_);
    }
  }

  SwitchGraph graph_;
  std::vector<std::vector<int>> attached_;  // each switch's endpoints
  std::vector<Switch> leaves_;              // the switches that have any
  std::vector<Switch> homes_;               // each endpoint's switch
  std::vector<std::size_t> depth_;          // the order from the roots down; empty for minhop
  std::vector<Distances> distances_;        // to each leaf
  std::vector<int> climbed_;
  std::vector<std::uint16_t> ports_;
};

}  // namespace

std::shared_ptr<const Router> table_router(const Wiring& wiring, Routing engine) {
  const std::int64_t switches = wiring.switches();
  if (switches * std::max<std::int64_t>(wiring.endpoints(), 2 * switches) > most_table_entries) {
    throw InputError(fmt::format(
        "forwarding tables for {} switches and {} node ports are past the limit of {} entries; a "
        "generated topology with 'routing: auto' and no failed links needs none",
        switches, wiring.endpoints(), most_table_entries));
  }
  return std::make_shared<TableRouter>(wiring, engine);
}

}  // namespace weft
