#pragma once

#include <algorithm>
#include <vector>

#include "models/node/host_params.hpp"
#include "sim/random.hpp"

namespace weft {

/// The times at which something else takes a thread's core: OS noise, and pauses made on purpose.
/// They are applied after the fact, so they need no events.
class Interruptions {
 public:
  struct Pause {
    Time start;
    Time duration;  // may be never
  };

  Interruptions(const KernelParams& params, Random random, std::vector<Pause> pauses);

  [[nodiscard]] Time next() const {
    return pauses_.empty() ? noise_ : std::min(noise_, pauses_.back().start);
  }

  /// When work that ran from `start` to `end` really ends. Never, after a pause that is for good.
  Time stretch(Time start, Time end);

 private:
  void draw_noise(Time after);

  const KernelParams& params_;
  Random random_;
  Time noise_ = Time::never();
  std::vector<Pause> pauses_;  // latest first
};

}  // namespace weft
