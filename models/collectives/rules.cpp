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
  const double rise = bytes / rule.bytes_per_rank;
  return bytes < rule.size_below && (is_total ? size : size * ranks) < rule.total_below &&
         ranks >= rule.ranks_from + rise && ranks < rule.ranks_below + rise &&
         (!rule.needs_power_of_two || is_power_of_two(ranks)) &&
         (!rule.needs_in_place || call.in_place);
}

}  // namespace

bool has_two_level_form(Collective kind) {
  return kind == Collective::barrier || kind == Collective::bcast || kind == Collective::reduce ||
         kind == Collective::allreduce;
}

const CollectiveRule* CollectivePolicy::rule_for(const CollectiveCall& call, Spread spread,
                                                 int nodes) const {
  const int ranks = spread.ranks;
  const auto found = std::ranges::find_if(rules, [&](const CollectiveRule& rule) {
    return applies(rule, call, ranks, by_whole_vector) &&
           (!rule.needs_power_of_two || is_power_of_two(nodes));
  });
  return found == rules.end() ? nullptr : &*found;
}

Method CollectivePolicy::choose(const CollectiveCall& call, Spread spread, Level /*level*/) const {
  const int ranks = spread.ranks;
  for (const CollectiveRule& rule : rules) {
    if (!applies(rule, call, ranks, by_whole_vector)) continue;
    if (rule.forced && ranks > 2 && is_named(rule.method.algorithm, "two-process")) {
      throw InputError(
          fmt::format("{} is forced to its algorithm for two processes, with which the library "
                      "fails on {} ranks; force another",
                      name_of(call.kind), ranks));
    }
    const std::optional<Algorithm> stand_in = stand_in_for(rule.method, call, ranks);
    if (!stand_in) return rule.method;
    const auto listed = fallbacks.find(rule.method.algorithm);
    if (listed != fallbacks.end() && listed->second == Algorithm::library_choice) continue;
    const Algorithm algorithm =
        able_to_run(listed == fallbacks.end() ? *stand_in : listed->second, call, ranks);
    if (algorithm == rule.method.algorithm) return rule.method;
    Method fallback = default_method(algorithm);
    if (row_of(algorithm).defaults.segment) fallback.segment = rule.method.segment;
    return fallback;
  }
  return default_method(general_algorithm(call.kind));
}

void CollectiveRules::fill_gaps() {
  const auto borrow = [](CollectivePolicy& policy, const CollectivePolicy& relative) {
    if (!policy.rules.empty()) return false;
    auto fallbacks = std::move(policy.fallbacks);
    policy = relative;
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
