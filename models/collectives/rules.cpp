#include "models/collectives/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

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

/// For a call that no rule covers: one that suits any rank count.
Algorithm general_algorithm(Collective kind) {
  switch (kind) {
    case Collective::barrier:
      return Algorithm::dissemination;
    case Collective::allreduce:
    case Collective::scan:
    case Collective::exscan:
      return Algorithm::recursive_doubling;
    case Collective::allgather:
    case Collective::allgatherv:
      return Algorithm::ring;
    case Collective::alltoall:
    case Collective::alltoallv:
      return Algorithm::pairwise;
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
      return Algorithm::recursive_halving;
    default:
      return Algorithm::binomial;
  }
}

/// Whether the data is too short to be shared out as `method` does.
bool too_short(const Method& method, const CollectiveCall& call, int ranks) {
  const std::int64_t elements = ceil_div(call.size, Bytes(call.element));
  switch (method.algorithm) {
    case Algorithm::rabenseifner:
      return elements < std::bit_floor(static_cast<unsigned>(ranks));
    case Algorithm::ring:
    case Algorithm::segmented_ring:
      return call.kind == Collective::allreduce && elements < ranks;
    case Algorithm::scatter_doubling:
    case Algorithm::scatter_ring:
      return call.size < Bytes(ranks);
    case Algorithm::split_binary:
      return call.size / 2 < std::max(method.segment, 1_B);
    default:
      return false;
  }
}

/// The algorithm of `method` if it suits the call, else the one that takes its place.
Algorithm suited(const CollectivePolicy& policy, const Method& method, const CollectiveCall& call,
                 int ranks) {
  const Algorithm for_count = for_ranks(method, call.kind, ranks).algorithm;
  const bool is_short = too_short(method, call, ranks);
  if (for_count == method.algorithm && !is_short) return for_count;
  const auto listed = policy.fallbacks.find(method.algorithm);
  if (listed != policy.fallbacks.end()) return listed->second;
  // Bytes can be shared out however few they are; elements cannot.
  return is_short && call.kind != Collective::bcast ? general_algorithm(call.kind) : for_count;
}

}  // namespace

Method default_method(Algorithm algorithm) {
  // 32 peers is MPICH's figure and 1 MiB Open MPI's; the others are assumed.
  switch (algorithm) {
    case Algorithm::k_nomial:
      return {.algorithm = algorithm, .width = 4};
    case Algorithm::chain:
      return {.algorithm = algorithm, .width = 4, .segment = 64_KiB};
    case Algorithm::pipeline:
    case Algorithm::split_binary:
      return {.algorithm = algorithm, .segment = 64_KiB};
    case Algorithm::segmented_ring:
      return {.algorithm = algorithm, .segment = 1_MiB};
    case Algorithm::scattered:
    case Algorithm::linear_sync:
      return {.algorithm = algorithm, .width = 32};
    default:
      return {.algorithm = algorithm};
  }
}

bool takes_segments(Collective kind, Algorithm algorithm) {
  using enum Algorithm;
  if (kind == Collective::allreduce) return algorithm == segmented_ring;
  if (kind == Collective::gather) return algorithm == linear_sync;
  return (kind == Collective::bcast || kind == Collective::reduce) && algorithm != linear &&
         algorithm != rabenseifner && algorithm != scatter_doubling && algorithm != scatter_ring;
}

Method for_ranks(Method method, Collective kind, int ranks) {
  if (kind != Collective::allgather && kind != Collective::allgatherv) return method;
  if (method.algorithm == Algorithm::recursive_doubling && !is_power_of_two(ranks)) {
    return default_method(Algorithm::bruck);
  }
  if (method.algorithm == Algorithm::neighbour_exchange && ranks % 2 != 0) {
    return default_method(Algorithm::ring);
  }
  return method;
}

const CollectiveRule* CollectivePolicy::rule_for(const CollectiveCall& call, int ranks,
                                                 int nodes) const {
  const auto found = std::ranges::find_if(rules, [&](const CollectiveRule& rule) {
    return applies(rule, call, ranks, by_whole_vector) &&
           (!rule.needs_power_of_two || is_power_of_two(nodes));
  });
  return found == rules.end() ? nullptr : &*found;
}

Method CollectivePolicy::choose(const CollectiveCall& call, int ranks) const {
  for (const CollectiveRule& rule : rules) {
    if (!applies(rule, call, ranks, by_whole_vector)) continue;
    if (rule.forced && rule.method.algorithm == Algorithm::two_process && ranks > 2) {
      throw InputError(
          fmt::format("{} is forced to its algorithm for two processes, with which the library "
                      "fails on {} ranks; force another",
                      name_of(call.kind), ranks));
    }
    const Algorithm algorithm = suited(*this, rule.method, call, ranks);
    if (algorithm == rule.method.algorithm) return rule.method;
    if (algorithm == Algorithm::library_choice) continue;
    Method fallback = default_method(algorithm);
    if (takes_segments(call.kind, algorithm)) fallback.segment = rule.method.segment;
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
