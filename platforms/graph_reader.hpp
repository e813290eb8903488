#pragma once

#include "input/yaml.hpp"
#include "models/network/wiring.hpp"

namespace weft {

/// A whole number from 1 to `most`, or 0 if `value` is absent.
int read_count(const Yaml& value, int most);

/// The wiring of a `kind: graph` topology, with the first `nodes` of the nodes that it lists.
Wiring read_graph(const Yaml& topology, int nodes);

/// Slows the cables listed in `degraded`, and unplugs those in `failed`. Either may be absent.
void read_damage(const Yaml& degraded, const Yaml& failed, Wiring& wiring);

/// The numbers of the ports at the two ends of each cable of an entry of `cables`; 0 if not given.
std::vector<std::pair<int, int>> read_ports(const Yaml& cable);

}  // namespace weft
