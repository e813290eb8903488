#pragma once

#include <string>

#include "analysis/study/comparison.hpp"

namespace weft {

/// The page to decide from, as HTML.
std::string comparison_page(const Comparison& comparison);

}  // namespace weft
