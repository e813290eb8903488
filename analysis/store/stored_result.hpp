#pragma once

#include <vector>

#include "analysis/store/batch.hpp"

namespace weft {

/// As `run_sweep`, through a runner that has a store. Under a shard there are no results.
std::vector<Result> run_stored_sweep(const Scenario& scenario, const std::vector<Point>& points,
                                     const JobOptions& options, BatchRunner& runner,
                                     const ProgressReport& progress);

}  // namespace weft
