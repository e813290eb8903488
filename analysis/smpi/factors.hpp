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
  Bytes from;
  double latency = 1;
  double bandwidth = 1;

  /// What SMPI then gives a lone message.
  [[nodiscard]] Time time(const SmpiPath& path, Bytes size) const {
    return path.latency.scaled(latency) + (size + smpi_envelope) / path.bandwidth.scaled(bandwidth);
  }
};

struct SmpiFit {
  std::vector<SmpiFactor> factors;
  SmpiPath loopback;
  /// The largest errors over the curves' points.
  double on_node_error = 0;
  double stream_error = 0;
};

/// SMPI has one table of factors for all routes, so each size has two figures to meet three curves.
/// Latency between nodes is always met; this says which of the other two is.
enum class SmpiMatch : std::uint8_t { stream, on_node_latency };

/// `network` is the route on which `curves` were sampled.
SmpiFit fit_factors(const std::vector<CurvePoint>& curves, const SmpiPath& network,
                    SmpiMatch match);

}  // namespace weft
