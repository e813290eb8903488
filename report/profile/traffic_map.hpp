#pragma once

#include <string>

#include "analysis/derive/layout.hpp"
#include "report/drawing.hpp"

namespace weft {

// The bytes from each rank to each other, in squares that hold several ranks if there are many.
Drawing traffic_drawing(const TrafficGraph& graph);
std::string traffic_text(const TrafficGraph& graph);

}  // namespace weft
