#pragma once

#include <cstdint>

#include "sim/observer.hpp"

namespace weft {

/// Bytes handed to an adapter or a socket as one piece. The MPI layer derives its packets from it.
struct WorkRequest {
  WorkRequest* next = nullptr;  // for whichever queue holds it
  Bytes size;                   // with the library's header
  Time ready;                   // when its present holder can first act on it
  Trail trail{};
  enum class Opcode : std::uint8_t { send, write, read, read_response } opcode = Opcode::send;
  bool is_inline : 1 = false;
  bool in_cache : 1 = false;  // a core has just written the data
};

}  // namespace weft
