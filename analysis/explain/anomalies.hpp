#pragma once

#include <cstddef>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace weft {

/// How long the work takes at one value of a swept key.
struct TimedPoint {
  double x = 0;
  double time = 0;
};

/// One of two neighbouring points takes longer than the other gives reason to expect.
struct Anomaly {
  Question::Kind kind = Question::Kind::step;
  std::size_t slow = 0;
  std::size_t reference = 0;
  /// The slow point's time over what was expected of it.
  double excess = 1;
};

/// Against message size, in rising order. Time should rise along a line, whose slope is taken from
/// the intervals on either side. `noise` is a share by which any time may be wrong.
std::vector<Anomaly> anomalies_by_size(const std::vector<TimedPoint>& curve, double noise = 0);
/// The same for the interval that starts at point `i` alone.
std::optional<Anomaly> anomaly_by_size(const std::vector<TimedPoint>& curve, std::size_t i,
                                       double noise = 0);

/// Against any other number, in rising order. Time should follow a power of it, which is likewise
/// taken from either side.
std::vector<Anomaly> anomalies_by_count(const std::vector<TimedPoint>& curve);

}  // namespace weft
