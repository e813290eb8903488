#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// What may be wrong with a real cluster, or with the way in which a benchmark was run on it. Each
/// comment says what the hypothesis is told with.
enum class Hypothesis : std::uint8_t {
  far_card,
  across_sockets,
  one_node,
  two_nodes,
  dealt_round_nodes,
  shared_core,
  sleeping_waits,
  tcp_over_fabric,
  tcp_over_ethernet,  // the link
  other_interface,    // the link
  rdma_for_tcp,       // the link
  no_offload,         // its name in ethtool
  slow_interrupts,    // the gap
  socket_buffers,     // their size
  through_adapter,
  long_through_adapter,
  through_loopback,
  no_single_copy,
  eager_limit,  // the sizes on either side
  no_registration_cache,
  copied_rendezvous,
  algorithm,       // the collective, the algorithm, and the sizes or ""
  fewer_rails,     // those in use, and those that there are
  one_bond_link,   // likewise
  shared_uplinks,  // their number
  small_mtu,       // the MTU, and the tool that shows it
  link_rate,       // the link, and the tool that shows it
  one_link_rate,   // the link
  slot,            // the bus
  // These are NCCL's.
  no_gpudirect,
  fewer_adapters,  // those in use, and those that there are
  sockets_on_fabric,
  sockets_on_ethernet,  // the link
  no_p2p,
  nccl_choice,   // the algorithm, the protocol or both, and the sizes or ""
  few_channels,  // their number
  // These come from a step in the measured curve, with the sizes on either side and its height.
  costly_threshold,
  costly_algorithm,
  unknown_threshold,
  unknown_algorithm,
  costly_nccl_choice,
  unknown_nccl_choice,
};

/// What is known of a hypothesis before any measurement.
struct Prior {
  Hypothesis hypothesis;
  std::string_view kind;  // as in JSON
  /// How often it is the cause where it can be, against a healthy machine's 1.
  double odds = 0;
  /// Whether a rerun with another flag rules it out, so that nobody need touch the machine.
  bool is_cheap = true;
  /// Whether it can make a run quicker. Any other must cost time to count.
  bool may_speed_up = false;
};

const Prior& prior_of(Hypothesis hypothesis);

}  // namespace weft
