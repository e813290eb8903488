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

struct SmpiOptions {
  int nodes = 0;  // the first of the platform's
  int per_node = 1;
  SmpiMatch match = SmpiMatch::stream;
  int jobs = 0;
};

SmpiExport export_to_smpi(const Platform& platform, const SmpiOptions& options);

}  // namespace weft
