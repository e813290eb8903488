#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace weft {

/// One of a rank's buffers, for the models that remember what was touched: caches and registration.
struct Buffer {
  /// The ids that are spoken for. A program's other buffers count up from `first_named`.
  enum Reserved : std::int32_t {
    shared = -7,  // what a collective lays out for the other ranks of its node to read
    staging,      // what a two-level collective passes from one level to the other
    // The temporaries of a collective among the nodes, while another runs within the node.
    outer_accumulator,
    outer_scratch,
    cells,        // of the shared-memory queue that others write for this rank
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
