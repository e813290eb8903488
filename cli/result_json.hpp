#pragma once

#include "input/json.hpp"
#include "scenarios/result.hpp"

namespace weft {

/// An entry of `results` in the output of `weft run`.
Json to_json(const Result& result);

Json params_json(const Result& result);
/// Null unless the run hung.
Json hang_json(const JobReport& report);
Json unmatched_json(const JobReport& report);

}  // namespace weft
