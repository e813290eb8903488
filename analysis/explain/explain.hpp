#pragma once

#include <string>
#include <vector>

#include "analysis/explain/experiment_runner.hpp"
#include "validation/measurement.hpp"

namespace weft {

/// One point: where its time goes and what would help. Several: their steps, dips and inversions.
Explanation explain(const Scenario& scenario, const std::vector<Point>& points,
                    const ExplainOptions& options = {});

/// Why the two runs differ in which `key` has the two `values`. `overrides` must fix the rest of
/// the sweep.
Explanation explain_between(const Scenario& scenario, const std::vector<Setting>& overrides,
                            const std::string& key, const std::array<Yaml, 2>& values,
                            const ExplainOptions& options = {});

/// Whether `measurements` are what `platform` should give and why not, and their own steps, dips
/// and inversions.
Explanation explain_measurements(const Platform& platform,
                                 const std::vector<Measurement>& measurements,
                                 const ExplainOptions& options = {});

}  // namespace weft
