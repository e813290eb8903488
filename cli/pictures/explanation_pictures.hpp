#pragma once

#include "analysis/explain/explanation.hpp"
#include "cli/pictures/picture_flags.hpp"

namespace weft {

/// For `explain`, whose runs were made under `options`.
void draw_explanation(const Pictures& pictures, const Explanation& explanation,
                      const JobOptions& options);

}  // namespace weft
