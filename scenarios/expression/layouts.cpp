#include "scenarios/expression/layouts.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "sim/random.hpp"

namespace weft {
namespace {

/// Appends `dimensions` sides of at most `longest` whose product is `cells`, if there are any.
bool factor(std::int64_t cells, int dimensions, std::int64_t longest,
            std::vector<std::int64_t>& sides) {
  if (dimensions == 0) return cells == 1;
  const auto shortest = static_cast<std::int64_t>(std::pow(cells, 1.0 / dimensions));
  for (std::int64_t side = shortest; side <= longest && side <= cells; ++side) {
    if (cells % side != 0) continue;
    sides.push_back(side);
    if (factor(cells / side, dimensions - 1, side, sides)) return true;
    sides.pop_back();
  }
  return false;
}

}  // namespace

Permutation::Permutation(std::int64_t count, std::uint64_t key)
    : count_(static_cast<std::uint64_t>(count)),
      key_(key),
      half_bits_((64 - std::countl_zero(count_) + 1) / 2) {}

std::int64_t Permutation::walk(std::int64_t index, bool reversed) const {
  constexpr std::uint64_t rounds = 8;
  const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
  auto value = static_cast<std::uint64_t>(index);
  do {
    std::array halves = {value >> half_bits_, value & mask};
    for (std::uint64_t step = 0; step < rounds; ++step) {
      const std::uint64_t round = reversed ? rounds - 1 - step : step;
      halves[round % 2] ^= scramble(scramble(key_ + round) + halves[1 - round % 2]) & mask;
    }
    value = halves[0] << half_bits_ | halves[1];
  } while (value >= count_);
  return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> even_grid(std::int64_t cells, int dimensions) {
  std::vector<std::int64_t> sides;
  factor(cells, dimensions, cells, sides);
  return sides;
}

}  // namespace weft
