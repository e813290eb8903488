#pragma once

#include <optional>
#include <vector>

#include "models/collectives/script.hpp"

namespace weft {

/// A communicator's ranks, grouped by the node that they run on. A node's first is its leader.
class NodeGroups {
 public:
  NodeGroups(const Team& everyone, const Placement& placement);

  [[nodiscard]] bool are_equal() const { return equal_; }
  [[nodiscard]] int ranks() const { return static_cast<int>(seats_.size()); }
  [[nodiscard]] int nodes() const { return static_cast<int>(starts_.size()) - 1; }
  /// Of a rank of the communicator: which group it is in, and where in that.
  [[nodiscard]] int node_of(int rank) const { return seats_[static_cast<std::size_t>(rank)].node; }
  [[nodiscard]] int seat_of(int rank) const { return seats_[static_cast<std::size_t>(rank)].seat; }

  [[nodiscard]] Team node_team(int rank, int root_seat) const;
  /// Those in the caller's seat, which must be the first unless the groups are equal.
  [[nodiscard]] Team leader_team(int rank, int root_node) const;

 private:
  struct Seat {
    int node;
    int seat;
  };

  std::vector<Seat> seats_;
  std::vector<int> members_;  // world ranks, node after node
  std::vector<int> starts_;   // of each node in `members_`, and of the end
  std::vector<int> leaders_;  // world ranks, seat after seat if the groups are equal
  bool equal_ = false;
};

/// One rank's call of a two-level collective, as a series of flat ones.
struct TwoLevelCall {
  static constexpr int stages = 3;

  const CollectiveRules* rules;
  const NodeGroups* groups;
  CollectiveCall whole;  // names an algorithm only if that runs in the switches

  /// Whether the collective has a form for these ranks.
  [[nodiscard]] bool is_possible() const;
  /// The pieces on which the stages work at once; 0 if they take the whole in turn.
  [[nodiscard]] Bytes segment() const;
  /// Empty if the rank sits that stage out. The middle stage is the one among the leaders.
  [[nodiscard]] std::optional<Task> stage(int index) const;
};

}  // namespace weft
