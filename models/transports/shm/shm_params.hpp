#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class SingleCopy : std::uint8_t { kernel, mapped };

struct ShmParams {
  Bytes queue;
  int cells = 0;
  bool one_queue = false;
  Bytes inline_limit;
  double inline_penalty = 1;
  SingleCopy single_copy = SingleCopy::kernel;
};

}  // namespace weft
