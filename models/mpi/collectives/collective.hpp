#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/host/buffer.hpp"

namespace weft {

class Placement;
struct CollectiveRules;

enum class Collective : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  allgather,
  alltoall,
  alltoallv,
  reduce_scatter,
  gather,
  scatter,
};

inline constexpr std::size_t collective_count = 10;

/// As a scenario spells it.
const char* name_of(Collective collective);

/// algorithms.hpp says which collective has which.
enum class Algorithm : std::uint8_t {
  library_choice,
  binary,
  binomial,
  binomial_doubling,
  bruck,
  butterfly,
  chain,
  dissemination,
  k_nomial,
  linear,
  linear_nonblocking,
  linear_sync,
  neighbour_exchange,
  pairwise,
  pipeline,
  rabenseifner,
  recursive_doubling,
  recursive_halving,
  ring,
  scatter_doubling,
  scatter_ring,
  scattered,
  segmented_ring,
  split_binary,
  two_process,
};

/// A group of ranks with its own matching context. Made once and shared by its members.
struct Communicator {
  int context = 0;  // 0 is the world; no two communicators of a run share one
  /// World ranks, in the communicator's order; empty for the world.
  std::vector<int> members;
};

struct CollectiveCall {
  Collective kind = Collective::barrier;
  Algorithm algorithm = Algorithm::library_choice;
  Bytes size;  // as OSU counts it
  int root = 0;
  const Communicator* communicator = nullptr;  // null for the world
  int rank = 0;                                // the caller's, in the communicator
  /// For alltoallv, the bytes sent to each member; alive until the call ends.
  const std::vector<Bytes>* sizes = nullptr;
};

/// One thing that a rank does in a collective.
struct Action {
  enum class Kind : std::uint8_t { send, receive, copy, reduce };

  /// How a copy picks its pieces. Packing takes every second run of `source_offset` bytes, and
  /// unpacking fills every second run of `target_offset` bytes.
  enum class Order : std::uint8_t { forward, reversed, pack, unpack };

  Kind kind = Kind::send;
  Order order = Order::forward;
  int peer = 0;   // a world rank
  Bytes size;     // Bytes::limit() for a receive of alltoallv, where only the sender knows it
  Buffer source;  // of a send, copy or reduce
  Buffer target;  // of a receive, copy or reduce
  /// Where the bytes start. They wrap round at the buffer's extent.
  Bytes source_offset;
  Bytes target_offset;
  /// How many separate blocks a copy handles, each with its own bookkeeping.
  int pieces = 1;
};

/// One rank's part in one collective, unfolded a round at a time. A round's actions start in order,
/// without blocking; the next round starts when all of them are complete. A copy or reduce is
/// complete before the action after it starts.
class Schedule {
 public:
  virtual ~Schedule() = default;

  /// Appends the next round to the empty `round`. Returns false once there is none.
  virtual bool next_round(std::vector<Action>& round) = 0;
};

/// Chooses algorithms by a library's rules, for the ranks of one run. The rules and the placement
/// must outlive it, and it its schedules.
class CollectivePlanner {
 public:
  CollectivePlanner(const CollectiveRules& rules, const Placement& placement);
  ~CollectivePlanner();

  [[nodiscard]] std::unique_ptr<Schedule> plan(const CollectiveCall& call);

  /// The algorithms that the calling rank runs, in words: "ring", or for a two-level form
  /// "binomial reduce within the node, then ...".
  [[nodiscard]] std::string describe(const CollectiveCall& call);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
