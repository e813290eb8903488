#pragma once

#include <map>
#include <tuple>

#include "models/network/backlog.hpp"
#include "models/network/engine.hpp"
#include "models/network/link.hpp"
#include "models/network/link_observer.hpp"
#include "models/network/topology.hpp"
#include "sim/random.hpp"

namespace weft {

/// Moves trains of packets over links and through switches with bounded buffers. A train costs one
/// event at each switch and one at its destination, and one more wherever it has to wait.
///
/// Between hops, Train::at holds when the last bit of its first and of its last packet arrive.
class TrainFabric final : public Fabric {
 public:
  explicit TrainFabric(const FabricContext& context);

  void send(Train& train) override;
  void advance(Train& train) override;
  void fail(NodePort port) override;

  [[nodiscard]] bool needs_packets(NodePort from, NodePort to) override;
  [[nodiscard]] Time latency(NodePort from, NodePort to) const override;
  [[nodiscard]] Rate rate(NodePort port) const override;
  [[nodiscard]] std::vector<LinkLoad> busiest_links(std::size_t most) const override;
  [[nodiscard]] std::string blockage() const override;

 private:
  /// A link's backlog, and the alarm that serves it.
  struct Arbiter final : Backlog, Event {
    TrainFabric* fabric = nullptr;
    int port = 0;
    int last_lane = 0;
    Time due = Time::never();

    void fire() override;
  };

  /// A train's next step: the link, and the buffer that it leaves (none at its source).
  struct Move {
    Hop hop;
    Link& out;
    InputBuffer* input;
  };

  Link& link(int port);
  InputBuffer& buffer(Link& link, int port, int lane);

  Hop choose_hop(const Train& train, int device);
  Time wait_on_way_down(Hop hop, int endpoint);
  [[nodiscard]] Time queue_at(const Link& out) const;
  Time expected_wait(const Hop& hop);
  Time earliest_start(const Train& train, Link& out, const Hop& hop);

  void offer(Train& train, const Move& move, Time ready);
  bool slip_in(Train& train, const Move& move, Time ready, Time turn);
  [[nodiscard]] bool overflows(const Train& train, const Link& out, Time start) const;
  void wait(Train& train, const Move& move);
  void wake(Arbiter& arbiter, Time when);
  void wake_lane(Link& out, const Hop& hop);
  void serve(Arbiter& arbiter);

  void occupy(Train& train, const Move& move, Time start);
  void transmit(Train& train, const Move& move, Time start, Time duration);
  void release(int port, int lane, Bytes size, Time until);

  void arrive(Train& train);
  void deliver(Train& train);
  void enlist(Train& train);
  void resequence(Train& train);
  void drop(Train& train);

  const FabricParams& params_;
  const Topology& topology_;
  const Wiring& wiring_;
  EventQueue& events_;
  Observer* observer_;
  LinkObserver* link_observer_;
  const int lanes_;
  const bool lossless_;
  const bool adaptive_;
  const bool needs_packets_;
  const bool chooses_by_packet_;

  PagedArray<Link> links_;
  PagedArray<InputBuffer> upper_lanes_;
  Pool<Arbiter> arbiters_;
  Pool<InputQueue> queues_;
  std::map<std::tuple<int, int, std::uint32_t>, FlowOrder> orders_;  // that no client keeps
  std::vector<Hop> choices_;
  int fatal_link_ = Wiring::unplugged;  // the first dead link that lost a train
  Random random_;
  double taken_ = 0;  // the share of a packet by which the next full buffer falls short
};

}  // namespace weft
