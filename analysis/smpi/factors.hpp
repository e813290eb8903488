#pragma once

#include <vector>

#include "analysis/smpi/curves.hpp"

namespace weft {

/// A route as SMPI sees it.
struct SmpiPath {
  Time latency;
  Rate bandwidth;
};

/// SMPI's multipliers for messages of `from` bytes or more.
struct SmpiFactor {
  /// SMPI adds this to every message before it looks up the factors.
  static constexpr Bytes envelope = 16_B;

  Bytes from;
  double latency = 1;
  double bandwidth = 1;

  /// What SMPI then gives a lone message.
  [[nodiscard]] Time time(const SmpiPath& path, Bytes size) const {
    return path.latency.scaled(latency) + (size + envelope) / path.bandwidth.scaled(bandwidth);
  }
};

struct SmpiFit {
  std::vector<SmpiFactor> factors;
  SmpiPath loopback;
  /// The largest errors over the curves' points, in latency between nodes and on a node.
  double network_error = 0;
  double on_node_error = 0;
};

/// SMPI has one table of factors for all routes, so each size has two figures to meet three curves.
/// Latency over `network` comes first, then latency on a node, and the rate of a stream last.
SmpiFit fit_factors(const std::vector<CurvePoint>& curves, const SmpiPath& network);

}  // namespace weft
