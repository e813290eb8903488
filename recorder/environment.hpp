#pragma once

#include <string>
#include <vector>

namespace weft {

/// This process's environment, as NAME=VALUE, with what makes the MPI programs that are started
/// under it record to `folder`. Refuses if Weft was built without MPI.
std::vector<std::string> recording_environment(const std::string& folder, bool cpu_time);

}  // namespace weft
