#pragma once

#include <vector>

#include "analysis/explain/diagnosis/likeness.hpp"

namespace weft {

/// A step in the error that is too high for noise, and seldom seen on a sound machine.
inline constexpr double high_step = 0.4;

/// The stretches of `residuals` that are past their leeway, the furthest past it first.
std::vector<Gap> gaps_in(const Residuals& residuals);

}  // namespace weft
