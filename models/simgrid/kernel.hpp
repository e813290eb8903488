#pragma once

#include <memory>
#include <span>

#include "sim/event_queue.hpp"

namespace weft {

/// SimGrid's event loop and max-min network. Its globals and defaults go no further than this
/// class. A process can hold only one, and it serves one run after another.
class SimGridKernel {
 public:
  SimGridKernel();
  ~SimGridKernel();

  /// One direction of a cable, which lasts until `run` returns. It has no latency, since SimGrid
  /// would give flows on short routes larger shares.
  int add_link(Rate rate);

  /// Starts a flow of `size` over `links`, and schedules `done` for when its last byte is through.
  void transfer(std::span<const int> links, Bytes size, Event& done);

  /// Fires `events` and completes transfers until neither is left. Only events may add links and
  /// start transfers.
  void run(EventQueue& events);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
