#pragma once

#include <cmath>
#include <cstddef>

#include "validation/fit/problem.hpp"

namespace weft::fit {

/// Fills in `values` between `first` and `last`, which are known, for a function that changes at
/// few places. It bisects, and takes a stretch whose ends are within `flat` of each other as level.
template <class Function>
void trace_staircase(Vector& values, std::size_t first, std::size_t last, double flat,
                     const Function& function) {
  if (last <= first + 1) return;
  if (std::abs(values[last] - values[first]) <= flat) {
    for (std::size_t i = first + 1; i < last; ++i) values[i] = values[first];
    return;
  }
  const std::size_t middle = (first + last) / 2;
  values[middle] = function(middle);
  trace_staircase(values, first, middle, flat, function);
  trace_staircase(values, middle, last, flat, function);
}

}  // namespace weft::fit
