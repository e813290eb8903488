#pragma once

#include <cstdint>

#include "models/transports/work_request.hpp"
#include "sim/fifo.hpp"

namespace weft {

class Channel;
struct Connection;
struct Request;

/// What a receive is matched on.
struct Envelope {
  int context = 0;
  int source = 0;
  int tag = 0;

  friend auto operator<=>(const Envelope&, const Envelope&) = default;
};

enum class PacketKind : std::uint8_t {
  eager,            // a whole message
  request_to_send,  // the envelope of a rendezvous
  clear_to_send,
  fragment,  // part of a rendezvous by copy
  direct,    // a put or get between users' buffers; comes back to its initiator when complete
  finish,
  sync_ack,
  credit,
};

/// What a packet asks of its receiver about the sender's window.
enum class GrantRequest : std::uint8_t { none, with_next_packet, at_once };

/// What one rank's library sends another's. A flood keeps millions alive, so it is kept small.
struct Packet : WorkRequest {
  PacketKind kind = PacketKind::eager;
  bool loaded : 1 = false;      // the payload is in the channel's buffer
  bool ready_mode : 1 = false;  // to be discarded if no receive is posted
  bool wants_ack : 1 = false;   // sent in synchronous mode
  bool has_buffer : 1 = false;  // holds one of the channel's buffers
  bool in_ring : 1 = false;
  bool zero_copy : 1 = false;
  GrantRequest grant_request : 2 = GrantRequest::none;
  Connection* connection = nullptr;
  Request* send = nullptr;  // null once an eager send is complete
  union {
    Request* receive = nullptr;  // in a rendezvous
    Packet* coalesced;           // eager: the next message in the same work request
  };
  Bytes payload;
  Bytes total;  // of the message; in a clear-to-send or finish, of the piece that it is about
  int context = 0;
  int tag = 0;
  int line = 0;
  std::uint16_t credits = 0;  // returned to the receiver of this packet
  std::uint16_t ring_credits = 0;
};

/// One direction between two ranks. Made on first use; channels derive from it to add their state.
struct Connection {
  int from = 0;
  int to = 0;
  Channel* channel = nullptr;
  Connection* reverse = nullptr;  // null until that direction is used
  Fifo<Packet> backlog;           // packets that the channel had no room for
  Request* assembling = nullptr;  // takes the further fragments of a long eager message
  int backlog_length = 0;
  bool flush_due = false;
};

}  // namespace weft
