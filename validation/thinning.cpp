#include "validation/thinning.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace weft {
namespace {

constexpr double least_size_ratio = 1.18;
/// Halving a curve of this many points would lose its shape.
constexpr std::size_t few_points = 6;

/// The power of two in `size`: 4096 is rounder than 4093 and 4099.
std::int64_t roundness(Bytes size) {
  return size.count() & -size.count();
}

void thin_out(std::vector<std::size_t>& kept, const std::vector<std::uint64_t>& costs) {
  if (kept.size() <= few_points) {
    kept.erase(std::ranges::max_element(kept, {}, [&](std::size_t i) { return costs[i]; }));
    return;
  }
  std::vector<std::size_t> half;
  for (std::size_t k = 0; k < kept.size(); k += 2) half.push_back(kept[k]);
  kept = std::move(half);
}

}  // namespace

std::vector<MeasuredPoint> distinct_sizes(const std::vector<MeasuredPoint>& points) {
  std::vector<MeasuredPoint> kept;
  Bytes group;
  for (const MeasuredPoint& point : points) {
    if (kept.empty() || point.size > group.scaled(least_size_ratio)) {
      group = point.size;
      kept.push_back(point);
    } else if (roundness(point.size) > roundness(kept.back().size)) {
      group = point.size;
      kept.back() = point;
    }
  }
  return kept;
}

std::vector<std::vector<std::size_t>> within_budget(
    const std::vector<std::vector<std::uint64_t>>& costs, std::uint64_t budget) {
  std::vector<std::vector<std::size_t>> kept(costs.size());
  std::priority_queue<std::pair<std::uint64_t, std::size_t>> dearest;
  std::uint64_t total = 0;
  const auto count_in = [&](std::size_t curve) {
    std::uint64_t sum = 0;
    for (const std::size_t i : kept[curve]) sum += costs[curve][i];
    total += sum;
    if (!kept[curve].empty()) dearest.emplace(sum, curve);
  };
  for (std::size_t curve = 0; curve < costs.size(); ++curve) {
    kept[curve].resize(costs[curve].size());
    std::iota(kept[curve].begin(), kept[curve].end(), 0);
    count_in(curve);
  }
  while (total > budget) {
    const auto [sum, curve] = dearest.top();
    if (dearest.size() == 1 && kept[curve].size() == 1) break;
    dearest.pop();
    total -= sum;
    thin_out(kept[curve], costs[curve]);
    count_in(curve);
  }
  return kept;
}

}  // namespace weft
