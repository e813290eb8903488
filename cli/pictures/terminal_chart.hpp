#pragma once

#include <string>

#include "report/chart.hpp"

namespace weft {

/// Curves against size as log-log plots, one for each curve; any other chart as rows of bars.
std::string terminal_chart(const Chart& chart);

}  // namespace weft
