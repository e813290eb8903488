#pragma once

#include "sim/observer.hpp"

namespace weft {

/// Where a core is. Each is numbered through the job.
struct Place {
  int node = 0;
  int socket = 0;
  int cache_domain = 0;  // the cores that share a last-level cache
};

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
