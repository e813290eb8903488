#pragma once

#include <vector>

#include "analysis/explain/suspects.hpp"

namespace weft {

struct DiagnosedFault {
  Diagnosis diagnosis;
  /// What puts the fault into the platform; empty if none was found.
  std::vector<Setting> settings;
};

/// Looks for the one fault that brings the profiled runs, which all have measured figures, closest
/// to those.
DiagnosedFault diagnose(const ExperimentRunner& runner,
                        const std::vector<ProfiledRun>& profiled_runs);

}  // namespace weft
