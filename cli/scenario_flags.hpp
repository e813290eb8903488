#pragma once

#include <vector>

#include "cli/command.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// A command's `own` options, then those of every command that simulates a scenario.
std::vector<Option> with_scenario_flags(std::vector<Option> own);

/// --set, --platform and the shape flags, for Scenario::points.
std::vector<Setting> overrides_of(const Arguments& arguments);

JobOptions job_options_of(const Arguments& arguments);

/// Runs a sweep as the flags say, under a progress bar, and prints its notices.
std::vector<Result> run_points(const Scenario& scenario, const std::vector<Point>& points,
                               const Arguments& arguments);

}  // namespace weft
