#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// A doubtful pair neither accuses the parts in its path nor clears them.
enum class Grade : std::uint8_t { clear, doubtful, slow };

/// The pairs of one gauge, each with its grade.
struct GradedPairs {
  std::size_t gauge = 0;  // in `Acceptance::gauges`
  const std::deque<PairFigure>& figures;
  std::vector<Grade> grades;
  int rail = 0;
  /// Whether the data goes both ways, so that both routes count.
  bool is_two_way = false;
  bool is_matrix = false;
  /// The sum, over the slow pairs, of the logarithm of how slow they are.
  double strength = 0;
};

/// Fills in the gauges, the missing pairs and the heat map. Figures that the network cannot have
/// given are dropped from `delivery`, and their pairs are missing.
std::vector<GradedPairs> grade_pairs(Delivery& delivery, const Platform& platform,
                                     Acceptance& acceptance);

inline std::int64_t pair_key(int from, int to) {
  return std::int64_t{from} * Delivery::most_nodes + to;
}

}  // namespace weft
