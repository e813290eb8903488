#pragma once

#include <vector>

#include "analysis/derive/layout.hpp"
#include "models/mpi/operation.hpp"

namespace weft {

class Trace;

/// A communicator whose members are evenly spaced in the world.
struct GroupShape {
  int members = 0;  // 0 for the world
  int stride = 0;

  friend auto operator<=>(const GroupShape&, const GroupShape&) = default;
};

/// Something that ranks do again and again: an exchange, a round of messages or a collective.
struct Activity {
  /// What tells it from the others.
  struct Key {
    std::optional<Collective> collective;
    bool nonblocking = false;
    GroupShape group;
    Relation relation = Relation::neighbour;  // of any other than a collective
    /// An exchange's neighbours, sorted.
    std::vector<Offset> offsets;
    /// Whether an exchange's rank computes between receiving and sending on, as in a wavefront.
    bool is_sweep = false;
    Call call = Call::send;  // of an exchange: or put, or get
    int size_class = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  Key key;
  /// How often a rank does it in the whole run.
  double count = 0;
  /// The mean bytes: for an exchange, of each neighbour's message.
  std::vector<double> sizes;
  /// The share of the loop's computing that is done while it is under way, or within a sweep.
  double overlap = 0;
  /// Of a burst, the share that is done before each of its turns.
  double lead = 0;
  bool is_set_up = false;
  /// Whether it is done several times before anything else is.
  bool is_burst = false;

  [[nodiscard]] bool is_exchange() const { return !key.offsets.empty(); }
};

/// The rank that computes longest, beside the others. Times are in seconds.
struct BusiestRank {
  int rank = -1;  // for a profile
  double set_up_work = 0;
  double loop_work = 0;
  /// The others' mean computing over that of all, and their own imbalance.
  double others_share = 1;
  double others_imbalance = 0;
};

/// What one recording does, without the order of its calls.
struct Outline {
  int ranks = 0;
  RankLayout layout;
  double steps = 1;
  /// In the order of the last step.
  std::vector<Activity> activities;
  // The mean over the ranks, in seconds.
  double set_up_work = 0;
  double loop_work = 0;
  /// By how much the busiest rank computes more than the mean.
  double imbalance = 0;
  BusiestRank busiest;
  std::map<Relation, Volume> traffic;
  /// Whether some communicator's members are not evenly spaced, or some collective's blocks uneven.
  bool has_odd_groups = false;
  bool has_uneven_blocks = false;
  bool has_locks = false;
};

// Each reads the trace through once, and keeps nothing that grows with its length.
TrafficGraph traffic_of(const Trace& trace);
Outline outline_of(const Trace& trace, const RankLayout& layout);

/// So that sizes which wander stay together, each class spans a factor of 16.
int size_class_of(double bytes);

/// The messages of the whole job when each rank does once what `relation` names.
double messages_in_round(Relation relation, int ranks);

}  // namespace weft
