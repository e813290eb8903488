#pragma once

#include "models/node/bus.hpp"
#include "models/node/memory.hpp"

namespace weft {

/// What the ranks and adapters of each of a job's nodes contend for.
struct Nodes {
  Nodes(const HostParams& host, int nodes, int cards, const EventQueue& events)
      : params(host), count(nodes), memory(host, nodes, events), buses(host.bus, nodes, cards) {}

  const HostParams& params;
  int count;
  Memory memory;
  Buses buses;
};

}  // namespace weft
