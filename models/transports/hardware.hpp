#pragma once

#include <cstdint>

#include "models/network/fabric.hpp"
#include "models/network/fabric_params.hpp"
#include "models/node/nodes.hpp"
#include "sim/event_queue.hpp"

namespace weft {

/// What a job owns and lends to each of its transports, which therefore contend for it.
struct Hardware {
  Nodes& nodes;
  const FabricParams& network;
  Fabric& fabric;
  EventQueue& events;
  Observer* observer;
  std::uint64_t seed;
};

}  // namespace weft
