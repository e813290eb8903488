#pragma once

#include <algorithm>

#include "sim/units.hpp"

namespace weft {

/// Serves work in the order it is booked, with no events of its own.
class Resource {
 public:
  /// Books `duration` from `ready` at the earliest, and returns when the work starts.
  Time book(Time ready, Time duration) {
    const Time start = std::max(ready, free_at_);
    free_at_ = start + duration;
    busy_ += duration;
    return start;
  }

  [[nodiscard]] Time free_at() const { return free_at_; }
  [[nodiscard]] Time busy() const { return busy_; }

 private:
  Time free_at_;
  Time busy_;
};

/// When the first and the last packet of a train pass some point.
struct Passage {
  Time head;
  Time tail;
};

}  // namespace weft
