#pragma once

#include <cstdint>
#include <string_view>

#include "models/mpi/mpi_params.hpp"
#include "models/node/placement.hpp"

namespace weft {

/// How far a message goes, which decides the library's settings for it.
enum class Reach : std::uint8_t { network, shared_memory, self };

inline Reach reach_between(const Placement& placement, bool loopback, int from, int to) {
  if (from == to) return Reach::self;
  return !loopback && placement.node_of(from) == placement.node_of(to) ? Reach::shared_memory
                                                                       : Reach::network;
}

/// The setting that decides whether a send is eager.
struct EagerLimit {
  std::string_view key;  // "" if no setting can make the send eager
  Bytes value;
  Bytes counted_header;  // less any margin, so it may be negative

  /// Negative if not even an empty message is eager.
  [[nodiscard]] Bytes largest_eager() const { return value - counted_header; }
};

inline EagerLimit eager_limit_of(const MpiParams& mpi, Reach reach, bool blocking) {
  const bool network = reach == Reach::network;
  const ProtocolParams& protocol = network ? mpi.network : mpi.shm;
  const Bytes header = protocol.counted_header - protocol.eager_margin;
  if (reach == Reach::self) {
    if (!mpi.self.buffered) return {"", Bytes(), 1_B};
    if (mpi.self.eager_limit > Bytes())
      return {"mpi.self.eager_limit", mpi.self.eager_limit, header};
  }
  if (protocol.has_own_limit(blocking)) {
    return {network ? "mpi.blocking_eager_limit" : "mpi.shm.blocking_eager_limit",
            protocol.blocking_eager_limit, header};
  }
  return {network ? "mpi.eager_limit" : "mpi.shm.eager_limit", protocol.eager_limit, header};
}

}  // namespace weft
