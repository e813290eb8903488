#pragma once

#include <cstdint>

#include "models/transports/protocol_params.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class Progress : std::uint8_t { in_calls, async };
enum class OnNode : std::uint8_t { shared_memory, network, network_for_long };

/// A rank's sends to itself.
struct SelfParams {
  bool buffered = true;
  Bytes eager_limit;
};

struct MpiParams {
  ProtocolParams network;
  ProtocolParams shm;
  SelfParams self;
  OnNode on_node = OnNode::shared_memory;
  Progress progress = Progress::in_calls;
  int poll_batch = 0;
  Time call_overhead;
  Time collective_overhead;
  Time poll_overhead;
  Time lock_overhead;
  Time cooling_time;
  Time cold_library;
  Time cold_kernel;
  bool discards_ready = false;
  bool blocking_sendrecv = true;
};

}  // namespace weft
