#include "models/mpi/collectives/rules.hpp"

#include <algorithm>
#include <bit>

namespace weft {
namespace {

bool is_power_of_two(int ranks) {
  return std::has_single_bit(static_cast<unsigned>(ranks));
}

bool applies(const CollectiveRule& rule, Bytes size, int ranks) {
  const auto bytes = static_cast<double>(size.count());
  const double rise = bytes / rule.bytes_per_rank;
  return bytes < rule.size_below && bytes * ranks < rule.total_below &&
         ranks >= rule.ranks_from + rise && ranks < rule.ranks_below + rise &&
         (!rule.needs_power_of_two || is_power_of_two(ranks));
}

/// For a call that no rule covers: one that suits any rank count.
Algorithm general_algorithm(Collective kind) {
  switch (kind) {
    case Collective::barrier:
      return Algorithm::dissemination;
    case Collective::allreduce:
      return Algorithm::recursive_doubling;
    case Collective::allgather:
      return Algorithm::ring;
    case Collective::alltoall:
    case Collective::alltoallv:
      return Algorithm::pairwise;
    case Collective::reduce_scatter:
      return Algorithm::recursive_halving;
    default:
      return Algorithm::binomial;
  }
}

/// Libraries do not split a vector among more ranks than it has elements.
bool too_short(Algorithm algorithm, Collective kind, Bytes size, int ranks) {
  const std::int64_t elements = ceil_div(size, reduced_element);
  if (algorithm == Algorithm::rabenseifner)
    return elements < std::bit_floor(static_cast<unsigned>(ranks));
  const bool ring = algorithm == Algorithm::ring || algorithm == Algorithm::segmented_ring;
  return kind == Collective::allreduce && ring && elements < ranks;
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

Method for_ranks(Method method, Collective kind, int ranks) {
  if (kind != Collective::allgather) return method;
  if (method.algorithm == Algorithm::recursive_doubling && !is_power_of_two(ranks)) {
    return default_method(Algorithm::bruck);
  }
  if (method.algorithm == Algorithm::neighbour_exchange && ranks % 2 != 0) {
    return default_method(Algorithm::ring);
  }
  return method;
}

Method CollectiveRules::choose(Collective kind, Bytes size, int ranks) const {
  const std::vector<CollectiveRule>& rules = (*this)[kind].rules;
  const auto rule = std::ranges::find_if(
      rules, [&](const CollectiveRule& candidate) { return applies(candidate, size, ranks); });
  if (rule == rules.end() || too_short(rule->method.algorithm, kind, size, ranks)) {
    return default_method(general_algorithm(kind));
  }
  return for_ranks(rule->method, kind, ranks);
}

}  // namespace weft
