#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "models/node/buffer.hpp"

namespace weft {

class CollectivePlanner;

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
  /// For alltoallv, the bytes sent to each member. For a gather, scatter or allgatherv whose blocks
  /// differ, each member's. Alive until the call returns.
  const std::vector<Bytes>* sizes = nullptr;
  /// The same for what it receives, if the members know.
  const std::vector<Bytes>* received = nullptr;
  /// The bytes of an element of a reduction, which no algorithm splits.
  std::int32_t element = usual_element.count();
  /// Libraries have other rules for these.
  bool nonblocking = false;
  /// Whether the call returns at once, with a request. Older recordings have none.
  bool overlaps = false;
  bool in_place = false;

  [[nodiscard]] int context() const { return communicator != nullptr ? communicator->context : 0; }
};

}  // namespace weft
