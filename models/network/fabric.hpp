#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/network/link_load.hpp"
#include "models/network/wiring.hpp"
#include "sim/event.hpp"
#include "sim/observer.hpp"
#include "sim/resource.hpp"

namespace weft {

struct Train;

/// The adapters at the edge of a fabric.
class FabricClient {
 public:
  /// `train` has begun to leave its source port, which can start another at `free_at`.
  /// May be called from inside Fabric::send.
  virtual void departed(Train& train, Time free_at) = 0;
  /// The first packet of `train` has wholly reached its destination port, and `train.at.tail` says
  /// when the last will; a fluid fabric calls later, up to that time. Returns when the adapter's
  /// buffer will be clear of it: until then it holds link credits. The train is the client's again,
  /// and may be reused at once.
  virtual Time arrived(Train& train) = 0;
  /// `train` was lost in a full buffer or on a dead link, and is the client's again.
  virtual void dropped(Train& train) = 0;

 protected:
  ~FabricClient() = default;
};

/// What keeps a flow's trains in order where switches send them different ways.
struct FlowOrder {
  Train* newest = nullptr;  // of those under way
  Time last_tail;           // of those delivered
};

/// Consecutive packets of one flow that travel as a unit. Adapters derive from it to add cargo.
struct Train : Event {
  NodePort from;
  NodePort to;
  Bytes size;    // on the wire, headers included
  Bytes packet;  // the first packet, on the wire
  /// Given to `send`: when the first and the last packet are ready to leave. Then the fabric's.
  Passage at;
  /// Its flow's, if the client has a place for one. It must last until the train is delivered.
  FlowOrder* order = nullptr;
  std::uint32_t flow = 0;  // a hash of the connection, for ECMP
  Trail trail{};
  /// From Fabric::attach. A number, since a pointer would cost a train another cache line.
  std::uint8_t client = 0;

  /// The client can take it a little before `at.head`, which saves an event.
  bool takes_early : 1 = false;

  // The fabric's own, while the train is in it.
  /// Set if other traffic shared a link: the sender then keeps its trains short.
  bool contended : 1 = false;
  bool follows : 1 = false;  // an earlier train of its flow is still under way
  bool early : 1 = false;    // and this one is waiting for it, at its destination
  bool lost : 1 = false;
  std::uint8_t lane = 0;
  std::int32_t link = 0;  // the last that it took
  Train* next = nullptr;
  Train* follower = nullptr;
  class Fabric* carrier = nullptr;

  void fire() final;

 protected:
  ~Train() = default;
};

/// Moves bytes between nodes' ports and calls back. With Engine, the seam for a second engine.
class Fabric {
 public:
  virtual ~Fabric() = default;

  /// Returns the number that `client`'s trains must carry.
  std::uint8_t attach(FabricClient& client) {
    clients_.push_back(&client);
    return static_cast<std::uint8_t>(clients_.size() - 1);
  }

  /// Queues `train` at its source port. `train.at.head` is not in the past. Trains with the same
  /// ports and flow arrive in order; a lone packet may pass a long train of another flow.
  virtual void send(Train& train) = 0;

  /// Whether the packets between two ports must be sent one by one, and not as trains.
  [[nodiscard]] virtual bool needs_packets(NodePort from, NodePort to) = 0;

  /// How long a short packet takes between two ports when nothing is in its way.
  [[nodiscard]] virtual Time latency(NodePort from, NodePort to) const = 0;
  /// The rate of the cable at `port`; a degraded link differs from the rest.
  [[nodiscard]] virtual Rate rate(NodePort port) const = 0;

  /// From now on the cable at `port` carries nothing.
  virtual void fail(NodePort port) = 0;

  [[nodiscard]] virtual std::vector<LinkLoad> busiest_links(std::size_t most) const = 0;
  /// Why trains are stuck once no event is left (a dead link, a credit loop), or "" if none are.
  [[nodiscard]] virtual std::string blockage() const = 0;

  /// A train that the fabric scheduled is due.
  virtual void advance(Train& train) = 0;

 protected:
  [[nodiscard]] FabricClient& client_of(const Train& train) const {
    return *clients_[train.client];
  }

 private:
  std::vector<FabricClient*> clients_;
};

inline void Train::fire() {
  carrier->advance(*this);
}

}  // namespace weft
