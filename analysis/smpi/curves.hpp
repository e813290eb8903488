#pragma once

#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// SMPI adds this to the size of every message.
constexpr Bytes smpi_envelope = 16_B;

/// What Weft predicts for messages of one size.
struct CurvePoint {
  Bytes size;
  Time between_nodes;  // osu_latency
  Time on_node;
  Time in_stream;  // from one message to the next in osu_bw, and less than `between_nodes`
};

/// From 0 bytes to 16 MiB, so close together that neither SMPI's size nor a latency changes by more
/// than 4.5% from one point to the next, unless the two are one byte apart. A platform with one
/// node, or one core in each, has only one latency and gives it for both.
std::vector<CurvePoint> sample_curves(const Platform& platform, int jobs);

}  // namespace weft
