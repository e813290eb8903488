#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

/// One of a rank's buffers, for the models that remember what was touched: caches and registration.
struct Buffer {
  /// The ids that are spoken for. A program's other buffers count up from `first_named`.
  enum Reserved : std::int32_t {
    cells = -3,   // of the shared-memory queue that others write for this rank
    accumulator,  // a collective's partial results
    fresh,        // never used before or again
    send,
    receive,
    scratch,  // the library's own temporary
    first_named,
  };

  std::int32_t id = send;
  /// How much of it is in use: the message, or in a collective the whole vector.
  Bytes extent;
};

}  // namespace weft
