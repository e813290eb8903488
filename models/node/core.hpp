#pragma once

#include <cstdint>
#include <vector>

#include "models/node/host_params.hpp"
#include "sim/event_queue.hpp"

namespace weft {

/// A core that several threads share, round-robin in time slices. A thread gives way only between
/// two steps, and a spinning thread keeps the core to the end of its slice.
class SharedCore {
 public:
  enum class State : std::uint8_t { running, ready, spinning, asleep };

  SharedCore(const KernelParams& params, EventQueue& events)
      : params_(params), events_(events), slice_end_(params.time_slice), alarm_(events, *this) {}

  /// Adds a thread, which `resume` fires whenever it gets the core. Returns its seat.
  int admit(Event& resume);

  /// Whether the thread may run now. If not, it is resumed when it may.
  bool claim(int seat);
  /// The running thread has nothing to do, and spins or sleeps until its next claim.
  void idle(int seat, State state);

  [[nodiscard]] Time slice_end() const { return slice_end_; }

 private:
  struct Seat {
    Event* resume;
    State state;
  };

  Seat& at(int seat) { return seats_[static_cast<std::size_t>(seat)]; }
  void catch_up();
  void dispatch();
  void hand_to(int seat);
  int next_awake();

  const KernelParams& params_;
  EventQueue& events_;
  std::vector<Seat> seats_;
  int current_ = 0;
  int ready_ = 0;
  Time slice_end_;
  Alarm<SharedCore, &SharedCore::dispatch> alarm_;
};

}  // namespace weft
