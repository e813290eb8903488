#pragma once

#include <algorithm>

#include "scenarios/ranges/circumstances.hpp"

namespace weft {

/// One side of a comparison.
struct Prediction {
  Circumstances run;
  Time time;
  Bytes bytes;  // that it sent

  [[nodiscard]] Time communication() const { return time - std::min(time, run.computing); }
};

/// Whether the two use the same library and processor, so that one measurement within a node speaks
/// for both.
bool have_same_nodes(const Circumstances& one, const Circumstances& other);
/// The same for every measurement, since they also have the same fabric and card.
bool have_same_parts(const Circumstances& one, const Circumstances& other);

/// How much `one` may really lose against `other`, as the logarithm of a ratio: one end of the
/// range of their ratio. The error that they share mostly cancels.
double ratio_error(const Prediction& one, const Prediction& other);

}  // namespace weft
