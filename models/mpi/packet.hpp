#pragma once

#include <compare>

#include "models/transports/message.hpp"

namespace weft {

/// What a receive is matched on.
struct Envelope {
  int context = 0;
  int source = 0;
  int tag = 0;

  friend auto operator<=>(const Envelope&, const Envelope&) = default;
};

/// What one rank's MPI library sends another's.
struct Packet : Message {
  bool loaded : 1 = false;      // the payload is in the endpoint's buffer
  bool ready_mode : 1 = false;  // to be discarded if no receive is posted
  bool wants_ack : 1 = false;   // sent in synchronous mode
  Request* send = nullptr;      // null once an eager send is complete
  Request* receive = nullptr;   // in a rendezvous
  int context = 0;
  int tag = 0;
  int line = 0;

  [[nodiscard]] Envelope envelope() const { return {context, connection->from, tag}; }
};

}  // namespace weft
