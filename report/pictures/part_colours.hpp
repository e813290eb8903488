#pragma once

#include <array>

#include "analysis/explain/breakdown.hpp"

namespace weft {

/// An index into the palette. A part has one colour in every picture.
inline int colour_of(PathPart part) {
  constexpr std::array<int, path_part_count> colours = {15, 6, 4, 3,  8,  9, 7, 13,
                                                        2,  5, 0, 11, 12, 1, 10};
  return colours[static_cast<std::size_t>(part)];
}

inline int colour_of(Delay delay) {
  static_assert(static_cast<int>(Delay::back_off) == static_cast<int>(PathPart::back_off));
  return colour_of(static_cast<PathPart>(delay));
}

}  // namespace weft
