#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/mpi/job_report.hpp"

namespace weft {

/// Why a program is not safe.
enum class Hazard : std::uint8_t {
  mismatch,    // its calls wait for each other, or for one that is never made
  buffering,   // it needs a standard-mode send to return before its receive is posted
  collective,  // it needs a rank to leave a collective before all have entered
  race,        // it fails in some of the orders that MPI allows
  unmatched,   // it ends with a send or a receive that nothing matches
  ready_send,  // one can start before its receive is posted
  polling,     // a loop of tests can never succeed
  lock,        // one is never given up
  unfinished,  // it ends with a put, a get or a collective that it has not completed
  transport,   // not the program's fault: something that was sent cannot arrive
};

/// A run that MPI's rules allow, and that goes wrong.
struct Flaw {
  Hazard hazard = Hazard::mismatch;
  Hang hang;  // nothing is stuck if the run ends
  std::vector<UnmatchedMessages> unmatched;
  /// What else is wrong, a sentence each.
  std::vector<std::string> problems;
  /// The last few of the `choices` that led here, in words.
  std::vector<std::string> order;
  std::int64_t choices = 0;
  /// Whether a rank has left a collective that another had not entered.
  bool left_collective_early = false;
  int ranks = 0;
  int threads = 1;
};

}  // namespace weft
