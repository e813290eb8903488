#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class BondMode : std::uint8_t {
  none,
  balance_rr,
  active_backup,
  balance_xor,
  lacp,
  balance_alb
};
enum class HashPolicy : std::uint8_t { layer2, layer2_3, layer3_4 };
enum class BondSwitches : std::uint8_t { per_link, trunk };

struct BondingParams {
  BondMode mode = BondMode::none;
  HashPolicy hash = HashPolicy::layer2;
  BondSwitches switches = BondSwitches::trunk;
  HashPolicy switch_hash = HashPolicy::layer2;
  Time monitor_interval;

  [[nodiscard]] bool enabled() const { return mode != BondMode::none; }
  /// Whether each port of a node has a network of its own.
  [[nodiscard]] bool separate_switches() const {
    return enabled() && switches == BondSwitches::per_link;
  }
};

struct EthernetCardParams {
  Time latency;
  Rate rate;
  Time frame_gap;
  Rate flow_rate;
  Bytes flow_burst;
  bool segmentation_offload = false;
  bool receive_offload = false;
  int queues = 1;
  Time interrupt_gap;
  Time bulk_interrupt_gap;
  Bytes bulk_size;
};

/// What the kernel's network stack costs a core.
struct StackCosts {
  Time system_call;
  Time poll;
  double loopback_return = 0;
  Time send;
  Time receive;
  Time frame;
  Time interrupt;
  Time out_of_order;
  Rate copy_rate;
};

struct TcpParams {
  Bytes mtu;
  Bytes frame_overhead;
  bool timestamps = true;
  Bytes send_buffer;
  Bytes receive_buffer;
  Bytes transmit_queue;
  int initial_window = 0;
  int reordering = 0;
  int max_reordering = 0;
  int max_burst = 0;
  Time retransmission_timeout;
  Time probe_timeout;
  int retries = 0;
  StackCosts costs;
  EthernetCardParams card;
  BondingParams bonding;
};

}  // namespace weft
