#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "scenarios/supervisor.hpp"

namespace weft {

/// The tightest of the machine's memory and that of the process's control groups, each with the
/// swap space. `root` is put before the paths of /proc and /sys.
MemoryLimit system_memory(const std::string& root = "");

/// Makes an allocation fail where the system would grant it, and then kill the process unheard.
/// Safe to share between threads.
class MemoryGuard {
 public:
  /// `root` is as for system_memory.
  constexpr explicit MemoryGuard(const char* root = "") : root_(root) {}

  /// Throws std::bad_alloc if there is no room for so much more. The less there is, the more often
  /// it looks.
  void admit(Bytes size);

 private:
  const char* root_;
  std::atomic<std::int64_t> until_next_look_ = 0;  // bytes
};

/// The one for this process, which also heeds its resource limits and speaks through `notice`.
Supervisor& process_supervisor();

}  // namespace weft
