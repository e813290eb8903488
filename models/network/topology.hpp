#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/network/fabric_params.hpp"
#include "models/network/wiring.hpp"

namespace weft {

/// A way out of a switch. Padded to two words, as is Position, so that GCC keeps it in registers.
struct alignas(8) Hop {
  int port = 0;
  int lane = 0;         // the virtual lane to take
  bool detour = false;  // not on a shortest path
};

/// Where a train is, and where it is going.
struct alignas(8) Position {
  int device = 0;
  int lane = 0;
  int endpoint = 0;
};

/// The forwarding decisions of one network. Here switches count from 0, and ports from 0 on each.
class Router {
 public:
  virtual ~Router() = default;

  /// The static route.
  [[nodiscard]] virtual Hop next(Position at) const = 0;
  /// Appends every way on that multipath routing may take.
  virtual void add_choices(Position at, std::vector<Hop>& hops) const { hops.push_back(next(at)); }
  [[nodiscard]] virtual int lanes() const { return 1; }
};

/// A network and, if it is regular, the arithmetic that routes it.
struct Layout {
  Wiring wiring;
  std::shared_ptr<const Router> router;
  /// How many identical networks there are, one for each rail; the router knows of one.
  int copies = 1;
};

/// How a train picks among a router's choices.
enum class Multipath : std::uint8_t { none, by_flow, by_load };

/// A wired and routed fabric. Immutable, so runs on many threads share it.
class Topology {
 public:
  Topology(Layout layout, Multipath multipath);

  [[nodiscard]] const Wiring& wiring() const { return layout_.wiring; }
  [[nodiscard]] Multipath multipath() const { return multipath_; }
  [[nodiscard]] int copies() const { return layout_.copies; }
  [[nodiscard]] int lanes() const { return layout_.router->lanes(); }

  /// The static route, with devices and ports numbered as in the wiring.
  [[nodiscard]] Hop next(Position at) const {
    Hop hop = layout_.router->next(in_one_copy(at));
    hop.port += wiring().first_port(at.device);
    return hop;
  }
  /// Replaces `hops` with every way on that multipath routing may take.
  void choices(Position at, std::vector<Hop>& hops) const;
  /// The way on for a flow whatever the load: by its hash under ECMP, else the static route.
  [[nodiscard]] Hop next_for_flow(Position at, std::uint32_t flow, std::vector<Hop>& scratch) const;

  /// Whether any switch between two ports has more than one way on.
  [[nodiscard]] bool has_choice(NodePort from, NodePort to, std::vector<Hop>& scratch) const;

  /// The links that a flow takes through an idle fabric.
  [[nodiscard]] std::vector<int> route(NodePort from, NodePort to, std::uint32_t flow = 0) const;
  /// The number of links on the static route.
  [[nodiscard]] int distance(NodePort from, NodePort to) const;

 private:
  [[nodiscard]] Position in_one_copy(Position at) const {
    at.device -= wiring().nodes();
    if (layout_.copies == 1) return at;
    return {at.device % (wiring().switches() / layout_.copies), at.lane,
            at.endpoint / layout_.copies};
  }

  Layout layout_;
  Multipath multipath_;
};

/// Tells apart the flows whose trains must stay in order, and seeds their ECMP hash.
constexpr std::uint32_t flow_key(NodePort from, NodePort to, std::uint32_t flow) {
  return flow * 0x9e3779b1U + static_cast<std::uint32_t>(from.node) * 0x85ebca6bU +
         static_cast<std::uint32_t>(to.node) * 0xc2b2ae35U;
}

}  // namespace weft
