#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "models/cluster_params.hpp"
#include "models/network/engine.hpp"
#include "models/network/layouts.hpp"
#include "models/network/train_length.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"

namespace weft {

/// Round figures, so that times can be worked out by hand: a byte takes 1 ns on a link.
FabricParams round_figures(Layout layout, Multipath multipath = Multipath::none);

/// A fabric with ideal adapters, which take their flows in turn and add no delay.
class Rig final : private FabricClient {
 public:
  static constexpr Bytes mtu = 2000_B;

  struct Flow final : Event {
    Rig* rig = nullptr;
    NodePort from;
    NodePort to;
    std::uint32_t number = 0;
    Bytes size;
    Bytes sent;
    Bytes received;
    Bytes lost;
    Time finished;  // when the last byte so far arrived
    bool in_order = true;
    bool contended = false;
    TrainLength length;
    Flow* next = nullptr;

    void fire() override;
  };

  explicit Rig(const FabricParams& params);

  /// Bytes that are cut into trains as an adapter would.
  const Flow& stream(int from, int to, Bytes size, Time start = {});
  /// One train, handed to the fabric now. It joins the flow `of`, if there is one.
  const Flow& train(int from, int to, Bytes size, Time start = {}, const Flow* of = nullptr);
  /// When the last byte arrived.
  Time run();

  [[nodiscard]] Fabric& fabric() { return *fabric_; }
  [[nodiscard]] std::uint64_t events() const { return events_.scheduled(); }
  [[nodiscard]] const std::deque<Flow>& flows() const { return flows_; }

 private:
  struct Cargo final : Train {
    Flow* owner = nullptr;
    Bytes offset;
  };
  struct Sender final : Event {
    Rig* rig = nullptr;
    Fifo<Flow> turn;
    bool busy = false;

    void fire() override;
  };

  Flow& add_flow(int from, int to);
  void send(Flow& flow, Bytes size, Time start);
  void departed(Train& train, Time free_at) override;
  Time arrived(Train& train) override;
  void dropped(Train& train) override;

  ClusterParams cluster_;
  EventQueue events_;
  std::unique_ptr<Fabric> fabric_;
  std::deque<Flow> flows_;
  std::vector<Sender> senders_;
  Pool<Cargo> cargo_;
};

}  // namespace weft
