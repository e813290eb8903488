#pragma once

#include <memory>
#include <vector>

#include "sim/units.hpp"

namespace weft {

struct ClusterParams;
class EventQueue;
class Fabric;
class Placement;

/// Estimates a message's hops: its trains, or packets, times the links that each crosses.
class HopCounter {
 public:
  HopCounter(const ClusterParams& cluster, const Placement& placement);
  ~HopCounter();

  /// Between two nodes. Quickest if `from` seldom changes.
  double hops(int from, int to, Bytes size);

 private:
  struct Route {
    int from = -1;
    int links = 0;
    bool needs_packets = false;
  };

  const Route& route(int from, int to);

  const ClusterParams& cluster_;
  Bytes packet_;
  Bytes shared_train_;
  Bytes clear_train_;
  bool has_own_port_;          // each rank
  std::vector<Route> routes_;  // by the node that they lead to
  /// Only asked how it would move data.
  std::unique_ptr<EventQueue> events_;
  std::unique_ptr<Fabric> fabric_;
};

}  // namespace weft
