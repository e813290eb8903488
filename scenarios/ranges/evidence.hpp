#pragma once

#include <vector>

#include "sim/units.hpp"

namespace weft {

class Platform;
class Yaml;

/// What was measured of one of the two paths that a message can take.
struct PathEvidence {
  /// Whether values that were fitted on this path are still in force.
  bool fitted = false;
  /// Whether a link, a bus or a limit on it has been changed since.
  bool changed = false;
  Bytes smallest = Bytes::limit();
  Bytes largest;
};

/// What a platform's calibration says of it.
struct Calibrated {
  PathEvidence network;
  PathEvidence node;
  // The most that were measured, or else those of a single pair.
  int nodes = 2;
  int per_node = 1;
  double fit_error = 0;  // the median

  /// Takes in a run of sizes from `smallest` to `largest`.
  void add_run(int its_nodes, int its_per_node, Bytes smallest, Bytes largest);
};

/// From the platform's `fitted_to`, of which any entry may be missing.
Calibrated what_is_calibrated(const Platform& platform);

/// What a calibration to `new_runs` should keep of the platform's record, as `earlier`: the other
/// runs that still speak for it, and the keys that they moved. Absent if there are none.
Yaml earlier_record(const Platform& platform, const std::vector<Yaml>& new_runs);

}  // namespace weft
