#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "validation/read/cells.hpp"

namespace weft {

/// What a matrix's heading, and the lines above it, say of its figures.
struct MatrixTitle {
  std::optional<reading::Scale> scale;
  std::string benchmark;
  std::optional<Bytes> size;

  /// Takes from `line` what is still unknown, so the nearest line comes first.
  void read(std::string_view line);
};

}  // namespace weft
