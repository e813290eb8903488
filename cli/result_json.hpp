#pragma once

#include "analysis/hang_report.hpp"
#include "input/json.hpp"
#include "scenarios/result.hpp"

namespace weft {

/// An entry of `results` in the output of `weft run`.
Json to_json(const Result& result);

Json params_json(const Result& result);
/// Null unless the run hung.
Json hang_json(const Hang& hang, Blame blame);
Json unmatched_json(const std::vector<UnmatchedMessages>& unmatched);

}  // namespace weft
