#pragma once

#include "models/mpi/operation.hpp"
#include "models/mpi/packet.hpp"
#include "models/node/buffer.hpp"
#include "models/node/cpu.hpp"

namespace weft {

/// A thread, as its requests see it.
class RequestOwner {
 public:
  /// `request` is complete, by the work of `cpu`, and is the owner's to release.
  virtual void complete(Request& request, const Cpu& cpu) = 0;

 protected:
  ~RequestOwner() = default;
};

/// A send, a receive, or an unexpected message waiting for its receive.
struct Request {
  enum class Kind : std::uint8_t {
    unused,
    send,
    receive,
    unexpected,
    access,
    lock,
    collective,
    kernel
  };

  // Its place in a MatchQueue.
  Request* next = nullptr;
  Request* previous = nullptr;
  std::uint64_t order : 48 = 0;  // in a send: how many its thread's program had made before

  Kind kind = Kind::unused;
  SendMode mode : 2 = SendMode::standard;
  bool blocking : 1 = false;  // a send made with MPI_Send
  bool on_node : 1 = false;
  bool matched : 1 = false;
  bool awaits_match : 1 = false;  // a send that cannot complete before its receive is posted
  bool done : 1 = false;
  bool probes : 1 = false;  // a receive that leaves its message queued

  Envelope envelope;  // a receive's holds wildcards until it is matched
  int line = 0;
  RequestOwner* owner = nullptr;
  union {
    Connection* connection = nullptr;  // from the sender, in a send or a matched receive
    Request* next_alike;               // in a MatchQueue's index
  };
  union {
    Request* partner = nullptr;  // the other side of a rendezvous
    Packet* packet;              // the first packet of an unexpected message
  };
  Buffer buffer;
  Bytes size;       // a receive's is its capacity until it is matched
  Bytes unstarted;  // not yet sent, or not yet asked for
  Bytes missing;    // not yet received
  /// Steps that a send still waits for; how many like messages are unexpected, or requests done.
  int pending = 0;
  int name = 0;
};

/// Collectives match in a context of their own beside each communicator's.
constexpr int matching_context(int communicator, bool collective) {
  return 2 * communicator + static_cast<int>(collective);
}
constexpr bool is_collective(const Envelope& envelope) {
  return envelope.context % 2 == 1;
}

}  // namespace weft
