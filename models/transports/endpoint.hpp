#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/node/buffer.hpp"
#include "models/node/placement.hpp"
#include "models/transports/fault.hpp"
#include "models/transports/hardware.hpp"
#include "models/transports/message.hpp"
#include "models/transports/protocol_params.hpp"
#include "models/transports/transport_report.hpp"
#include "sim/error.hpp"

namespace weft {

/// The library above an endpoint, for all ranks.
class EndpointClient {
 public:
  /// `message` is there for its receiver's next poll. Those of a connection arrive in order.
  virtual void arrived(Message& message) = 0;
  /// A put or get, or a `completion_of` a send, is there for its initiator's next poll.
  virtual void completed(Message& message) = 0;
  /// `connection` may have room again.
  virtual void unblocked(Connection& connection, Trail trail) = 0;

  /// The other direction of `connection`, made if need be.
  virtual Connection& reverse_of(Connection& connection) = 0;
  /// What is to be `completed` once a zero-copy `send` has left its buffer.
  virtual Message& completion_of(const Message& send) = 0;
  /// Posts a message that carries nothing but credits, whether or not there is room.
  virtual void post_credits(Connection& connection, Cpu& cpu) = 0;
  /// Something is about to arrive for `rank`, whose state may be prefetched.
  virtual void approaching(int /*rank*/) const {}
  /// Likewise `message`, and what it refers to.
  virtual void expecting(const Message& /*message*/) const {}
  /// For timelines: a get's request has reached the far adapter, or the data has landed.
  virtual void reached(const Message& /*direct*/, Time /*when*/) {}

 protected:
  ~EndpointClient() = default;
};

/// What an endpoint is made from. All of it outlives the endpoint.
struct EndpointContext : Hardware {
  const Placement& placement;
  const ProtocolParams& protocol;
  Time poll_overhead;  // for each further queue that a receiver must look at
  EndpointClient& client;
  std::span<const Fault> faults;
  bool loops_back = false;  // the network carries some messages within a node too
};

/// What an endpoint remembers from one iteration of a loop to the next. A counter that comes round
/// costs little by itself, but the jolt can leave a loop at another pace.
struct Settling {
  /// How many iterations show what its counters do when they come round.
  std::int64_t cycle = 1;
  /// How many more can pass before any of them does.
  std::int64_t quiet = std::numeric_limits<std::int64_t>::max();
  /// A sum of the counts that rise until they change what a message costs, and never fall.
  std::int64_t growth = 0;
};

/// One transport, for all ranks: verbs, sockets or shared memory. It owns the buffers, the flow
/// control and the cost of copies; the protocols above it are the same for all.
/// A message goes through has_room, load, post, EndpointClient::arrived, take and unload, in that
/// order. Each `cpu` is the calling thread's, and may be a little ahead of the event queue.
class Endpoint {
 public:
  explicit Endpoint(const EndpointContext& context) : context_(context) {}
  virtual ~Endpoint() = default;

  [[nodiscard]] const ProtocolParams& protocol() const { return context_.protocol; }

  /// New state for one direction; the caller fills in the fields of Connection itself.
  virtual Connection& connect(int from, int to) = 0;
  /// Frees a connection that no message uses, unless it cannot be made again exactly as it is.
  virtual std::optional<PackedConnection> pack(Connection& /*connection*/) { return std::nullopt; }
  /// Makes it again, in place of `connect`.
  virtual Connection& unpack(int /*from*/, int /*to*/, PackedConnection /*packed*/) {
    broken_invariant("this transport packs no connections");
  }

  /// Whether `message` can be posted now. After a no it joins the connection's backlog, and
  /// EndpointClient::unblocked says when to ask again.
  [[nodiscard]] virtual bool has_room(const Message& message) = 0;
  /// How many fragments may go as one message, from `message` on, which has room. The endpoint
  /// then charges the protocol's overheads for all but one of them.
  [[nodiscard]] virtual int most_fragments(const Message& /*message*/) const { return 1; }
  /// Copies the payload from the sender's `source` into the endpoint.
  virtual void load(Message& message, Buffer source, Cpu& cpu) = 0;
  virtual void post(Message& message, Cpu& cpu) = 0;
  /// The receiver has found `message` in a poll.
  virtual void take(Message& message, Cpu& cpu) = 0;
  /// Whether looking for arrivals here is slow enough to delay those of the other endpoint, and
  /// what that costs a rank that finds one there which was `ready` then.
  [[nodiscard]] virtual bool polls_slowly() const { return false; }
  virtual void poll_in_passing(Time /*ready*/, Cpu& /*cpu*/) {}
  /// Copies the payload into the receiver's `target`, and frees the endpoint's buffer.
  virtual void unload(Message& message, Buffer target, Cpu& cpu) = 0;

  /// Into how many parts, each for its own rail, a put or get is cut.
  [[nodiscard]] virtual int stripes(Bytes /*size*/) const { return 1; }
  /// Makes `buffer` reachable by a put or get.
  virtual void expose(Buffer /*buffer*/, Bytes /*size*/, Cpu& /*cpu*/) {}
  /// Starts a put or get (by `message.opcode`) between the caller's `local` and its peer's
  /// `remote`. Returns whether a message posted next is sure to arrive after it. One that is
  /// `completed` while still `pipelined` is to be passed here again.
  virtual bool transfer(Message& /*message*/, Buffer /*local*/, Buffer /*remote*/, Cpu& /*cpu*/) {
    broken_invariant("this transport has no put or get");
  }

  /// Why what was sent on `connection` cannot arrive, once no event is left; "" if all has.
  [[nodiscard]] virtual std::string blockage(const Connection& /*connection*/) const { return {}; }
  virtual void report(TransportReport& /*report*/) const {}
  /// From the `iterations` since it was last asked. Nothing if it cannot say, and then no iteration
  /// of a job that uses it is skipped.
  virtual std::optional<Settling> settling(std::int64_t /*iterations*/) { return std::nullopt; }
  /// Moves its counters on by so many more of those, which are no more than it called quiet.
  virtual void pass_over(std::int64_t /*iterations*/) {}

 protected:
  const EndpointContext context_;
};

}  // namespace weft
