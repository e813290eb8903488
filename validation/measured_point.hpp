#pragma once

#include <vector>

#include "sim/units.hpp"

namespace weft {

/// A benchmark's figure at one size.
struct MeasuredPoint {
  Bytes size;
  double value = 0;
  /// The relative standard deviation of the repeats behind it; 0 if there was one run.
  double spread = 0;
};

/// One point for each size, ascending: the median of its repeats, with their spread.
std::vector<MeasuredPoint> combine_repeats(std::vector<MeasuredPoint> points);

/// How far apart two positive figures are, whichever is the larger.
double relative_error(double predicted, double measured);

}  // namespace weft
