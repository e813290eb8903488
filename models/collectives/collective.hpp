#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/node/buffer.hpp"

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
  // Only traces have these.
  scan,
  exscan,
  reduce_scatter_block,
  allgatherv,
};

inline constexpr std::size_t collective_count = 14;

/// As a scenario spells it.
const char* name_of(Collective collective);
/// As a rule set spells it, with an i before a non-blocking one.
std::string name_of(Collective collective, bool nonblocking);

/// The number of a row of the table in algorithms.cpp, from 1.
enum class Algorithm : std::uint8_t { library_choice };

/// A group of ranks with its own matching context. Made once and shared by its members.
struct Communicator {
  int context = 0;  // 0 is the world; no two communicators of a run share one
  /// World ranks, in the communicator's order; empty for the world.
  std::vector<int> members;
};

/// Reductions are of floats, unless a trace says otherwise.
inline constexpr Bytes usual_element = 4_B;

struct CollectiveCall {
  Collective kind = Collective::barrier;
  Algorithm algorithm = Algorithm::library_choice;
  Bytes size;  // as OSU counts it; for allgatherv the total, for reduce_scatter_block a block
  int root = 0;
  const Communicator* communicator = nullptr;  // null for the world
  int rank = 0;                                // the caller's, in the communicator
  /// For alltoallv, the bytes sent to each member; alive until the call ends.
  const std::vector<Bytes>* sizes = nullptr;
  /// The same for what it receives, if the members know.
  const std::vector<Bytes>* received = nullptr;
  /// The bytes of an element of a reduction, which no algorithm splits.
  std::int32_t element = usual_element.count();
  /// Libraries have other rules for these, though the call blocks all the same.
  bool nonblocking = false;
  bool in_place = false;
};

/// One thing that a rank does in a collective.
struct Action {
  /// `withdraw` takes back, at no cost, the receive that `peer` posted for a block that is empty.
  enum class Kind : std::uint8_t { send, receive, copy, reduce, withdraw };

  /// How a copy picks its pieces. Packing takes every second run of `source_offset` bytes, and
  /// unpacking fills every second run of `target_offset` bytes. Mirroring reverses the bits of each
  /// piece's number.
  enum class Order : std::uint8_t { forward, reversed, mirrored, pack, unpack };

  Kind kind = Kind::send;
  Order order = Order::forward;
  bool synchronous = false;  // of a send
  int peer = 0;              // a world rank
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
