#pragma once

#include <string_view>
#include <vector>

#include "scenarios/fields.hpp"

namespace weft {

/// How a step is written.
struct StepSyntax {
  std::string_view name;
  FieldKeys keys;
  /// Whether its keys stand beside its name, rather than in a map under it.
  bool flat = false;
};

std::vector<StepSyntax> step_syntax();

}  // namespace weft
