#pragma once

#include <vector>

#include "analysis/explain/diagnosis/faults.hpp"

namespace weft {

/// What the logs say around their figures that speaks for a kind of cause.
std::vector<Clue> clues_in(const Observations& observations);

}  // namespace weft
