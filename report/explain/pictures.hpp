#pragma once

#include <optional>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "report/pictures/run_view.hpp"

namespace weft {

/// The indices of the runs to draw: some spread over the sweep, and those of the first findings.
std::vector<std::size_t> runs_to_draw(const Explanation& explanation);
RunView explained_view(const ProfiledRun& run, const JobOptions& options);

/// One set for a sweep, or one for each measurement; each finding is named at its second run.
std::vector<Chart> explained_curves(const Explanation& explanation, const JobOptions& options);
/// The two runs before and after the cause was moved.
std::optional<Chart> proof_chart(const Finding& finding);

}  // namespace weft
