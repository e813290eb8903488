#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/mpi/operation.hpp"
#include "models/transports/transport_report.hpp"

namespace weft {

/// The `call` of a thread that is stuck polling.
inline constexpr const char* test_loop_name = "test loop";

/// A thread that will never leave a call.
struct StuckThread {
  int rank = 0;
  int thread = 0;
  Location where;
  std::string call;    // "send", "waitall", "allreduce"
  std::string reason;  // "its 64 KiB message to rank 1 (tag 0) needs a matching receive"
  /// The ranks that could release it. Empty for a receive from any source.
  std::vector<int> waits_for;
  /// It would be free if the library buffered its standard-mode sends.
  bool needs_buffering = false;
  bool spinning = false;
};

/// Messages with one envelope that no receive matched.
struct UnmatchedMessages {
  int from = 0;
  int to = 0;
  int tag = 0;
  Bytes size;      // of the first
  Location where;  // of the first's send
  std::int64_t count = 0;
  /// Ready-mode messages that the receiver threw away, since no receive was posted.
  bool discarded = false;
};

struct Hang {
  std::vector<StuckThread> stuck;  // by rank
  /// Ranks that wait for each other, each for the next; empty if there is no such cycle.
  std::vector<int> cycle;
  /// Why messages that were sent cannot arrive. Empty if the program alone is to blame.
  std::vector<std::string> transport_faults;
  /// The job was killed, for the first of those reasons.
  bool out_of_memory = false;
};

/// Point-to-point calls, those inside collectives too.
struct RequestCounts {
  std::int64_t posted = 0;
  std::int64_t completed = 0;
};

struct NodeUse {
  /// The share of the node's cores that `top` would show as busy: over the run, and in a hang.
  double cpu = 0;
  double cpu_in_hang = 0;
  /// The most that the library's message buffers took.
  Bytes buffer_memory;
};

/// The part of a run's steady loops that was worked out from earlier iterations, not simulated.
struct Skipped {
  std::int64_t iterations = 0;
  Time time;
  double events = 0;  // that it would have taken
};

/// What one run of a job did.
struct JobReport {
  bool hung = false;
  Time time;  // when the last rank ended, or the last call that could be made was made
  std::int64_t messages = 0;
  Bytes bytes;
  RequestCounts sends;
  RequestCounts receives;
  std::int64_t peak_unexpected = 0;
  std::int64_t rnr_stalls = 0;
  std::int64_t retransmissions = 0;
  /// The longest that a process takes to unpin its buffers, after `time`.
  Time exit_time;
  std::uint64_t events = 0;
  Skipped skipped;  // all but `events` include it
  std::vector<NodeUse> nodes;
  std::vector<LinkLoad> busiest_links;
  std::vector<UnmatchedMessages> unmatched;
  /// Things the user should know, such as requests that were never waited for.
  std::vector<std::string> notices;
  Hang hang;
};

}  // namespace weft
