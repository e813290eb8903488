#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/collectives/rules.hpp"

namespace weft {

class Script;
struct Task;

/// One way to do one collective.
struct AlgorithmRow {
  /// The settings that it has where no rule gives others.
  struct Defaults {
    int width = 0;
    /// Empty if the libraries' form of it sends no segments; 0 leaves messages whole.
    std::optional<Bytes> segment;
    int cells = 0;  // above 0 if it runs on a shared buffer
  };
  /// What happens where it does not suit a call, unless the rule set says otherwise.
  struct Fallback {
    bool (*applies)(const Method&, const CollectiveCall&, Spread) = nullptr;
    std::string_view stand_in;   // empty if it runs all the same
    bool even_if_named = false;  // by a step, since it cannot run at all
  };

  Collective collective = Collective::barrier;
  const char* name = nullptr;  // as scenarios and rule sets spell it
  void (*write)(Script&) = nullptr;
  Defaults defaults;
  Fallback fallback;
  /// If it is one collective and then another, chooses how each of them runs.
  std::array<Method, 2> (*parts)(const Task&, const CollectiveRules&, Level) = nullptr;
  bool skips_empty_blocks = false;  // of an alltoallv
  bool in_switches = false;         // which must be able to reduce; it takes one rank of each node
};

/// Algorithm::library_choice has a row too, with only a name.
const AlgorithmRow& row_of(Algorithm algorithm);
const char* name_of(Algorithm algorithm);
bool is_named(Algorithm algorithm, std::string_view name);
Method default_method(Algorithm algorithm);

constexpr bool has_root(Collective kind) {
  return kind == Collective::bcast || kind == Collective::reduce || kind == Collective::gather ||
         kind == Collective::scatter;
}

std::optional<Collective> collective_named(std::string_view name);

/// The ways in which `collective` can be done, without Algorithm::library_choice. Only some
/// platforms have those in the switches, so they are left out unless asked for.
std::vector<Algorithm> algorithms_of(Collective collective, bool with_switches = false);
std::vector<std::string> algorithm_names(Collective collective, bool with_switches = false);

/// Empty if `collective` has no algorithm of that name.
std::optional<Algorithm> algorithm_named(Collective collective, std::string_view name);

/// For a call that no rule covers: one that suits any size and rank count.
Algorithm general_algorithm(Collective collective);

/// What runs in place of `method`: empty if it suits the call, and maybe its own algorithm if not.
std::optional<Algorithm> stand_in_for(const Method& method, const CollectiveCall& call,
                                      Spread spread);
/// `algorithm`, or its stand-in if it cannot run on so many ranks at all.
Algorithm able_to_run(Algorithm algorithm, const CollectiveCall& call, Spread spread);

}  // namespace weft
