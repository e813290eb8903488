#pragma once

#include <string>
#include <vector>

#include "analysis/excerpt.hpp"

namespace weft {

/// The frames of a film of an excerpt: evenly spread, and with one more wherever something happens,
/// so that a handshake of microseconds can be followed in a run of milliseconds.
struct Moments {
  std::vector<Time> times;
  /// What happens at each; "" for those that only fill the gaps.
  std::vector<std::string> captions;

  /// The first that is not before `time`; past the last if there is none.
  [[nodiscard]] std::size_t frame_from(Time time) const;
};

Moments moments_of(const Excerpt& excerpt);

/// Those that go between the lanes that are drawn, and are of the messages that are.
std::vector<const History::Flight*> flights_of(const Excerpt& excerpt);

}  // namespace weft
