#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

enum class FaultKind : std::uint8_t {
  lost_completion,        // from `at`, `rank` sees no completion of its sends to `peer`
  lost_credit,            // from `at`, `rank` gets no credits back from `peer`
  stalled_receive_queue,  // from `at`, `rank` posts no more receive buffers to its adapter
  paused_rank,            // `rank` does not run from `at`, for `duration`
  link_down,              // from `at`, the cable at `node`'s `port` carries nothing
};

/// Something broken on purpose, to see how a run then behaves.
struct Fault {
  FaultKind kind = FaultKind::paused_rank;
  Time at;
  Time duration = Time::never();
  int rank = 0;
  int peer = 0;
  int node = 0;
  int port = 0;
  int line = 0;
};

}  // namespace weft
