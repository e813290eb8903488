#include "analysis/derive/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "scenarios/expression/layouts.hpp"

namespace weft {
namespace {

/// The share of the ranks that could have a neighbour which must have it.
constexpr double most_ranks = 0.9;
/// A rank with more partners than a stencil of four dimensions has is on no grid.
constexpr std::size_t most_neighbours = 96;

struct GridFit {
  RankLayout layout;
  /// The share of the traffic that it explains, less for far neighbours and for each axis.
  double score = 0;
};

bool is_butterfly_edge(int from, int to) {
  return std::has_single_bit(static_cast<unsigned>(from ^ to));
}

double share_of(const Volume& part, const Volume& all) {
  return part.messages / all.messages / 2 +
         (all.bytes > 0 ? part.bytes / all.bytes : part.messages / all.messages) / 2;
}

Volume volume_of(const TrafficGraph& graph) {
  Volume all;
  for (const auto& [ends, volume] : graph.edges) all.add(volume);
  return all;
}

GridFit fit_grid(const TrafficGraph& graph, std::vector<int> sides) {
  struct Use {
    Volume volume;
    double senders = 0;
    std::array<double, most_axes> wrapping{};
  };
  GridFit fit;
  RankGrid& grid = fit.layout.grid;
  grid.sides = std::move(sides);
  std::map<Offset, Use> uses;
  for (const auto& [ends, volume] : graph.edges) {
    const Offset offset = grid.offset(ends.first, ends.second);
    Use& use = uses[offset];
    use.volume.add(volume);
    ++use.senders;
    for (std::size_t axis = 0; axis < grid.sides.size(); ++axis) {
      const int reached = grid.coordinate(ends.first, axis) + offset[axis];
      use.wrapping[axis] += static_cast<int>(reached < 0 || reached >= grid.sides[axis]);
    }
  }
  // An axis is periodic if its busiest offset wraps for most of the ranks at its end.
  for (std::size_t axis = 0; axis < grid.sides.size(); ++axis) {
    double busiest = 0;
    for (const auto& [offset, use] : uses) {
      if (offset[axis] == 0 || use.senders <= busiest) continue;
      busiest = use.senders;
      grid.periodic[axis] =
          use.wrapping[axis] * grid.sides[axis] > use.senders * std::abs(offset[axis]) / 2;
    }
  }
  const Volume all = volume_of(graph);
  for (const auto& [offset, use] : uses) {
    const double expected = grid.ranks_with(offset);
    if (use.senders < most_ranks * expected || use.senders > expected ||
        4 * use.senders < graph.ranks)
      continue;
    int reach = 0;
    int axes = 0;
    for (const int step : offset) {
      reach = std::max(reach, std::abs(step));
      axes += static_cast<int>(step != 0);
    }
    fit.layout.offsets.push_back(offset);
    fit.score += share_of(use.volume, all) * (0.6 + 0.4 / reach - 0.03 * axes);
  }
  fit.score -= 0.001 * static_cast<double>(grid.sides.size());
  return fit;
}

void add_grids(int ranks, std::size_t axes, std::vector<int>& sides,
               std::vector<std::vector<int>>& grids) {
  if (sides.size() + 1 == axes) {
    grids.emplace_back(sides).push_back(ranks);
    return;
  }
  for (int side = 1; side <= ranks; ++side) {
    if (ranks % side != 0) continue;
    sides.push_back(side);
    add_grids(ranks / side, axes, sides, grids);
    sides.pop_back();
  }
}

GridFit best_grid(const TrafficGraph& graph, std::size_t axes) {
  std::vector<int> sides;
  std::vector<std::vector<int>> grids;
  add_grids(graph.ranks, axes, sides, grids);
  GridFit best{.score = -1};
  for (std::vector<int>& grid : grids) {
    const auto [least, most] = std::ranges::minmax(grid);
    if (axes == most_axes && most > 8 * least) continue;
    if (GridFit fit = fit_grid(graph, std::move(grid)); fit.score > best.score)
      best = std::move(fit);
  }
  return best;
}

bool uses_every_axis(const RankLayout& layout) {
  for (std::size_t axis = 0; axis < layout.grid.sides.size(); ++axis) {
    const auto moves = [&](const Offset& offset) { return offset[axis] != 0; };
    if (layout.grid.sides[axis] > 1 && std::ranges::none_of(layout.offsets, moves)) return false;
  }
  return true;
}

/// The grids of all the recordings, with as many axes each.
RankLayouts find_grids(const std::vector<TrafficGraph>& graphs) {
  RankLayouts best;
  double best_score = -HUGE_VAL;
  const auto consider = [&](const auto& fit_of, std::optional<std::vector<int>> order) {
    double score = 0;
    // Where equal sides leave the order open, programs keep theirs sorted.
    if (order && std::ranges::is_sorted(*order, std::greater())) score += 1e-6;
    if (order && std::ranges::is_sorted(*order)) score += 2e-6;
    RankLayouts layouts{.even_order = std::move(order)};
    for (const TrafficGraph& graph : graphs) {
      GridFit fit = fit_of(graph);
      score += fit.score;
      layouts.each.push_back(std::move(fit.layout));
    }
    // An even grid is taken unless another is clearly better, or nothing is sent along some axis.
    if (layouts.even_order && uses_every_axis(layouts.each.back()))
      score += 0.02 * static_cast<double>(graphs.size());
    if (score <= best_score + 1e-9) return;
    best_score = score;
    best = std::move(layouts);
  };
  for (std::size_t axes = 1; axes <= most_axes; ++axes) {
    std::vector<int> order(axes);
    std::iota(order.begin(), order.end(), 0);
    do {
      consider(
          [&](const TrafficGraph& graph) {
            const std::vector<std::int64_t> even = even_grid(graph.ranks, static_cast<int>(axes));
            std::vector<int> sides;
            sides.reserve(axes);
            for (const int place : order)
              sides.push_back(static_cast<int>(even[static_cast<std::size_t>(place)]));
            return fit_grid(graph, sides);
          },
          order);
    } while (std::next_permutation(order.begin(), order.end()));
    consider([&](const TrafficGraph& graph) { return best_grid(graph, axes); }, std::nullopt);
  }
  return best;
}

/// An axis of two ranks looks the same whether its ends are joined or not, so it is taken to be as
/// it is in another recording, or else as the other axes are.
void settle_periodicity(RankLayouts& layouts) {
  const std::size_t axes = layouts.each.back().grid.sides.size();
  std::vector<std::optional<bool>> seen(axes);
  bool usual = true;
  for (const RankLayout& layout : layouts.each) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      if (layout.grid.sides[axis] > 2) seen[axis] = usual = layout.grid.periodic[axis];
    }
  }
  for (std::size_t axis = 0; axis < axes; ++axis) {
    layouts.periodicity_is_assumed |= !seen[axis];
    for (RankLayout& layout : layouts.each) layout.grid.periodic[axis] = seen[axis].value_or(usual);
  }
}

/// Takes out of `graph` what is alike between all pairs, if it has all.
bool take_everyone(TrafficGraph& graph) {
  const auto pairs = static_cast<double>(graph.ranks) * (graph.ranks - 1);
  if (static_cast<double>(graph.edges.size()) < most_ranks * pairs) return false;
  const double fewest = std::ranges::min_element(graph.edges, {}, [](const auto& edge) {
                          return edge.second.messages;
                        })->second.messages;
  std::erase_if(graph.edges, [&](const auto& edge) { return edge.second.messages < 2 * fewest; });
  return true;
}

bool has_all_butterflies(const TrafficGraph& graph) {
  const auto ranks = static_cast<unsigned>(graph.ranks);
  return std::has_single_bit(ranks) &&
         std::ranges::count_if(graph.edges, [](const auto& edge) {
           return is_butterfly_edge(edge.first.first, edge.first.second);
         }) == std::int64_t{graph.ranks} * std::countr_zero(ranks);
}

}  // namespace

int RankGrid::stride(std::size_t axis) const {
  int product = 1;
  for (std::size_t later = axis + 1; later < sides.size(); ++later) product *= sides[later];
  return product;
}

Offset RankGrid::offset(int from, int to) const {
  Offset offset{};
  for (std::size_t axis = sides.size(); axis-- > 0; from /= sides[axis], to /= sides[axis]) {
    const int side = sides[axis];
    const int ahead = (to % side - from % side + side) % side;
    offset[axis] = 2 * ahead > side ? ahead - side : ahead;
  }
  return offset;
}

double RankGrid::ranks_with(const Offset& offset) const {
  double count = 1;
  bool moves = false;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    count *= periodic[axis] ? sides[axis] : std::max(0, sides[axis] - std::abs(offset[axis]));
    moves |= offset[axis] % sides[axis] != 0;
  }
  return moves ? count : 0;
}

Relation RankLayout::relation(int from, int to) const {
  if (from == to) return Relation::self;
  if (has_butterfly && is_butterfly_edge(from, to)) return Relation::butterfly;
  const Offset offset = grid.offset(from, to);
  bool is_inside = true;
  for (std::size_t axis = 0; axis < grid.sides.size(); ++axis) {
    const int reached = grid.coordinate(from, axis) + offset[axis];
    is_inside &= grid.periodic[axis] || grid.sides[axis] == 2 ||
                 (reached >= 0 && reached < grid.sides[axis]);
  }
  if (is_inside && std::ranges::binary_search(offsets, offset)) return Relation::neighbour;
  if (has_everyone) return Relation::everyone;
  if (has_hub && (from == 0 || to == 0)) return from == 0 ? Relation::from_hub : Relation::to_hub;
  return Relation::stray;
}

RankLayouts find_layouts(const std::vector<TrafficGraph>& graphs) {
  std::vector<TrafficGraph> rest = graphs;
  const TrafficGraph& largest = graphs.back();
  // On these few ranks a periodic stencil with corners reaches everyone too.
  const bool may_be_stencil =
      largest.ranks < 5 ||
      (graphs.size() == 1 && (largest.ranks == 8 || largest.ranks == 9 || largest.ranks == 27));
  const bool has_everyone = !may_be_stencil && take_everyone(rest.back());
  const bool has_butterfly = largest.ranks >= 16 && has_all_butterflies(rest.back());
  for (TrafficGraph& graph : rest) {
    if (has_everyone && &graph != &rest.back()) (void)take_everyone(graph);
    std::erase_if(graph.edges, [&](const auto& edge) {
      return has_butterfly && is_butterfly_edge(edge.first.first, edge.first.second);
    });
    if (graph.edges.size() > most_neighbours * static_cast<std::size_t>(graph.ranks))
      graph.edges.clear();
  }
  RankLayouts layouts = find_grids(rest);
  settle_periodicity(layouts);
  for (RankLayout& layout : layouts.each) {
    layout.has_everyone = has_everyone;
    layout.has_butterfly = has_butterfly;
  }
  std::vector<bool> knows_hub(static_cast<std::size_t>(largest.ranks));
  for (const auto& [ends, volume] : largest.edges) {
    if (ends.first == 0 || ends.second == 0)
      knows_hub[static_cast<std::size_t>(std::max(ends.first, ends.second))] = true;
  }
  const bool has_hub =
      static_cast<double>(std::ranges::count(knows_hub, true)) >= most_ranks * (largest.ranks - 1);
  for (RankLayout& layout : layouts.each) layout.has_hub = has_hub;
  return layouts;
}

}  // namespace weft
