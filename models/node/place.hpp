#pragma once

namespace weft {

/// Where a core is. Each is numbered through the job.
struct Place {
  int node = 0;
  int socket = 0;
  int cache_domain = 0;  // the cores that share a last-level cache
};

}  // namespace weft
