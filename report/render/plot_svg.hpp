#pragma once

#include "report/chart.hpp"
#include "report/drawing.hpp"

namespace weft {

/// Without its caption.
Drawing plot_chart(const Chart& chart, double width);

}  // namespace weft
