#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "models/network/engine.hpp"
#include "models/simgrid/kernel.hpp"

namespace weft {

struct FabricParams;

/// SimGrid's kernel and max-min network. A process can hold only one, and its runs take turns.
/// SimGrid aborts on trouble, so `weft` leaves this engine to a program of its own.
class SimGridEngine final : public Engine {
 public:
  /// `notice` is told what each run's network has that SimGrid's cannot model.
  explicit SimGridEngine(std::function<void(const std::string&)> notice);

  [[nodiscard]] std::unique_ptr<Fabric> make_fabric(const FabricContext& context) const override;
  void run(EventQueue& events) const override;

 private:
  std::function<void(const std::string&)> notice_;
  mutable std::mutex turn_;
  mutable SimGridKernel kernel_;
};

}  // namespace weft
