#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <boost/graph/depth_first_search.hpp>

#include "models/network/routing.hpp"

namespace weft {
namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS>;
using Edges = std::vector<std::pair<int, int>>;

template <class Visitor>
void search(const Edges& edges, int vertices, Visitor visitor) {
  std::vector<boost::default_color_type> colours(static_cast<std::size_t>(vertices));
  const Graph graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                    colours.size());
  boost::depth_first_search(graph, visitor, colours.data());
}

/// Labels each vertex with the one from which a depth-first search found it.
class PartFinder : public boost::default_dfs_visitor {
 public:
  explicit PartFinder(std::vector<std::size_t>& parts) : parts_(&parts) {}

  void start_vertex(std::size_t vertex, const Graph&) { start_ = vertex; }
  void discover_vertex(std::size_t vertex, const Graph&) { (*parts_)[vertex] = start_; }

 private:
  std::vector<std::size_t>* parts_;
  std::size_t start_ = 0;
};

/// Keeps the first cycle that a depth-first search closes.
class CycleFinder : public boost::default_dfs_visitor {
 public:
  CycleFinder(std::vector<int>& path, std::vector<int>& cycle) : path_(&path), cycle_(&cycle) {}

  void discover_vertex(std::size_t vertex, const Graph&) {
    path_->push_back(static_cast<int>(vertex));
  }
  void finish_vertex(std::size_t, const Graph&) { path_->pop_back(); }
  void back_edge(Graph::edge_descriptor edge, const Graph& graph) {
    if (!cycle_->empty()) return;
    cycle_->assign(std::ranges::find(*path_, static_cast<int>(target(edge, graph))), path_->end());
  }

 private:
  std::vector<int>* path_;
  std::vector<int>* cycle_;
};

/// For each of the nodes' ports, a number for the part of the fabric that it is in.
std::vector<std::size_t> connected_parts(const Wiring& wiring) {
  // A node does not forward, so each of its ports is a vertex of its own.
  const auto vertex = [&](int port) {
    return port < wiring.endpoints() ? port
                                     : wiring.endpoints() + wiring.owner(port) - wiring.nodes();
  };
  Edges links;
  for (int port = 0; port < wiring.ports(); ++port) {
    if (wiring.peer(port) != Wiring::unplugged)
      links.emplace_back(vertex(port), vertex(wiring.peer(port)));
  }
  const int vertices = wiring.endpoints() + wiring.switches();
  std::vector<std::size_t> parts(static_cast<std::size_t>(vertices));
  search(links, vertices, PartFinder(parts));
  return parts;
}

/// Which lanes of links wait for which (the channel dependency graph of Dally and Seitz, 1987).
class Dependencies {
 public:
  explicit Dependencies(const Topology& topology)
      : topology_(topology),
        wiring_(topology.wiring()),
        lanes_(topology.lanes()),
        onward_(static_cast<std::size_t>(wiring_.ports() * lanes_)),
        places_(static_cast<std::size_t>(wiring_.devices() * lanes_)) {}

  /// Adds the routes to `endpoint` from each of `sources`, which are switches.
  void add_routes(const std::vector<int>& sources, int endpoint) {
    for (const int source : sources) reach({source, 0, endpoint});
    // NOLINTNEXTLINE(modernize-loop-convert): reach() adds to reached_
    for (std::size_t done = 0; done < reached_.size(); ++done) {
      for (const Hop& hop : place(reached_[done]).hops) {
        const Position far{wiring_.neighbour(hop.port), hop.lane, endpoint};
        if (wiring_.is_node(far.device)) continue;
        std::vector<bool>& onward = onward_[static_cast<std::size_t>(channel(hop))];
        const int channels = wiring_.port_count(far.device) * lanes_;
        onward.resize(static_cast<std::size_t>(channels));
        const int first = wiring_.first_port(far.device) * lanes_;
        for (const Hop& then : reach(far)) {
          auto known = onward[static_cast<std::size_t>(channel(then) - first)];
          if (!known) edges_.emplace_back(channel(hop), channel(then));
          known = true;
        }
      }
    }
    reached_.clear();
  }

  [[nodiscard]] const Edges& edges() const { return edges_; }

 private:
  /// A switch, on one lane, and its ways on to the endpoint that was last looked up there.
  struct Place {
    int endpoint = -1;
    std::vector<Hop> hops;
  };

  [[nodiscard]] int channel(const Hop& hop) const { return hop.port * lanes_ + hop.lane; }
  Place& place(Position at) {
    return places_[static_cast<std::size_t>(at.device) * static_cast<std::size_t>(lanes_) +
                   static_cast<std::size_t>(at.lane)];
  }

  const std::vector<Hop>& reach(Position at) {
    Place& there = place(at);
    if (there.endpoint == at.endpoint) return there.hops;
    there.endpoint = at.endpoint;
    if (topology_.multipath() == Multipath::none) {
      there.hops.assign(1, topology_.next(at));
    } else {
      topology_.choices(at, there.hops);
    }
    reached_.push_back(at);
    return there.hops;
  }

  const Topology& topology_;
  const Wiring& wiring_;
  int lanes_;
  std::vector<std::vector<bool>> onward_;  // for each channel, those of the far switch
  std::vector<Place> places_;
  std::vector<Position> reached_;
  Edges edges_;
};

}  // namespace

std::vector<int> find_cycle(const Edges& edges) {
  if (edges.empty()) return {};
  int vertices = 0;
  for (const auto& [from, to] : edges) vertices = std::max({vertices, from + 1, to + 1});
  std::vector<int> path;
  std::vector<int> cycle;
  search(edges, vertices, CycleFinder(path, cycle));
  return cycle;
}

std::vector<int> unreachable_nodes(const Wiring& wiring, int rails, bool rails_mix) {
  const std::vector<std::size_t> parts = connected_parts(wiring);
  const auto part = [&](int node, int rail) {
    return parts[static_cast<std::size_t>(wiring.endpoint({node, rail}))];
  };
  const auto largest_part = [&](int rail) {
    std::vector<int> sizes(parts.size());
    for (int node = 0; node < wiring.nodes(); ++node) {
      // A port with no cable is cut off even if the rest is one node.
      sizes[part(node, rail)] +=
          wiring.peer(wiring.endpoint({node, rail})) == Wiring::unplugged ? 1 : 2;
    }
    return static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  };
  std::vector<int> cut_off;
  for (int rail = 0; rail < rails && cut_off.empty(); ++rail) {
    const std::size_t main_part = largest_part(rails_mix ? 0 : rail);
    for (int node = 0; node < wiring.nodes(); ++node) {
      if (part(node, rail) != main_part) cut_off.push_back(node);
    }
  }
  return cut_off;
}

std::vector<int> find_credit_loop(const Topology& topology) {
  const Wiring& wiring = topology.wiring();
  const std::vector<std::size_t> parts = connected_parts(wiring);
  std::vector<std::vector<int>> leaves_of_part(parts.size());
  std::vector<bool> is_leaf(static_cast<std::size_t>(wiring.devices()));
  const auto leaves_near = [&](int endpoint) -> std::vector<int>& {
    return leaves_of_part[parts[static_cast<std::size_t>(endpoint)]];
  };
  std::vector<int> destinations;
  for (int endpoint = 0; endpoint < wiring.endpoints(); ++endpoint) {
    const int leaf = wiring.neighbour(endpoint);
    if (wiring.is_node(leaf)) continue;
    const bool first = !is_leaf[static_cast<std::size_t>(leaf)];
    is_leaf[static_cast<std::size_t>(leaf)] = true;
    if (first) leaves_near(endpoint).push_back(leaf);
    // With every shortest path open, a leaf's destinations are all reached the same ways.
    if (first || topology.multipath() == Multipath::none) destinations.push_back(endpoint);
  }
  Dependencies dependencies(topology);
  for (const int endpoint : destinations) dependencies.add_routes(leaves_near(endpoint), endpoint);
  std::vector<int> loop = find_cycle(dependencies.edges());
  for (int& channel : loop) channel /= topology.lanes();
  return loop;
}

}  // namespace weft
