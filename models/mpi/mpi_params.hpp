#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class Rendezvous : std::uint8_t { put, get, copy };
enum class Progress : std::uint8_t { in_calls, async };
enum class Waiting : std::uint8_t { spin, yield, block };
enum class OnNode : std::uint8_t { shared_memory, network };

/// How a library uses one channel.
struct ProtocolParams {
  Bytes eager_limit;
  Bytes blocking_eager_limit;
  Bytes counted_header;
  Bytes header;
  Rendezvous rendezvous = Rendezvous::copy;
  Bytes copy_below;
  Bytes fragment;
  Bytes direct_fragment;
  int pipeline_depth = 0;
  int overflow_limit = 0;
  Time send_overhead;
  Time receive_overhead;
  Time rendezvous_overhead;
  bool holds_unexpected = false;
  bool buffers_backlog = false;
  Waiting wait = Waiting::spin;

  [[nodiscard]] bool has_own_limit(bool blocking) const {
    return blocking && blocking_eager_limit > Bytes();
  }
  [[nodiscard]] Bytes largest_eager(bool blocking) const {
    return (has_own_limit(blocking) ? blocking_eager_limit : eager_limit) - counted_header;
  }
};

/// A rank's sends to itself.
struct SelfParams {
  bool buffered = true;
  Bytes eager_limit;
};

struct ShmParams {
  ProtocolParams protocol;
  Bytes queue;
  int cells = 0;
  bool one_queue = false;
  Bytes inline_limit;
  double inline_penalty = 1;
};

struct VerbsParams {
  Bytes inline_limit;
  Bytes zero_copy_from;
  Bytes mtu;
  Bytes stripe_from;
  int max_rails = 0;
  int send_queue = 0;
  int coalesce_from = 0;
  Time channel_overhead;

  int ring_slots = 0;
  Bytes ring_slot;
  int ring_after = 0;
  int ring_peers = 0;
  bool ring_credit_packets = false;

  int credits = 0;
  int credit_batch = 0;
  int srq = 0;
  int srq_max = 0;
  int srq_limit = 0;
  int srq_batch = 0;
  int window = 0;
  Time rnr_timer;

  Bytes buffer;
  int pool = 0;
  int pool_step = 0;
  int registration_cache = 0;
};

struct MpiParams {
  ProtocolParams network;
  VerbsParams verbs;
  ShmParams shm;
  SelfParams self;
  OnNode on_node = OnNode::shared_memory;
  Progress progress = Progress::in_calls;
  int poll_batch = 0;
  Time call_overhead;
  Time collective_overhead;
  Time poll_overhead;
  Time lock_overhead;
  bool discards_ready = false;
};

}  // namespace weft
