#pragma once

#include <span>

#include "models/mpi/thread.hpp"

namespace weft {

/// Ends the reason of a thread whose polling loop has a count, and would give up at last.
inline constexpr const char* endless_loop_remark = "; a loop this long counts as endless";

/// An open request that holds a thread up.
struct Awaited {
  enum class State : std::uint8_t {
    no_message,  // a receive that nothing matches
    part_received,
    needs_receive,   // a synchronous send
    needs_buffer,    // a send that a library may complete without its receive
    never_received,  // the same, where buffering would bring no receive
    cannot_leave,
    locked_out,
    not_joined,  // a non-blocking collective
  };

  State state = State::no_message;
  int line = 0;
  int peer = 0;  // or any_source
  int tag = 0;
  bool in_collective = false;
  Bytes size;
};

/// Works out who waits for whom once no event is left. `threads` holds `per_rank` for each rank.
void diagnose_hang(std::span<const Thread> threads, int per_rank, const Library& library,
                   const Workload& workload, Hang& hang);

/// Fills in a stuck thread's reason, and whom it waits for, from the requests that hold it up.
void describe_wait(StuckThread& stuck, std::vector<Awaited> awaited, bool needs_only_one);

/// Ranks that each wait for the next; empty if there are none.
std::vector<int> find_cycle(const std::vector<StuckThread>& stuck, std::size_t ranks);

}  // namespace weft
