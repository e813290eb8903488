#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/mpi/operation.hpp"
#include "models/node/placement.hpp"
#include "scenarios/ranges/effort.hpp"

namespace weft {

struct ClusterParams;
class Interpreter;
struct Program;

/// What one rank does, counted without timing it. Fractions come from means and long loops.
struct RankLoad {
  double calls = 0;
  double messages = 0;  // that it sends, as are the next five
  double network_messages = 0;
  double bytes = 0;
  double queued_bytes = 0;  // through shared memory, and not in a single copy
  double hops = 0;          // as HopCounter counts them
  double peers = 0;
  double computing = 0;  // in seconds
  double open = 0;       // the most requests at once
  /// Those of `messages` that were multiplied out of loops which may settle.
  double steady_messages = 0;
  Effort effort;

  void add(const RankLoad& other, double times);
};

/// The collective call in which a rank holds the most peers and open requests.
struct WidestCollective {
  std::string name;  // "alltoall (linear)"; empty if there is none
  int members = 0;
  RankLoad load;
  /// If it is wide enough to matter: the algorithm in which a rank would hold the fewest.
  std::string leanest;
  RankLoad leanest_load;
};

/// The collective call that takes a rank the most effort.
struct HeaviestCollective {
  std::string call;       // empty if there is none
  std::string algorithm;  // as CollectivePlanner describes it
  double effort = 0;
};

/// What a job will do, from the programs and collective schedules of a few of its ranks.
struct Survey {
  RankLoad mean;
  /// Of the rank that computes longest among them. Never guessed upwards, and so 0 if that could
  /// depend on what is received.
  double computing = 0;
  /// The fewest that any of them was seen to send to; 0 if that could depend on timing.
  double least_peers = 0;
  /// Likewise the fewest new peers for which it posts receives and then sends, without waiting.
  double least_exchange = 0;
  WidestCollective widest;
  HeaviestCollective heaviest;
  /// Of the program's own messages.
  Bytes longest_between_nodes;
  /// Whether a rank has a message of its own under way beside another.
  bool overlaps = false;
  /// Whether the figures may be too high, as a loop may settle, or end on what is received.
  bool repeats = false;
  /// Whether the figures stop short, as where a loop ends on what is received.
  bool partial = false;
  /// Whether a rank met a mistake in the program, which the run should then report.
  bool faulty = false;
};

/// Leaves `interpreter` used up.
Survey survey_program(const ClusterParams& cluster, const Placement& placement,
                      Interpreter& interpreter, const Program& program);
/// For a workload with no loops to go by, which makes so many `calls` in all.
Survey survey_calls(const ClusterParams& cluster, const Placement& placement, Workload& workload,
                    std::int64_t calls);

}  // namespace weft
