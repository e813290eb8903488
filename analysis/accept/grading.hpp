#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// A doubtful pair neither accuses the parts in its path nor clears them. A repeat is a quick run
/// of a pair that was also slow, and does not count at all.
enum class Grade : std::uint8_t { clear, doubtful, slow, repeat };

/// What speaks for a slow pair.
enum class Excuse : std::uint8_t {
  none,
  quick_at_times,
  quick_since,  // after one slow run
  other_sizes,  // of which it has three or more, all quick
};

/// The pairs of one gauge, each with its grade.
struct GradedPairs {
  std::size_t gauge = 0;  // in `Acceptance::gauges`
  const std::deque<PairFigure>& figures;
  std::vector<Grade> grades;
  std::unordered_map<std::int64_t, Excuse> excuses;  // by `pair_key`
  int rail = 0;
  int rails = 1;  // from that one on, all of which must be quick
  /// Whether the data goes both ways, so that both routes count.
  bool is_two_way = false;
  bool is_matrix = false;
  /// The sum, over the slow pairs, of the logarithm of how slow they are.
  double strength = 0;

  [[nodiscard]] Excuse excuse_of(const PairFigure& figure) const;
};

/// Fills in the gauges and the heat map. Figures that the network cannot have given are dropped
/// from `delivery`, and their pairs are added to its missing ones.
std::vector<GradedPairs> grade_pairs(Delivery& delivery, const Platform& platform,
                                     Acceptance& acceptance);

/// From here up the time is the wire's, which sound pairs share closely.
inline constexpr Bytes wire_bound_size = 64_KiB;

inline std::int64_t pair_key(int from, int to) {
  return std::int64_t{from} * Delivery::most_nodes + to;
}

/// Some of a gauge's figures, to be found by their pair.
class FigureIndex {
 public:
  using Entry = std::pair<std::int64_t, std::size_t>;  // the pair's key, and the figure's place

  template <class Test>
  FigureIndex(const std::deque<PairFigure>& figures, Test is_wanted) {
    std::size_t place = 0;
    for (const PairFigure& figure : figures) {
      if (is_wanted(place, figure)) entries_.emplace_back(pair_key(figure.from, figure.to), place);
      ++place;
    }
    std::ranges::sort(entries_);
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// In the order read.
  [[nodiscard]] std::span<const Entry> of(const PairFigure& pair) const {
    const std::int64_t key = pair_key(pair.from, pair.to);
    const auto first = std::lower_bound(entries_.begin(), entries_.end(), Entry(key, 0));
    return {first, std::find_if(first, entries_.end(),
                                [&](const Entry& entry) { return entry.first != key; })};
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace weft
