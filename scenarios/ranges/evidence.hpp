#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"

namespace weft {

class Platform;
class Yaml;
struct JobShape;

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
  /// Whether all its runs were on other software: without MPI, if the job has it.
  bool other_software = false;

  /// Takes in a run of sizes from `smallest` to `largest`.
  void add_run(int its_nodes, int its_per_node, Bytes smallest, Bytes largest);
};

/// How long messages pass within a node: by "loopback" TCP, through the shared "queue", or in a
/// single copy, "kernel" or "mapped".
std::string_view node_path_of(const Platform& platform);

/// What stands in the place of its library; "" if it has MPI.
std::string layer_name(const Platform& platform);

/// How many sockets hold the ranks of a job's first node.
int sockets_used(const Platform& platform, const JobShape& shape);

/// For a job of that shape, from the platform's `fitted_to`, of which any entry may be missing.
Calibrated what_is_calibrated(const Platform& platform, const JobShape& shape,
                              bool on_gpus = false);

/// What a calibration to `new_runs` should keep of the platform's record, as `earlier`: the other
/// runs that still speak for it, and the keys that they moved. Absent if there are none.
Yaml earlier_record(const Platform& platform, const std::vector<Yaml>& new_runs);

}  // namespace weft
