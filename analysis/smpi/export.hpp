#pragma once

#include <string>

#include "analysis/smpi/factors.hpp"

namespace weft {

/// What `smpirun` needs in order to run MPI source on a platform.
struct SmpiExport {
  std::string platform;  // XML, with SMPI's settings in it
  std::string hosts;     // a line for each node
  SmpiFit fit;
};

/// Exports the first `nodes` nodes of `platform`, with `per_node` ranks on each.
SmpiExport export_to_smpi(const Platform& platform, int nodes, int per_node, int jobs);

}  // namespace weft
