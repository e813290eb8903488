#pragma once

#include <array>
#include <limits>
#include <map>
#include <vector>

#include "models/collectives/collective.hpp"

namespace weft {

/// An algorithm with its settings.
struct Method {
  Algorithm algorithm = Algorithm::library_choice;
  /// The radix of a k-nomial tree, the number of chains, or the peers that an alltoall serves at
  /// once.
  int width = 0;
  Bytes segment;  // 0 leaves messages whole
};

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
  bool needs_in_place = false;
  Method method;
  /// If named, a two-level call chooses once, by all its ranks: `method` runs among the nodes and
  /// this within each.
  Algorithm within_node = Algorithm::library_choice;
  bool flat = false;    // even if the policy has two levels
  bool forced = false;  // by one of the library's settings
};

/// How a library runs one collective.
struct CollectivePolicy {
  std::vector<CollectiveRule> rules;  // the first that applies wins
  /// Where ranks share a node, run within each node and among the nodes' first ranks.
  bool two_level = false;
  /// What runs where an algorithm does not suit a call, if not the usual stand-in.
  /// Algorithm::library_choice leaves it to the later rules.
  std::map<Algorithm, Algorithm> fallbacks;
  /// The rules are reduce_scatter's, and so judge a reduce_scatter_block by its whole vector.
  bool by_whole_vector = false;

  /// Null if none applies. A rule for a power of two of ranks asks the same of `nodes`.
  [[nodiscard]] const CollectiveRule* rule_for(const CollectiveCall& call, int ranks,
                                               int nodes = 1) const;
  /// What a flat call runs, or one level of a two-level call.
  [[nodiscard]] Method choose(const CollectiveCall& call, int ranks) const;
};

constexpr bool has_two_level_form(Collective kind) {
  return kind == Collective::barrier || kind == Collective::bcast || kind == Collective::reduce ||
         kind == Collective::allreduce;
}

/// Which algorithm a library uses for each collective, size and rank count.
struct CollectiveRules {
  std::array<CollectivePolicy, 2 * collective_count> policies;  // the blocking ones first

  CollectivePolicy& of(Collective kind, bool nonblocking) {
    return policies.at(index_of(kind, nonblocking));
  }
  [[nodiscard]] const CollectivePolicy& of(const CollectiveCall& call) const {
    return policies.at(index_of(call.kind, call.nonblocking));
  }
  CollectivePolicy& operator[](Collective kind) { return of(kind, false); }
  const CollectivePolicy& operator[](Collective kind) const { return of({.kind = kind}); }

  /// For a blocking call.
  [[nodiscard]] Method choose(Collective kind, Bytes size, int ranks) const {
    return (*this)[kind].choose({.kind = kind, .size = size}, ranks);
  }

  /// Gives a collective that has no rules those of its closest relative.
  void fill_gaps();

 private:
  static std::size_t index_of(Collective kind, bool nonblocking) {
    return static_cast<std::size_t>(kind) + (nonblocking ? collective_count : 0);
  }
};

}  // namespace weft
