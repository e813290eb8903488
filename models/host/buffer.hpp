#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

/// One of a rank's buffers, for the models that remember what was touched: caches and registration.
struct Buffer {
  static constexpr std::int32_t fresh = -1;  // never used before or again
  static constexpr std::int32_t send = 0;
  static constexpr std::int32_t receive = 1;
  static constexpr std::int32_t scratch = 2;  // the library's own temporary
  static constexpr std::int32_t first_named = 3;

  std::int32_t id = send;
  /// How much of it is in use: the message, or in a collective the whole vector.
  Bytes extent;
};

}  // namespace weft
