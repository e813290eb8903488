#pragma once

#include <cstdint>

#include "sim/fifo.hpp"
#include "sim/observer.hpp"

namespace weft {

class Endpoint;
struct Connection;
struct Request;

inline constexpr std::uint8_t most_joined_fragments = 63;

/// Bytes handed to an adapter or a socket as one piece.
struct WorkRequest {
  WorkRequest* next = nullptr;  // for whichever queue holds it
  Bytes size;                   // with the library's header
  Time ready;                   // when its present holder can first act on it
  Trail trail{};
  enum class Opcode : std::uint8_t { send, write, read, read_response } opcode = Opcode::send;
  bool is_inline : 1 = false;
  bool in_cache : 1 = false;  // a core has just written the data
  /// How many fragments of an eager message it stands for. All but the last are full.
  std::uint8_t fragments : 6 = 1;
};

enum class PacketKind : std::uint8_t {
  eager,            // the start of a message, or all of it
  request_to_send,  // the envelope of a rendezvous
  clear_to_send,
  fragment,  // a further part of an eager message, or any part of a rendezvous by copy
  direct,    // a put or get between users' buffers; comes back to its initiator when complete
  finish,
  sync_ack,
  credit,  // the transport's own
};

/// What a message asks of its receiver about the sender's window.
enum class GrantRequest : std::uint8_t { none, with_next_packet, at_once };

/// What an Endpoint carries. A library derives its packets from it, so that each is one allocation.
/// A flood keeps millions alive, so it is kept small.
struct Message : WorkRequest {
  PacketKind kind = PacketKind::eager;
  bool blocking : 1 = false;   // its sender has nothing else to do
  bool pipelined : 1 = false;  // a fragment of a rendezvous, or a put or get that is part done
  /// Set by Endpoint::load if the sender's buffer is not free until a completion follows.
  bool zero_copy : 1 = false;
  // The transport's own, as are `coalesced` and the credits.
  bool has_buffer : 1 = false;
  bool in_ring : 1 = false;
  bool out_of_order : 1 = false;
  GrantRequest grant_request : 2 = GrantRequest::none;

  Connection* connection = nullptr;
  Bytes payload;
  /// Of the user's message; in a clear-to-send or finish, of the piece that it is about.
  Bytes total;

  Message* coalesced = nullptr;  // the next in the same work request
  std::uint16_t credits = 0;     // returned to the receiver of this message
  std::uint16_t ring_credits = 0;
};

/// All that an endpoint must remember of a connection on which nothing is under way.
enum class PackedConnection : std::uint32_t {};

/// One direction between two ranks. Made on first use; endpoints derive from it to add their state.
struct Connection {
  int from = 0;
  int to = 0;
  Endpoint* endpoint = nullptr;
  Connection* reverse = nullptr;  // null while that direction is unused or packed
  // The library's.
  Fifo<Message> backlog;          // what the endpoint had no room for
  Request* assembling = nullptr;  // takes the further fragments of a long eager message
  int backlog_length = 0;
  int users = 0;  // packets and sends that point to it
  bool flush_due = false;
};

}  // namespace weft
