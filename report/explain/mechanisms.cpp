#include <fmt/core.h>

#include "platforms/schema.hpp"
#include "report/explain/wording.hpp"

namespace weft {
namespace {

/// How `key` costs time, or else its help; "" if it is not declared.
std::string declared_mechanism(const std::string& key) {
  const Parameter* parameter = Schema::get().find(key);
  if (parameter == nullptr) return "";
  return parameter->mechanism.empty() ? "What it sets: " + parameter->help
                                      : std::string(parameter->mechanism);
}

}  // namespace

std::string mechanism_text(const Mechanism& mechanism) {
  const std::vector<std::string>& names = mechanism.names;
  using enum Mechanism::Kind;
  switch (mechanism.kind) {
    case declared:
      return declared_mechanism(names.at(0));
    case set_by_job_size:
      return declared_mechanism(names.at(0)) +
             " The library's default changes with the size of the job.";
    case declared_remedy:
      return names.at(0);
    case algorithm_in_use:
      return fmt::format("The library runs {} for {} here.", names.at(0), names.at(1));
    case algorithm_changes:
      return fmt::format("The algorithm of {} changes: it is {} with {}, but {} with {}.",
                         names.at(0), names.at(1), names.at(2), names.at(3), names.at(4));
    case ranks_dealt_round_nodes:
      return "Ranks are dealt round the nodes, so neighbours talk over the network.";
    case ranks_on_one_socket:
      return "The ranks fill one socket first, and share its cache and memory.";
    case ranks_across_sockets:
      return "Neighbouring ranks are on different sockets, so their messages cross between them.";
    case pinned_buffers:
      return "The library's message buffers are pinned, so they must fit a node's memory.";
    case path_shared_with_congestion:
      return "The victim shares a link with traffic that is bound for the congested one, and stops "
             "whenever that does. On a path of its own it is out of the way.";
    case link_rate:
      return fmt::format("A link has come up as {}. '{}' on each node shows the rate.", names.at(0),
                         names.at(1));
    case one_link_rate:
      return fmt::format("One node's link, which need not be node 1's, has come up as {}.",
                         names.at(0));
    case slot:
      return fmt::format(
          "The adapter's slot runs as {}. 'lspci -vv' shows its speed and width under LnkSta.",
          names.at(0));
    case eager_limit:
      return fmt::format(
          "The eager limit lies between {} and {}. Look for it in the job's environment and in the "
          "library's site-wide settings.",
          names.at(0), names.at(1));
    case one_adapter:
      return "Only one of a node's adapters carries traffic.";
    case one_port:
      return "Only one port of the adapter carries traffic.";
    case no_registration_cache:
      return "The registration cache is off.";
    case blocking_waits:
      return "Waiting ranks sleep, and do not spin.";
    case least_mtu:
      return "The connection's MTU is the least possible.";
    case no_single_copy:
      return "The kernel's single copy between processes is not in use.";
    case no_jumbo_frames:
      return "Jumbo frames are not in use; 'ip link' shows the MTU.";
    case no_receive_offload:
      return "Receive offload is off; see 'ethtool -k'.";
    case no_segmentation_offload:
      return "Segmentation offload is off; see 'ethtool -k'.";
  }
  return "";
}

}  // namespace weft
