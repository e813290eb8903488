#pragma once

#include <array>
#include <limits>
#include <vector>

#include "models/mpi/collectives/collective.hpp"

namespace weft {

/// An algorithm with its settings.
struct Method {
  Algorithm algorithm = Algorithm::library_choice;
  /// The radix of a k-nomial tree, the number of chains, or the peers that an alltoall serves at
  /// once.
  int width = 0;
  Bytes segment;  // 0 leaves messages whole
};

/// `algorithm` with the settings that it has where no rule gives others.
Method default_method(Algorithm algorithm);

/// Applies where all of its conditions hold.
struct CollectiveRule {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  double size_below = unbounded;
  double total_below = unbounded;  // size x ranks
  double ranks_from = -unbounded;
  double ranks_below = unbounded;
  /// Both bounds on the ranks rise by one for each of this many bytes.
  double bytes_per_rank = unbounded;
  bool needs_power_of_two = false;
  Method method;
};

/// How a library runs one collective.
struct CollectivePolicy {
  std::vector<CollectiveRule> rules;  // the first that applies wins
  /// Where ranks share a node, run within each node and among the nodes' first ranks.
  bool two_level = false;
};

constexpr bool has_two_level_form(Collective kind) {
  return kind == Collective::barrier || kind == Collective::bcast || kind == Collective::reduce ||
         kind == Collective::allreduce;
}

/// Which algorithm a library uses for each collective, size and rank count.
struct CollectiveRules {
  std::array<CollectivePolicy, collective_count> policies;

  CollectivePolicy& operator[](Collective kind) {
    return policies.at(static_cast<std::size_t>(kind));
  }
  const CollectivePolicy& operator[](Collective kind) const {
    return policies.at(static_cast<std::size_t>(kind));
  }

  /// What a flat call runs, or one level of a two-level call.
  [[nodiscard]] Method choose(Collective kind, Bytes size, int ranks) const;
};

/// `method`, or what stands in for it if it does not exist for this many ranks.
Method for_ranks(Method method, Collective kind, int ranks);

/// Reductions are of floats, and no algorithm splits one.
inline constexpr Bytes reduced_element = 4_B;

}  // namespace weft
