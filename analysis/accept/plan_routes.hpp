#pragma once

#include <functional>
#include <vector>

#include "models/network/topology.hpp"

namespace weft {

/// Answers the reverse of routing: whose static routes take a link? Ports of nodes are endpoints,
/// and an endpoint talks to those of its own rail.
class RouteIndex {
 public:
  /// A fabric past the limit of size is an InputError.
  RouteIndex(const Topology& topology, int rails);

  [[nodiscard]] int rail_of(int endpoint) const;
  /// The endpoints of a rail, and those of them on one switch, in order.
  [[nodiscard]] const std::vector<int>& on_rail(int rail) const;
  [[nodiscard]] const std::vector<int>& on_switch(int device, int rail) const;

  /// A few of the endpoints to which routes take a link between switches, nearest first.
  [[nodiscard]] std::vector<int> destinations(int link) const;
  /// Offers `take` the switches from which the route to `endpoint` takes `link`, until it returns
  /// true. A link of negative `worth` is not followed back, and the worthiest is followed first.
  bool find_sources(int link, int endpoint, const std::function<int(int link)>& worth,
                    const std::function<bool(int device)>& take) const;

  /// The links of the static route, from an endpoint or from any link on the way.
  [[nodiscard]] std::vector<int> route(int from, int to) const;
  /// Every link of every shortest route.
  [[nodiscard]] std::vector<int> any_route(int from, int to) const;

 private:
  struct Destination {
    int hops;
    std::uint64_t shuffled;
    int endpoint;
    auto operator<=>(const Destination&) const = default;
  };

  void trace_to(int endpoint, const std::vector<int>& leaves, std::vector<int>& hops);

  const Topology& topology_;
  const Wiring& wiring_;
  std::vector<std::vector<int>> on_rail_;
  std::vector<std::vector<std::vector<int>>> on_switch_;  // by device, then rail
  std::vector<std::vector<Destination>> destinations_;    // by link
};

}  // namespace weft
