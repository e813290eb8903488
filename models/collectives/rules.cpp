#include "models/collectives/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "models/collectives/algorithms.hpp"
#include "sim/error.hpp"

namespace weft {
namespace {

bool is_power_of_two(int ranks) {
  return std::has_single_bit(static_cast<unsigned>(ranks));
}

bool applies(const CollectiveRule& rule, const CollectiveCall& call, int ranks,
             bool by_whole_vector) {
  const auto size = static_cast<double>(call.size.count()) * (by_whole_vector ? ranks : 1);
  const bool is_total = call.kind == Collective::allgatherv;
  const double bytes = is_total ? size / ranks : size;
  const double total = is_total ? size : size * ranks;
  const double rise = bytes / rule.bytes_per_rank;
  const bool from_total = is_total || call.kind == Collective::allgather;
  return bytes < rule.size_below && total < rule.total_below &&
         (from_total ? total : bytes) >= rule.size_from && ranks >= rule.ranks_from + rise &&
         ranks < rule.ranks_below + rise && (!rule.needs_power_of_two || is_power_of_two(ranks)) &&
         (!rule.needs_in_place || call.in_place);
}

/// The first of `rules` that applies and that `accept` takes. A forced rule with no algorithm
/// passes the call on to those that are not forced.
template <class Accept>
const CollectiveRule* first_of(const std::vector<CollectiveRule>& rules, const CollectiveCall& call,
                               Spread spread, bool by_whole_vector, Accept accept) {
  bool unforced = false;
  for (const CollectiveRule& rule : rules) {
    if ((unforced && rule.forced) || !applies(rule, call, spread.ranks, by_whole_vector)) continue;
    if (spread.nodes == 1 && row_of(rule.method.algorithm).in_switches) continue;
    unforced = unforced || rule.method.algorithm == Algorithm::library_choice;
    if (!(unforced && rule.forced) && accept(rule)) return &rule;
  }
  return nullptr;
}

/// What runs where `rule` applies. Empty if that is left to the later rules.
std::optional<Method> method_of(const CollectiveRule& rule, const CollectivePolicy& policy,
                                const CollectiveCall& call, Spread spread) {
  if (rule.forced && spread.ranks > 2 && is_named(rule.method.algorithm, "two-process")) {
    throw InputError(
        fmt::format("{} is forced to its algorithm for two processes, with which the library "
                    "fails on {} ranks; force another",
                    name_of(call.kind), spread.ranks));
  }
  const std::optional<Algorithm> stand_in = stand_in_for(rule.method, call, spread);
  if (!stand_in) return rule.method;
  const auto listed = policy.fallbacks.find(rule.method.algorithm);
  const Algorithm wanted = listed == policy.fallbacks.end() ? *stand_in : listed->second;
  if (wanted == Algorithm::library_choice) return std::nullopt;
  const Algorithm algorithm = able_to_run(wanted, call, spread);
  if (algorithm == rule.method.algorithm) return rule.method;
  Method fallback = default_method(algorithm);
  if (row_of(algorithm).defaults.segment) fallback.segment = rule.method.segment;
  return fallback;
}

}  // namespace

bool has_two_level_form(Collective kind) {
  using enum Collective;
  return kind == barrier || kind == bcast || kind == reduce || kind == allreduce ||
         kind == allgather || kind == reduce_scatter || kind == gather || kind == scatter;
}

const CollectiveRule* CollectivePolicy::rule_for(const CollectiveCall& call, Spread spread,
                                                 int nodes) const {
  return first_of(rules, call, spread, by_whole_vector, [&](const CollectiveRule& rule) {
    return !rule.needs_power_of_two || is_power_of_two(nodes);
  });
}

Method CollectivePolicy::choose(const CollectiveCall& call, Spread spread, Level level) const {
  std::optional<Method> method;
  const auto look_in = [&](const std::vector<CollectiveRule>& list) {
    first_of(list, call, spread, by_whole_vector, [&](const CollectiveRule& rule) {
      method = method_of(rule, *this, call, spread);
      return method.has_value();
    });
  };
  if (level == Level::within_node) look_in(levels.within_node);
  if (level == Level::among_nodes) look_in(levels.among_nodes);
  if (!method) look_in(rules);
  return method ? *method : default_method(general_algorithm(call.kind));
}

void CollectiveRules::fill_gaps() {
  const auto borrow = [](CollectivePolicy& policy, const CollectivePolicy& relative) {
    if (!policy.rules.empty()) return false;
    auto fallbacks = std::move(policy.fallbacks);
    policy = relative;
    policy.levels = {.size_below = relative.levels.size_below};
    if (!fallbacks.empty()) policy.fallbacks = std::move(fallbacks);
    return true;
  };
  borrow((*this)[Collective::allgatherv], (*this)[Collective::allgather]);
  CollectivePolicy& blocks = (*this)[Collective::reduce_scatter_block];
  blocks.by_whole_vector = borrow(blocks, (*this)[Collective::reduce_scatter]);
  for (std::size_t i = 0; i < collective_count; ++i)
    borrow(policies.at(collective_count + i), policies.at(i));
}

}  // namespace weft
