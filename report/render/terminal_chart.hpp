#pragma once

#include <string>

#include "report/chart.hpp"

namespace weft {

/// Curves against size as log-log plots, one for each curve; any other chart as rows of bars.
std::string terminal_chart(const Chart& chart);

/// Against sizes, under 80 columns wide, with both axes logarithmic and a legend. A point that is
/// not positive is left out; the result is "" unless two sizes remain.
std::string log_plot(const std::vector<ChartSeries>& series, const std::string& unit);

}  // namespace weft
