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

  void spend(Delay delay, Time duration) {
    now += duration;
    note(observer, trail, delay, now);
  }
};

}  // namespace weft
