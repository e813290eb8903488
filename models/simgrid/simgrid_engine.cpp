#include "models/simgrid/simgrid_engine.hpp"

#include "models/simgrid/flow_fabric.hpp"

namespace weft {
namespace {

std::vector<std::string> not_modelled(const FabricParams& fabric) {
  std::vector<std::string> gaps{
      fabric.lossless()
          ? "SimGrid has no link credits, pause frames or switch buffers: congestion does not "
            "spread, and a credit loop cannot deadlock"
          : "SimGrid has no switch buffers: congestion loses no packets, so TCP never backs off"};
  if (fabric.topology->multipath() == Multipath::by_load) {
    gaps.emplace_back("SimGrid has no adaptive routing: each flow keeps its static route");
  }
  return gaps;
}

}  // namespace

SimGridEngine::SimGridEngine(std::function<void(const std::string&)> notice)
    : notice_(std::move(notice)) {}

std::unique_ptr<Fabric> SimGridEngine::make_fabric(const FabricContext& context) const {
  if (context.nodes > 1) {
    for (const std::string& gap : not_modelled(context.params)) notice_(gap);
  }
  return std::make_unique<FlowFabric>(context, kernel_);
}

void SimGridEngine::run(EventQueue& events) const {
  const std::lock_guard lock(turn_);
  kernel_.run(events);
}

}  // namespace weft
