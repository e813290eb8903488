#pragma once

#include "input/yaml.hpp"
#include "models/collectives/algorithms.hpp"
#include "platforms/parameters/declarations.hpp"

namespace weft {

// How the rules for collectives are written, and the settings that change them.

std::vector<std::string> collective_names(bool nonblocking);

/// Calls `read` with each collective that `map` has an entry for, and with the entry.
template <class Read>
void for_each_collective(const Yaml& map, bool nonblocking, Read read) {
  for (std::size_t i = 0; i < collective_count; ++i) {
    const auto kind = static_cast<Collective>(i);
    if (const Yaml value = map.find(name_of(kind, nonblocking))) read(kind, value);
  }
}

Algorithm read_algorithm(Collective kind, const Yaml& name);
int read_width(const Yaml& width);
Bytes read_bytes(const Yaml& size);
/// False if it is absent.
bool read_switch(const Yaml& flag);

enum class RuleList : std::uint8_t {
  complete,  // has a rule for every call
  partial,   // leaves the other calls to another list
  forced,    // likewise, as a library's setting gives it
};

/// One algorithm's name, or a list of rules.
std::vector<CollectiveRule> read_rules(Collective kind, const Yaml& value, RuleList list);
bool is_conditional(const Yaml& rule);

/// The refusal of an algorithm that runs in the switches; "" if the cluster can run it.
std::string why_no_sharp(const ClusterParams& cluster);

/// Declares mpi.collectives.forced and the keys of SHARP. Its hook completes the rules.
void declare_forcing(Declarations& d);

}  // namespace weft
