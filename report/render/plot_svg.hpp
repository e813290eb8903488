#pragma once

#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/drawing.hpp"

namespace weft {

/// Charts as one picture for a paper or a slide, two to a row. A strip goes under the chart before
/// it. Captions are left out.
Drawing plot_charts(const std::vector<Chart>& charts);

/// Drawings one under another, each with its title.
Drawing titled_column(const std::vector<std::pair<std::string, Drawing>>& drawings);

}  // namespace weft
