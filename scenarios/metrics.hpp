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
};

/// The metrics whose timers ran.
std::vector<Metric> evaluate_metrics(const Definition& definition, Constants& constants,
                                     Compiler& compiler, const Readings& readings);

/// The measured figures that apply at the point of `constants`.
std::vector<Metric> measured_figures(const Definition& definition, Constants& constants,
                                     Compiler& compiler);

}  // namespace weft
