#pragma once

#include "analysis/explain/explanation.hpp"
#include "report/document.hpp"

namespace weft {

/// For `explain`, whose runs were made under `options`.
Document explanation_pictures(const Explanation& explanation, const JobOptions& options);

}  // namespace weft
