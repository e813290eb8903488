#pragma once

#include <vector>

#include "analysis/explain/diagnosis/faults.hpp"

namespace weft {

/// By how much a clue raises the odds of its kind. It proves nothing: a library may warn of one
/// path, and then run well on another.
inline constexpr double weight_of_clue = 10;

/// What the logs say around their figures that speaks for a kind of cause.
std::vector<Clue> clues_in(const Observations& observations);

}  // namespace weft
