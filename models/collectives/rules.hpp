#pragma once

#include <array>
#include <limits>
#include <map>
#include <optional>
#include <string>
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
  int cells = 0;  // of a shared buffer, each of which holds a segment
};

/// How many ranks a call has, and on how many nodes.
struct Spread {
  // NOLINTNEXTLINE(google-explicit-constructor): a number of ranks has a node for each
  Spread(int rank_count) : ranks(rank_count), nodes(rank_count) {}
  Spread(int rank_count, int node_count) : ranks(rank_count), nodes(node_count) {}

  int ranks;
  int nodes;
};

enum class Level : std::uint8_t { whole, within_node, among_nodes };

/// Applies where all of its conditions hold.
struct CollectiveRule {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  double size_from = 0;  // of an allgather, the total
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
  bool flat = false;       // even if the policy has two levels
  bool two_level = false;  // even if it has not; `method` then runs among the nodes
  bool forced = false;     // by one of the library's settings
  bool vendor = false;     // added to the library that this one is built on
  std::string name;        // by which settings find it, if not by its algorithm's
};

/// How a collective runs where it has two levels.
struct LevelPolicy {
  /// The rules for each level, if they are not those for the whole.
  std::vector<CollectiveRule> within_node;
  std::vector<CollectiveRule> among_nodes;
  Bytes segment;  // the levels work on successive segments at once; 0 leaves messages whole
  double size_below = CollectiveRule::unbounded;
  bool needs_several_nodes = false;
  bool needs_equal_nodes = false;
  /// On each node the rank in the root's place leads, and not the first.
  bool root_leads = false;
  bool ends_with_barrier = false;  // within the node, and not with a bcast
};

/// How a library runs one collective.
struct CollectivePolicy {
  std::vector<CollectiveRule> rules;  // the first that applies wins
  /// Where ranks share a node, run within each node and among the nodes' first ranks.
  bool two_level = false;
  LevelPolicy levels;
  /// What runs where an algorithm does not suit a call, if not the usual stand-in.
  /// Algorithm::library_choice leaves it to the later rules.
  std::map<Algorithm, Algorithm> fallbacks;
  /// The rules are reduce_scatter's, and so judge a reduce_scatter_block by its whole vector.
  bool by_whole_vector = false;
  /// Whether what a setting forces is an assumed stand-in. Empty unless it forces every call.
  std::optional<bool> forced_is_assumed;

  /// Null if none applies. A rule for a power of two of ranks asks the same of `nodes`.
  [[nodiscard]] const CollectiveRule* rule_for(const CollectiveCall& call, Spread spread,
                                               int nodes = 1) const;
  /// What a flat call runs, or one level of a two-level call.
  [[nodiscard]] Method choose(const CollectiveCall& call, Spread spread,
                              Level level = Level::whole) const;
};

bool has_two_level_form(Collective kind);

/// Which algorithm a library uses for each collective, size and rank count.
struct CollectiveRules {
  std::array<CollectivePolicy, 2 * collective_count> policies;  // the blocking ones first
  /// The library does not publish its rules, so these are what a tuned one would be expected to do.
  bool assumed = false;
  bool shared_buffers = true;
  bool frees_temporaries = false;
  double reduce_speedup = 1;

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

  /// Whether it is a guess which algorithm a blocking call gets.
  [[nodiscard]] bool is_assumed(Collective kind) const {
    return (*this)[kind].forced_is_assumed.value_or(assumed);
  }

  /// Gives a collective that has no rules those of its closest relative.
  void fill_gaps();

 private:
  static std::size_t index_of(Collective kind, bool nonblocking) {
    return static_cast<std::size_t>(kind) + (nonblocking ? collective_count : 0);
  }
};

}  // namespace weft
