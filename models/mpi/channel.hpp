#pragma once

#include <span>
#include <string>

#include "models/mpi/packet.hpp"
#include "models/node/buffer.hpp"
#include "models/node/cpu.hpp"
#include "models/transports/hardware.hpp"
#include "sim/error.hpp"

namespace weft {

struct ClusterParams;
struct Fault;
struct JobReport;
struct ProtocolParams;
class Placement;

/// The ranks, as a channel sees them.
class ChannelClient {
 public:
  /// `packet` is there for its receiver's next poll. Packets of a connection arrive in order.
  virtual void arrived(Packet& packet) = 0;
  /// The put, get or zero-copy send of `packet` is complete, for its sender's next poll.
  virtual void completed(Packet& packet) = 0;
  /// `connection`, which has a backlog, may have room again.
  virtual void unblocked(Connection& connection, Trail trail) = 0;

  virtual Packet& new_packet() = 0;
  /// The other direction of `connection`, made if need be.
  virtual Connection& reverse_of(Connection& connection) = 0;

 protected:
  ~ChannelClient() = default;
};

/// What a channel is made from. All of it outlives the channel.
struct ChannelContext : Hardware {
  const ClusterParams& cluster;
  const Placement& placement;
  ChannelClient& client;
  std::span<const Fault> faults;
};

/// A way to move packets between ranks: verbs, sockets or shared memory. It owns the buffers, the
/// flow control and the cost of copies; the protocols above it are the same for all.
/// A packet goes through load, post, ChannelClient::arrived, take and unload, in that order.
/// Each `cpu` is the calling thread's, and may be a little ahead of the event queue.
class Channel {
 public:
  explicit Channel(const ProtocolParams& protocol) : protocol_(protocol) {}
  virtual ~Channel() = default;

  [[nodiscard]] const ProtocolParams& protocol() const { return protocol_; }

  /// New state for one direction; the caller fills in the fields of Connection itself.
  virtual Connection& connect(int from, int to) = 0;

  /// Whether `packet` can be posted now. After a no, ChannelClient::unblocked says when to ask
  /// again.
  [[nodiscard]] virtual bool has_room(const Packet& packet) = 0;
  /// Copies the payload from the sender's `source` into the channel.
  virtual void load(Packet& packet, Buffer source, Cpu& cpu) = 0;
  virtual void post(Packet& packet, Cpu& cpu) = 0;
  /// The receiver has found `packet` in a poll.
  virtual void take(Packet& packet, Cpu& cpu) = 0;
  /// Copies the payload into the receiver's `target`, and frees the channel's buffer.
  virtual void unload(Packet& packet, Buffer target, Cpu& cpu) = 0;

  /// Into how many parts, each for its own rail, a put or get is cut.
  [[nodiscard]] virtual int stripes(Bytes /*size*/) const { return 1; }
  /// Makes `buffer` reachable by a put or get.
  virtual void expose(Buffer /*buffer*/, Bytes /*size*/, Cpu& /*cpu*/) {}
  /// Starts a put or get (by `packet.opcode`) between the caller's `local` and its peer's `remote`.
  /// Returns whether a packet posted next is sure to arrive after it.
  virtual bool transfer(Packet& /*packet*/, Buffer /*local*/, Buffer /*remote*/, Cpu& /*cpu*/) {
    broken_invariant("this channel has no put or get");
  }

  /// Why what was sent on `connection` cannot arrive, once no event is left; "" if all has.
  [[nodiscard]] virtual std::string blockage(const Connection& /*connection*/) const { return {}; }
  /// Adds the channel's counts, link loads and buffer memory.
  virtual void report(JobReport& /*report*/) const {}

 private:
  const ProtocolParams& protocol_;
};

}  // namespace weft
