#pragma once

#include <vector>

#include "analysis/explain/suspects.hpp"

namespace weft {

/// Looks for the one fault that brings the profiled runs, which all have measured figures, closest
/// to those.
Diagnosis diagnose(const ExperimentRunner& runner, const ProfiledRuns& runs);

}  // namespace weft
