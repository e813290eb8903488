#pragma once

#include <string>

#include "sim/units.hpp"

namespace weft {

/// The load on one direction of a link over a run.
struct LinkLoad {
  std::string from;
  std::string to;
  Bytes bytes;
  Time busy;
};

}  // namespace weft
