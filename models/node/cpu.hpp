#pragma once

#include "models/node/place.hpp"
#include "sim/observer.hpp"

namespace weft {

/// A running thread's own clock. It runs ahead of the event queue for the length of one call.
struct Cpu {
  Time now;
  /// Of its present wait, the time in which it could have copied fragments that came together.
  Time spare;
  Observer* observer = nullptr;
  Trail trail{};
  int rank = 0;
  Place place;
  /// Copies that it has begun and goes on with at its next poll, before its call may return.
  std::uint16_t copying = 0;
  bool only_thread = false;  // of its rank, so that no other can take those over

  void spend(Delay delay, Time duration) {
    now += duration;
    note(observer, trail, delay, now);
  }
};

}  // namespace weft
