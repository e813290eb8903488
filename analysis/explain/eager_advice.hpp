#pragma once

#include <vector>

#include "analysis/explain/experiment_runner.hpp"

namespace weft {

/// Repeats the runs under other eager limits, for each channel on which that can matter. There is
/// no advice if the runs differ in their limit or their library.
std::vector<EagerAdvice> advise_eager_limits(const ExperimentRunner& runner,
                                             const ProfiledRuns& runs);

}  // namespace weft
