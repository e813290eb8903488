#pragma once

#include <cstdint>
#include <memory>

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

/// `own` is that of a fabric whose links join nothing else.
enum class LinkLayer : std::uint8_t { infiniband, ethernet, own };
enum class Granularity : std::uint8_t { train, packet };
enum class Forwarding : std::uint8_t { cut_through, store_and_forward };
enum class Routing : std::uint8_t { automatic, minhop, updn, ftree, ecmp, adaptive };
/// Whether a node's ports all join one network, or port p joins the p-th copy of it.
enum class RailLayout : std::uint8_t { automatic, shared, separate };

class Topology;

struct FabricParams {
  // These two follow from the transport.
  LinkLayer link_layer = LinkLayer::infiniband;
  bool flow_control = true;

  Rate link_rate;  // after encoding
  int adapters = 1;
  int ports = 1;
  Granularity granularity = Granularity::train;
  Time cable_delay;
  Time switch_latency;
  Bytes switch_buffer;
  Bytes congestion_window;
  Forwarding forwarding = Forwarding::cut_through;
  bool pause = false;
  bool switch_reduces = false;
  Routing routing = Routing::automatic;
  RailLayout rail_layout = RailLayout::automatic;
  /// Wired and routed once for a platform, and shared by its runs.
  std::shared_ptr<const Topology> topology;

  /// Ports of a node; port p is on card p / ports.
  [[nodiscard]] int rails() const { return adapters * ports; }
  /// Whether a full buffer holds the sender back; if not, it drops.
  [[nodiscard]] bool lossless() const { return flow_control || pause; }
};

}  // namespace weft
