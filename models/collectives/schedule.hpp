#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/collectives/collective.hpp"

namespace weft {

class Placement;
struct CollectiveRules;

/// One thing that a rank does in a collective.
struct Action {
  enum class Kind : std::uint8_t {
    send,
    receive,
    copy,
    reduce,
    withdraw,  // takes back, at no cost, the receive that `peer` posted for a block that is empty
    signal,    // sets a flag in shared memory for `peer`
    await,     // the next flag from `peer`
    claim,     // one of `pieces` cells that `peer` is to read, once it has left one free
    release,   // a cell that `peer` claimed
    allocate,  // `pieces` temporaries of `size`, for the length of the call
  };

  /// How a copy picks its pieces. Packing takes every second run of `source_offset` bytes, and
  /// unpacking fills every second run of `target_offset` bytes. Mirroring reverses the bits of each
  /// piece's number.
  enum class Order : std::uint8_t { forward, reversed, mirrored, pack, unpack };

  /// A plain send blocks if it is its round's only one; an immediate one is always an isend.
  enum class Send : std::uint8_t { plain, immediate, synchronous };

  Kind kind = Kind::send;
  Order order = Order::forward;
  Send send = Send::plain;
  bool from_peer = false;  // the source of a copy or reduce is `peer`'s
  int peer = 0;            // a world rank
  Bytes size;     // Bytes::limit() for a receive of alltoallv, where only the sender knows it
  Buffer source;  // of a send, copy or reduce
  Buffer target;  // of a receive, copy or reduce
  /// Where the bytes start. They wrap round at the buffer's extent.
  Bytes source_offset;
  Bytes target_offset;
  /// How many separate blocks a copy handles, each with its own bookkeeping.
  int pieces = 1;

  /// Whether its round waits for it.
  [[nodiscard]] bool stays_open() const {
    return kind == Kind::send || kind == Kind::receive || kind == Kind::await ||
           kind == Kind::claim;
  }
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
