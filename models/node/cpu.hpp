#pragma once

#include "sim/observer.hpp"

namespace weft {

/// A running thread's own clock. It runs ahead of the event queue for the length of one call.
struct Cpu {
  Time now;
  Observer* observer = nullptr;
  Trail trail{};
  int rank = 0;
  int node = 0;
  int socket = 0;  // numbered through the cluster

  void spend(Delay delay, Time duration) {
    now += duration;
    note(observer, trail, delay, now);
  }
};

}  // namespace weft
