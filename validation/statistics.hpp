#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "sim/error.hpp"

namespace weft {

/// Interpolates between the two nearest values, as spreadsheets and NumPy do.
inline double quantile(std::vector<double> values, double fraction) {
  invariant(!values.empty(), "a quantile needs a value");
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double beyond = position - static_cast<double>(below);
  return beyond > 0 ? values[below] + beyond * (values[below + 1] - values[below]) : values[below];
}

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

/// The standard deviation of normal noise whose absolute values are `deviations`. Outliers do not
/// move it.
inline double robust_deviation(std::vector<double> deviations) {
  return 1.4826 * median(std::move(deviations));
}

}  // namespace weft
