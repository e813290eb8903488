#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "models/transports/hardware.hpp"
#include "models/transports/tcp/bonding.hpp"
#include "models/transports/tcp/receive_queue.hpp"
#include "sim/event_queue.hpp"

namespace weft {

/// Everything beneath TCP on every node: the bond, and the cards with their rings and interrupts.
/// Segments within a node take the loopback device.
class Ethernet final : FabricClient {
 public:
  Ethernet(const TcpParams& params, const Hardware& hardware);

  [[nodiscard]] const Framing& framing() const { return framing_; }
  /// The slowest stage between a node's memory and the wire, which names the wait for it.
  [[nodiscard]] Delay bottleneck() const { return bottleneck_; }

  /// The ports for the next burst of a connection on `rail`, which a bond overrules.
  MemberPair route(SocketAddress from, SocketAddress to, int rail);

  [[nodiscard]] bool needs_packets(int from, int to, MemberPair members) {
    return hardware_.fabric.needs_packets({from, members.from}, {to, members.to});
  }
  /// Whether `segment` would leave behind the data of another connection.
  [[nodiscard]] bool shares_port(const Segment& segment) const;

  Segment& new_segment() { return segments_.take(); }
  /// Puts `segment`, with its ports, flow and contents filled in, on its card's transmit ring.
  void transmit(Segment& segment);
  /// Charges the core that received `segment` for more work on it.
  void charge_receiver(const Segment& segment, Time duration);

  /// Null if no interrupts go to that core.
  [[nodiscard]] InterruptCore* interrupt_core(int node, int core);

  /// The cable at `port` will carry nothing from `when`.
  void fail_at(NodePort port, Time when);

 private:
  /// A train that has its turn on the wire.
  struct Departure {
    Departure* next = nullptr;
    SegmentOwner* owner = nullptr;
    Bytes payload;
    std::int64_t frames = 0;
    Time start;
  };

  /// Fires when the first of `departures` starts.
  struct TransmitRing final : Event {
    void fire() override;

    Ethernet* ethernet = nullptr;
    Fifo<Segment> waiting;
    Fifo<Departure> departures;
    std::int64_t frames_on_card = 0;
    const SegmentOwner* last_sender = nullptr;  // of a full frame or more
    Time wire_free_at;
    bool fetching = false;
  };

  /// Fires when the cable fails, and again when the bond's link monitor notices.
  struct Failure final : Event {
    Failure(Ethernet& owner, NodePort failing) : ethernet(owner), port(failing) {}
    void fire() override;

    Ethernet& ethernet;
    NodePort port;
    bool happened = false;
  };

  void departed(Train& train, Time free_at) override;
  Time arrived(Train& train) override;
  void dropped(Train& train) override;

  [[nodiscard]] std::size_t index_of(NodePort port) const;
  InterruptCore& core_for(const Segment& segment);
  ReceiveQueue& queue_for(const Segment& segment);
  Passage over_bus(const Segment& segment, Toward toward, Passage ready);
  Passage through_card(NodePort port, Passage ready, const Segment& segment);
  void fetch(TransmitRing& ring);
  void leave(TransmitRing& ring, const Departure& departure);
  void loop_back();

  Hardware hardware_;
  const TcpParams& params_;
  Framing framing_;
  Delay bottleneck_;
  int cores_;
  int interrupt_cores_;  // of a node
  Pool<Segment> segments_;
  Pool<Departure> departures_;
  ReceiveContext receive_context_;
  Bonding bonding_;
  std::vector<TransmitRing> rings_;
  std::vector<Resource> cards_;
  std::vector<InterruptCore> interrupted_;
  std::vector<std::unique_ptr<ReceiveQueue>> queues_;  // made on first use
  Fifo<Segment> looped_;
  Alarm<Ethernet, &Ethernet::loop_back> loopback_;
  std::deque<Failure> failures_;
  std::uint8_t client_number_;
};

}  // namespace weft
