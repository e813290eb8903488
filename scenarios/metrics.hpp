#pragma once

#include <vector>

#include "scenarios/constants.hpp"
#include "scenarios/interpreter.hpp"

namespace weft {

/// What metrics are worked out from.
struct Readings {
  const Program& program;
  const Interpreter& interpreter;
  /// Null before the run, when metrics can only be checked.
  const JobReport* report = nullptr;
  /// For an end of a range: the run, and what its communication is multiplied by.
  const Circumstances* run = nullptr;
  double stretch = 1;
};

/// The metrics whose timers ran.
std::vector<Metric> evaluate_metrics(const Definition& definition, Constants& constants,
                                     Compiler& compiler, const Readings& readings);

/// Gives each of those `metrics` that is a time or a rate the range that follows if the
/// communication of the `run` is off by either of `factors`.
void add_metric_ranges(const Definition& definition, Constants& constants, Compiler& compiler,
                       Readings readings, const Circumstances& run, const Range& factors,
                       std::vector<Metric>& metrics);

/// The measured figures that apply at the point of `constants`.
std::vector<Metric> measured_figures(const Definition& definition, Constants& constants,
                                     Compiler& compiler);

}  // namespace weft
