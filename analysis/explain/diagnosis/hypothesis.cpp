#include "analysis/explain/diagnosis/hypothesis.hpp"

#include <algorithm>
#include <vector>

namespace weft {

const Prior& prior_of(Hypothesis hypothesis) {
  using enum Hypothesis;
  // The odds are assumed. They follow public reports, in which settings far outnumber hardware.
  static const std::vector<Prior> priors = {
      {far_card, "placement", 0.2},
      {across_sockets, "placement", 0.05},
      {.hypothesis = one_node, .kind = "placement", .odds = 0.1, .may_speed_up = true},
      {two_nodes, "placement", 0.01},
      {.hypothesis = dealt_round_nodes, .kind = "placement", .odds = 0.03, .may_speed_up = true},
      {shared_core, "oversubscription", 0.1},
      {sleeping_waits, "oversubscription", 0.005},
      {tcp_over_fabric, "transport", 0.15},
      {tcp_over_ethernet, "transport", 0.15},
      {.hypothesis = other_interface, .kind = "transport", .odds = 0.15, .may_speed_up = true},
      {.hypothesis = rdma_for_tcp, .kind = "transport", .odds = 0.05, .may_speed_up = true},
      {no_offload, "transport", 0.02},
      {slow_interrupts, "transport", 0.02},
      {socket_buffers, "socket-buffer", 0.2},
      {through_adapter, "shared-memory", 0.08},
      {long_through_adapter, "shared-memory", 0.04},
      {through_loopback, "shared-memory", 0.08},
      {no_single_copy, "shared-memory", 0.05},
      {eager_limit, "threshold", 0.15},
      {no_registration_cache, "registration", 0.05},
      {copied_rendezvous, "registration", 0.03},
      {algorithm, "algorithm", 0.15},
      {fewer_rails, "rails", 0.2},
      {one_bond_link, "rails", 0.3},
      {shared_uplinks, "route", 0.15},
      {small_mtu, "mtu", 0.05},
      {link_rate, "link", 0.1, false, true},
      {one_link_rate, "link", 0.08, false},
      {slot, "bus", 0.08, false, true},
      {no_gpudirect, "gpudirect", 0.3},
      {fewer_adapters, "rails", 0.3},
      {sockets_on_fabric, "transport", 0.15},
      {sockets_on_ethernet, "transport", 0.15},
      {no_p2p, "shared-memory", 0.1},
      {nccl_choice, "algorithm", 0.15},
      {few_channels, "algorithm", 0.03},
      {costly_threshold, "threshold"},
      {costly_algorithm, "algorithm"},
      {unknown_threshold, "threshold"},
      {unknown_algorithm, "algorithm"},
      {costly_nccl_choice, "algorithm"},
      {unknown_nccl_choice, "algorithm"},
  };
  return *std::ranges::find(priors, hypothesis, &Prior::hypothesis);
}

}  // namespace weft
