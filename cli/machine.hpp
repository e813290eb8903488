#pragma once

#include <string>

#include "scenarios/supervisor.hpp"

namespace weft {

/// The tightest of the machine's memory and that of the process's control groups, each with the
/// swap space. `root` is put before the paths of /proc and /sys.
MemoryLimit system_memory(const std::string& root = "");

/// The one for this process, which also heeds its resource limits and speaks through `notice`.
Supervisor& process_supervisor();

}  // namespace weft
