#pragma once

#include <vector>

#include "analysis/explain/diagnosis/faults.hpp"
#include "analysis/explain/diagnosis/likeness.hpp"
#include "analysis/explain/experiment_runner.hpp"

namespace weft {

/// A fault, and how near it brings the model.
struct FaultTrial {
  PossibleFault fault;
  /// For the points that were simulated.
  Residuals residuals;
  /// The logarithm of its odds, given those, against a sound machine.
  double evidence = 0;
};

struct FaultTrials {
  /// Indices of the observations that could be afforded.
  std::vector<std::size_t> points;
  /// The best of each hypothesis that fits better than a sound machine does.
  std::vector<FaultTrial> best;
  std::size_t tried = 0;
  std::size_t untried = 0;
};

/// Those of a sound machine, one for each observation.
Residuals residuals_of(const Observations& observations);
Residuals residuals_at(const Residuals& residuals, const std::vector<std::size_t>& points);

/// Tries every fault on the points that tell most, and the best of them on all.
FaultTrials try_faults(const ExperimentRunner& runner, const Observations& observations,
                       const Residuals& sound);

}  // namespace weft
