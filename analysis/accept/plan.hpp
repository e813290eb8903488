#pragma once

#include <string>
#include <vector>

#include "platforms/platform.hpp"
#include "sim/units.hpp"

namespace weft {

struct PlannedPair {
  int from = 0;  // a node, which sends in osu_bw
  int to = 0;
  int rail = 0;
  /// Pairs of one turn have no switch in common at their ends, so that they keep apart whatever the
  /// real routes are. From 1; 0 for a pair on one switch.
  int turn = 0;
};
using PlannedRound = std::vector<PlannedPair>;

/// A benchmark that each pair runs, over the sizes of the acceptance sheet.
struct PlannedRun {
  std::string benchmark;
  Bytes least;
  Bytes most;
  Time time;  // an estimate, without the launch
};

/// Rounds of pairs. Those of a round share no node and no link.
struct AcceptancePlan {
  std::vector<PlannedRound> rounds;
  std::vector<PlannedRun> runs;
  /// Those that are tested one at a time. A bond counts as one.
  int rails = 1;

  // Cables between switches, each as one of its links.
  std::vector<int> crossed;       // in each direction that some route takes
  std::vector<int> unrouted;      // by any route between two nodes
  std::vector<int> alike;         // crossed by just the same pairs as another cable
  int one_way = 0;                // of those crossed, how many no route takes the other way
  std::vector<int> few_partners;  // nodes that have fewer than two on some rail

  [[nodiscard]] std::int64_t pairs() const;
  /// If every run succeeds at once.
  [[nodiscard]] Time duration() const;
};

/// Crosses every cable that routes use, and gives each node two partners on each rail, one of them
/// on its own switch. Adds pairs until no two cables are crossed by the same ones, where any can.
AcceptancePlan plan_acceptance(const Platform& platform);

}  // namespace weft
