#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

/// Every stretch of simulated time has one of these names.
enum class Delay : std::uint8_t {
  compute,
  overhead,  // the library's or the kernel's work on a core
  copy,
  reduction,
  registration,
  buffer_growth,
  memory,       // waiting for memory bandwidth, or for a cache line from another core
  descheduled,  // off the core, or waiting for the library's lock
  adapter,
  bus,
  wire,
  queueing,  // behind other traffic in the fabric
  back_off,  // an RNR or retransmission timer
};

/// An observer's handle on the chain of delays that led up to something; 0 is the start of the run.
/// Threads and packets carry one, and a thread that a packet wakes adopts the packet's.
enum class Trail : std::uint32_t {};

class Observer {
 public:
  virtual ~Observer() = default;

  /// What `trail` led to was then held up by `delay` until `until`. Returns the longer chain.
  virtual Trail extend(Trail trail, Delay delay, Time until) = 0;
  /// A rank's program ended at the end of `trail`.
  virtual void finish(int rank, Trail trail) = 0;
};

/// Names a delay, at the cost of one test when nobody is watching.
inline void note(Observer* observer, Trail& trail, Delay delay, Time until) {
  if (observer == nullptr) [[likely]]
    return;
  trail = observer->extend(trail, delay, until);
}

}  // namespace weft
