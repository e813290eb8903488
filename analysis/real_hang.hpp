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
  /// Those that poll, but are outside MPI for over a tenth of the time.
  std::vector<int> working;
  std::vector<int> finished;
  /// Those that nothing could have released.
  std::vector<int> deadlocked;
  /// If there are none: those that only the end of a polling loop, or another thread, could have.
  std::vector<int> suspected;
  bool polls = false;        // a suspected rank does
  bool has_threads = false;  // the same
  Hang deadlock;             // of the deadlocked or suspected alone
  /// Those whose calls had found their partners, and still did not return.
  std::vector<int> matched;
  /// Those of which the recording does not tell that.
  std::vector<int> unclear;
  /// The first collective on which two ranks disagree, in words; empty if there is none.
  std::string disagreement;
  /// The longest standard send that holds a deadlocked rank.
  Bytes held_send;
  Time longest_wait;
};

RealHang read_real_hang(const std::string& folder);

}  // namespace weft
