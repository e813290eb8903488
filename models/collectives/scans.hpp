#pragma once

#include "models/collectives/script.hpp"

namespace weft {

// Each rank gets the sum over the ranks before it and, unless the task is an exscan, itself.

/// The sum grows as it passes from each rank to the next.
void chain_scan(Script& s);
/// Ranks swap the sums of ever larger groups, and keep what comes from lower ranks.
void doubling_scan(Script& s);

}  // namespace weft
