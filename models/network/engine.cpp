#include "models/network/engine.hpp"

#include "models/network/train_fabric.hpp"

namespace weft {
namespace {

class NativeEngine final : public Engine {
 public:
  [[nodiscard]] std::unique_ptr<Fabric> make_fabric(const FabricContext& context) const override {
    return std::make_unique<TrainFabric>(context);
  }

  void run(EventQueue& events) const override {
    while (!events.empty()) events.fire_next();
  }
};

}  // namespace

const Engine& native_engine() {
  static const NativeEngine engine;
  return engine;
}

}  // namespace weft
