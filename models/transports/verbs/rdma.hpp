#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "models/network/train_length.hpp"
#include "models/transports/hardware.hpp"
#include "models/transports/message.hpp"
#include "models/transports/verbs/congestion.hpp"
#include "models/transports/verbs/rdma_params.hpp"
#include "sim/delay_line.hpp"
#include "sim/event_queue.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"
#include "sim/ring.hpp"

namespace weft {

class RdmaAdapters;
struct QueuePair;

/// Names one direction of a reliable connection on one rail.
struct QueuePairAddress {
  /// Where its owner keeps the queue pair, which exists only while it has work.
  QueuePair** handle = nullptr;
  int from = 0;  // nodes
  int to = 0;
  std::int16_t port = 0;
  bool from_far : 1 = false;  // the rank is far from its card
  bool to_far : 1 = false;
  std::int8_t to_port_offset = 0;  // where it ends on another rail
  std::uint32_t flow = 0;

  [[nodiscard]] NodePort target() const { return {to, port + to_port_offset}; }
};

/// What follows a receiver-not-ready NAK.
struct Refusal {
  Time at;
  Time retry_at = Time::never();
  Fifo<WorkRequest> requests;
};

struct alignas(64) QueuePair final : Event {
  void fire() override;
  void look_ahead(int depth) const override;

  RdmaAdapters* adapters = nullptr;
  QueuePairAddress address;
  Fifo<WorkRequest> queue;
  Bytes sent;  // of the first request
  Time free_at;
  Time last_delivery;
  FlowOrder order;
  std::unique_ptr<Refusal> refusal;
  int on_wire = 0;              // requests begun and not yet at the far adapter
  int open = 0;                 // requests not yet delivered
  std::uint8_t turns_owed = 0;  // for data that it sent ahead of its turn
  bool active = false;          // due an event, or in its port's turn
};

/// The library above the adapters.
class RdmaClient {
 public:
  /// Takes a posted receive for a send. If there is none, the queue pair stalls until `retry`.
  virtual bool claim_receive(WorkRequest& request, QueuePair& pair) = 0;
  /// The queue pair that carries the answer to a read.
  virtual QueuePairAddress responder(WorkRequest& request, int port) = 0;
  /// The data of `request` is in its target's memory.
  virtual void delivered(WorkRequest& request, const QueuePairAddress& address) = 0;
  /// `request` came before something that was sent ahead of it, and has waited for that.
  virtual void overtook(WorkRequest& /*request*/) {}
  /// `request` will soon be delivered, so what that reads may be prefetched.
  virtual void expect(const WorkRequest& /*request*/) const {}

 protected:
  ~RdmaClient() = default;
};

/// The adapters of every node, for all transports but those of the kernel.
class RdmaAdapters final : FabricClient {
 public:
  /// With a `train`, queue pairs take turns by that much, and no train is sent as single packets.
  RdmaAdapters(const RdmaParams& params, Bytes mtu, const Hardware& hardware, RdmaClient& client,
               Bytes train = {});

  /// How long a request of `size` bytes delays the next of its queue pair, if nothing is in its
  /// way.
  [[nodiscard]] Time time_to_send(Bytes size) const;
  /// Rings the doorbell at `when`. A request of several fragments is `ready` at its target once the
  /// first of them is.
  void post(const QueuePairAddress& address, WorkRequest& request, Time when);
  /// The receiver of a stalled queue pair has buffers again, as of `when`. The sender finds out
  /// at its next retry, every `timer` since the NAK; the retries that fail need no events.
  void retry(QueuePair& pair, Time when, Time timer);

 private:
  friend QueuePair;

  /// Some packets of one work request.
  struct alignas(64) Burst final : Train {
    void look_ahead(int depth) const override;

    QueuePair* pair = nullptr;
    WorkRequest* request = nullptr;
    Bytes payload;
    bool first = false;
    bool last = false;
    bool of_many = false;         // its turn has several packets
    std::uint16_t short_end = 0;  // the payload of a train's last packet, if that is not full
  };

  /// The event of a work request's data reaching memory.
  struct Delivery final : Event {
    void fire() override;
    void look_ahead(int depth) const override;

    QueuePair* pair = nullptr;
    WorkRequest* request = nullptr;
  };

  struct Turn {
    QueuePair* pair;
    int owed;  // here, so that passing over a queue pair does not read it
  };

  /// Serves its queue pairs in turn, a train's worth each.
  struct Port {
    explicit Port(RdmaAdapters& adapters) : adapters(adapters), alarm(adapters.events_, *this) {}
    void serve();
    void enqueue(QueuePair& pair) { turn.push({&pair, std::exchange(pair.turns_owed, 0)}); }

    RdmaAdapters& adapters;
    Alarm<Port, &Port::serve> alarm;
    Ring<Turn> turn;
    Time free_at;
    Time train_until;  // while a train of many packets is leaving
    int unsent = 0;    // trains that the link has not yet taken
    bool launching = false;
    TrainLength train_length;
    Delay limit = Delay::adapter;  // what last held it back
  };

  /// The message-rate limit of a card, which its ports share.
  struct Card {
    Resource sending;
    Resource receiving;
  };

  struct Supply;

  void activate(QueuePair& pair);
  void offer(QueuePair& pair);
  bool holds_back(QueuePair& pair);
  void let_on(CongestionWindow& window);
  void leave_window(const Burst& burst);
  void launch(Port& port, QueuePair& pair);
  [[nodiscard]] Bytes next_length(const Port& port, const QueuePair& pair, bool apart) const;
  Burst& cut(Port& port, QueuePair& pair, bool apart);
  [[nodiscard]] Rate pace_of(const WorkRequest& request) const;
  void send_apart(Port& port, Burst& turn, const Supply& supply);
  Passage over_bus(NodePort port, bool far, Toward toward, Passage ready, Bytes size, Bytes packet);
  void loop_back(Burst& burst) { arrived(burst); }
  void land(QueuePair& pair, WorkRequest& request, Time when);
  void refuse(QueuePair& pair, WorkRequest& request);
  void resend_if_ready(QueuePair& pair);
  void close(QueuePair& pair);

  void departed(Train& train, Time free_at) override;
  Time arrived(Train& train) override;
  void dropped(Train& train) override;

  Port& port_at(NodePort where);
  Card& card_at(NodePort where);
  CongestionWindow& window_at(NodePort where);

  RdmaParams params_;
  Rate cached_stream_rate_;
  EventQueue& events_;
  Buses& buses_;
  RdmaClient& client_;
  Observer* observer_;
  Bytes mtu_;
  Bytes turn_;          // what a queue pair sends before the next has its turn
  Bytes shared_train_;  // what it may send at once, and then sit out turns for
  bool keeps_trains_;
  Bytes packet_overhead_;
  Time packet_fetch_;
  Time packet_wire_;
  const FabricParams& network_;
  int cards_per_node_;
  int ports_per_card_;
  bool ports_share_bus_;  // a long train of one would then leave the others idle
  std::vector<Port> ports_;
  std::vector<Card> cards_;
  std::vector<CongestionWindow> windows_;  // by port; none without congestion control
  Pool<QueuePair> pairs_;
  Pool<Burst> bursts_;
  Pool<Delivery> deliveries_;
  DelayLine<RdmaAdapters, Burst, &RdmaAdapters::loop_back> looped_;
  Fabric& fabric_;
  std::uint8_t client_number_;
};

}  // namespace weft
