#pragma once

#include <memory>

#include "models/network/fabric.hpp"
#include "models/network/fabric_params.hpp"
#include "sim/event_queue.hpp"

namespace weft {

class LinkObserver;

/// What a fabric is made for: one run on the first `nodes` nodes of a cluster.
struct FabricContext {
  const FabricParams& params;
  int nodes;
  EventQueue& events;
  Observer* observer;
  std::uint64_t seed;
  LinkObserver* links = nullptr;
};

/// All that the host and MPI models ask of a simulator: call me at this time, and move these bytes.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual std::unique_ptr<Fabric> make_fabric(const FabricContext& context) const = 0;
  /// Fires `events`, and any of the engine's own, until none is left.
  virtual void run(EventQueue& events) const = 0;
};

/// Weft's own kernel and packet-train fabric.
const Engine& native_engine();

}  // namespace weft
