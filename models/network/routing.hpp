#pragma once

#include <utility>
#include <vector>

#include "models/network/topology.hpp"

namespace weft {

/// Routes any connected wiring by forwarding tables, as OpenSM's `engine` would: minhop, updn or
/// ftree. Tables past the limit are an InputError.
std::shared_ptr<const Router> table_router(const Wiring& wiring, Routing engine);

/// The nodes that are cut off from the rest on one of `rails` rails. Where `rails_mix`, any port
/// must reach any other; otherwise only the same port of each node.
std::vector<int> unreachable_nodes(const Wiring& wiring, int rails, bool rails_mix);

/// Links, in order, each of which a route may leave waiting for the next; empty if there is no such
/// loop, and so no traffic can deadlock the fabric.
std::vector<int> find_credit_loop(const Topology& topology);

/// A cycle in the directed graph that has these edges, or nothing.
std::vector<int> find_cycle(const std::vector<std::pair<int, int>>& edges);

}  // namespace weft
