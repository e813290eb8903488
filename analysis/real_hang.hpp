#pragma once

#include <string>
#include <vector>

#include "models/mpi/job_report.hpp"

namespace weft {

/// Who waited for whom when a real job was stopped. It is read from the recording, not simulated.
struct RealHang {
  std::string folder;
  int ranks = 0;
  /// The ranks that were held in a call.
  Hang hang;
  std::vector<int> computing;
  std::vector<int> finished;
  /// Those that nothing could have released.
  std::vector<int> deadlocked;
  Hang deadlock;  // of those alone
  /// Those whose calls had found their partners, and still did not return.
  std::vector<int> matched;
  /// Whether a deadlocked rank polls, and so may give up.
  bool polls = false;
  /// The longest standard send that holds a deadlocked rank.
  Bytes held_send;
  Time longest_wait;
};

RealHang read_real_hang(const std::string& folder);

}  // namespace weft
