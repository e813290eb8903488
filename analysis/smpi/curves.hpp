#pragma once

#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// What Weft predicts for messages of one size.
struct CurvePoint {
  Bytes size;
  Time between_nodes;  // osu_latency
  Time on_node;
  Time in_stream;  // from one message to the next in osu_bw, and less than `between_nodes`
};

/// From 0 bytes to 16 MiB, so close together that neither latency changes by more than 4% from one
/// point to the next, unless it jumps between two sizes that are one byte apart. A platform with
/// one node, or one core in each, has only one latency and gives it for both.
std::vector<CurvePoint> sample_curves(const Platform& platform, int jobs);

}  // namespace weft
