#include "models/engine.hpp"

#include <utility>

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

const Engine* chosen = nullptr;

}  // namespace

const Engine& native_engine() {
  static const NativeEngine engine;
  return engine;
}

DefaultEngine::DefaultEngine(const Engine& engine) : before_(std::exchange(chosen, &engine)) {}

DefaultEngine::~DefaultEngine() {
  chosen = before_;
}

const Engine& DefaultEngine::get() {
  return chosen != nullptr ? *chosen : native_engine();
}

}  // namespace weft
