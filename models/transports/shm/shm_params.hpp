#pragma once

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

struct ShmParams {
  Bytes queue;
  int cells = 0;
  bool one_queue = false;
  Bytes inline_limit;
  double inline_penalty = 1;
};

}  // namespace weft
