#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "models/network/engine.hpp"
#include "models/network/topology.hpp"
#include "models/simgrid/kernel.hpp"
#include "sim/fifo.hpp"

namespace weft {

/// Moves trains as fluid flows whose rates SimGrid's max-min solver sets. Nothing pushes back on a
/// sender and nothing is lost to congestion: trains wait at their source for as long as it takes.
///
/// A flow's end is known only once it has come, so a train is handed over when its last byte has
/// been sent, with `at.head` in the past.
class FlowFabric final : public Fabric {
 public:
  FlowFabric(const FabricContext& context, SimGridKernel& kernel);

  void send(Train& train) override;
  void advance(Train& train) override;
  void fail(NodePort port) override;

  [[nodiscard]] bool needs_packets(NodePort /*from*/, NodePort /*to*/) override {
    return params_.granularity == Granularity::packet;
  }
  [[nodiscard]] Time latency(NodePort from, NodePort to) const override;
  [[nodiscard]] Rate rate(NodePort port) const override;
  [[nodiscard]] std::vector<LinkLoad> busiest_links(std::size_t most) const override;
  [[nodiscard]] std::string blockage() const override;

 private:
  struct Source;

  /// The trains of one connection, which go one at a time. Fires when the one in front is through.
  struct Flow final : Event {
    FlowFabric* fabric = nullptr;
    Source* source = nullptr;
    std::vector<int> route;
    Fifo<Train> trains;
    Time last_ready;
    Time started;       // the train in front
    Time last_arrival;  // the one before it
    Flow* next = nullptr;

    void fire() override { fabric->finish(*this); }
  };

  /// A node's port.
  struct Source {
    Resource wire;  // paces the adapter at the cable's rate
    int under_way = 0;
    Fifo<Flow> waiting;
  };

  struct UsedLink {
    int in_kernel = 0;
    Bytes carried;
  };

  Flow& flow_of(const Train& train);
  void serve(Source& source);
  void start(Flow& flow);
  void finish(Flow& flow);
  [[nodiscard]] Passage arrival(const Train& train, const Flow& flow) const;
  void deliver(Train& train);

  const FabricParams& params_;
  const Wiring& wiring_;
  EventQueue& events_;
  Observer* observer_;
  SimGridKernel& kernel_;

  std::unordered_map<int, Source> sources_;
  std::map<std::tuple<int, int, std::uint32_t>, Flow> flows_;
  std::unordered_map<int, UsedLink> links_;
  std::vector<int> dead_endpoints_;
  int fatal_link_ = Wiring::unplugged;  // the first dead link that lost a train
};

}  // namespace weft
