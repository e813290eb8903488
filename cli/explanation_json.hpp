#pragma once

#include "analysis/explain/explanation.hpp"
#include "input/json.hpp"

namespace weft {

Json explanation_json(const Explanation& explanation);

}  // namespace weft
