#pragma once

#include <vector>

#include "report/chart.hpp"
#include "validation/verdict.hpp"

namespace weft {

/// A whole case in two charts: the largest run of each timed benchmark, and every point's error.
std::vector<Chart> overview_charts(const Verdict& verdict);

}  // namespace weft
