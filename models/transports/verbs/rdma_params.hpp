#pragma once

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

/// The adapter.
struct RdmaParams {
  Time latency;
  Time post_time;
  Time request_time;
  Time receive_time;
  Time message_gap;
  Time read_time;
  Time fetch_time;
  Time reconnect_time;
  Bytes inline_receive;
  Time scatter_time;
  Rate stream_rate;
  Rate inline_rate;
  Rate pio_rate;
  Rate store_rate;
  Time dma_call;
  Bytes mtu;
  Bytes packet_overhead;
  Time register_call;
  Time register_page;
  bool puts = true;
  bool gets = true;
};

/// How a library uses it.
struct VerbsParams {
  Bytes inline_limit;
  Bytes zero_copy_from;
  Bytes blocking_zero_copy_from;
  Bytes acknowledged_from;
  Bytes mtu;
  Bytes stripe_from;
  int max_rails = 0;
  int dynamic_from = 0;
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

}  // namespace weft
