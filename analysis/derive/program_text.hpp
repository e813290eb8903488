#pragma once

#include "analysis/derive/scaling.hpp"

namespace weft {

/// Gives `derived` the program that does `activities`, which are those of `outline`.
void write_program(const Outline& outline, std::vector<ScaledActivity> activities,
                   bool periodicity_is_assumed, DerivedScenario& derived);

}  // namespace weft
