#include <fmt/core.h>

#include "platforms/schema.hpp"
#include "report/explain/diagnosis.hpp"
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
    case hypothesis:
      return hypothesis_text(mechanism);
  }
  return "";
}

}  // namespace weft
