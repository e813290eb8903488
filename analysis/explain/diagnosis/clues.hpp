#pragma once

#include <vector>

#include "analysis/explain/diagnosis/faults.hpp"

namespace weft {

/// What the logs say around their figures that speaks for a kind of cause.
std::vector<Clue> clues_in(const Observations& observations);

/// Those that a stream's log counts, if a sound path would not have so many; else 0.
std::int64_t heavy_retransmits(const Observations& observations);

}  // namespace weft
