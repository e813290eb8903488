#include "scenarios/hop_counter.hpp"

#include <algorithm>
#include <cmath>

#include "models/cluster_params.hpp"
#include "models/network/engine.hpp"
#include "models/network/topology.hpp"
#include "models/network/train_length.hpp"
#include "models/node/placement.hpp"

namespace weft {
namespace {

/// A message of a few fragments moves in at least this many parts, or has as many in its handshake.
constexpr double fewest_parts = 4;
constexpr Bytes usual_fragment = 8_KiB;
/// Trains take about so many of themselves to grow to any length.
constexpr int trains_to_grow = 32;
/// TCP's windows keep its trains to about this.
constexpr Bytes longest_in_kernel = 64_KiB;

Bytes fully_grown_train(const FabricParams& fabric, Bytes packet) {
  constexpr int ample = 100;
  TrainLength length;
  for (int train = 0; train < ample; ++train) length.observe(false);
  return packet * length.packets(fabric, packet);
}

}  // namespace

HopCounter::HopCounter(const ClusterParams& cluster, const Placement& placement)
    : cluster_(cluster),
      has_own_port_(placement.shape().per_node <= cluster.fabric.rails()),
      routes_(static_cast<std::size_t>(placement.nodes())),
      events_(std::make_unique<EventQueue>()),
      fabric_(
          native_engine().make_fabric({cluster.fabric, placement.nodes(), *events_, nullptr, 1})) {
  const FabricParams& fabric = cluster.fabric;
  const bool in_kernel = cluster.transport->in_kernel;
  packet_ = in_kernel ? cluster.tcp.mtu : std::min(cluster.rdma.mtu, cluster.verbs.mtu);
  shared_train_ = in_kernel ? TrainLength::shortest(fabric) : TrainLength::on_shared_link(fabric);
  clear_train_ = fully_grown_train(fabric, packet_);
  if (in_kernel) clear_train_ = std::min(clear_train_, longest_in_kernel);
  clear_train_ = std::max(clear_train_, shared_train_);
}

HopCounter::~HopCounter() = default;

const HopCounter::Route& HopCounter::route(int from, int to) {
  Route& known = routes_[static_cast<std::size_t>(to)];
  if (known.from != from) {
    known = {from, cluster_.fabric.topology->distance({from}, {to}),
             fabric_->needs_packets({from}, {to})};
  }
  return known;
}

double HopCounter::hops(int from, int to, Bytes size) {
  const auto parts = [&](Bytes each) { return std::max(1.0, std::ceil(ratio(size, each))); };
  if (from == to) return parts(longest_in_kernel);
  const Route& way = route(from, to);
  if (way.needs_packets) return way.links * parts(packet_);
  // Static routes between switches may well collide.
  const bool is_clear = has_own_port_ && (way.links <= 2 || cluster_.fabric.topology->multipath() ==
                                                                Multipath::by_load);
  const Bytes train =
      is_clear ? std::clamp(size / trains_to_grow, shared_train_, clear_train_) : shared_train_;
  return way.links * std::max(parts(train), std::min(fewest_parts, parts(usual_fragment)));
}

}  // namespace weft
