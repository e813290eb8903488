#pragma once

#include "analysis/accept/acceptance.hpp"
#include "report/drawing.hpp"

namespace weft {

Drawing heat_map_drawing(const HeatMap& heat, const std::vector<std::string>& names);

}  // namespace weft
