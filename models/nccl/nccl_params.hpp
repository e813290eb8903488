#pragma once

#include <array>
#include <cstdint>

#include "models/node/gpu_params.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

enum class NcclAlgorithm : std::uint8_t { ring, tree, nvls, nvls_tree, collnet };
enum class NcclProtocol : std::uint8_t { ll, ll128, simple };

inline constexpr std::array nccl_algorithm_names{"Ring", "Tree", "NVLS", "NVLSTree", "CollNet"};
inline constexpr std::array nccl_protocol_names{"LL", "LL128", "Simple"};

/// The values of an enumeration that a list such as NCCL_ALGO leaves, as bits.
struct Allowed {
  static constexpr unsigned all = ~0U;

  template <class Enum>
  [[nodiscard]] bool has(Enum value) const {
    return (bits >> static_cast<unsigned>(value) & 1) != 0;
  }

  unsigned bits = all;
};

/// The library's own estimates, in microseconds and GB/s. They choose, and time nothing.
struct TunerTables {
  using Row = std::array<double, 3>;

  /// By protocol.
  struct Latencies {
    Row base{};
    Row nvlink{};
    Row pcie{};
    Row network{};
  };

  Latencies ring;
  Latencies tree;
  /// A local hop, then the network hops of CollNet and of NVLSTree.
  Row nvls{};
  /// The least that a ring's local hop costs in a job of several nodes.
  Row ring_floor{};
  /// Of the paths' rate.
  Row ring_share{};
  /// Paths through a node, the rate of each, and that of a GPU's path to the NVSwitch.
  Row paths{};
  // Caps for one node, two, and more.
  Row ll_cap{};
  Row ring_ll128_cap{};
  Row tree_ll128_cap{};
  Row tree_cap{};
};

struct NcclParams {
  struct Protocol {
    Time step;
    Rate channel_rate;
  };

  struct Net {
    Time latency;
    Time request_time;
    Rate scan_rate;
    Rate far_scan_rate;
    double efficiency = 1;
    double fork_efficiency = 1;
    Bytes eager_limit;
    Time handshake;
    Time flush;
    PciDistance gdr_level = PciDistance::pxb;
    int adapters = 0;  // that it may use; 0 for all
    int queue_pairs = 1;
    bool sockets = false;
    Rate socket_rate;
    Time socket_latency;
  };

  int release = 0;
  Time launch;
  Time kernel_start;
  Time channel_start;
  std::array<Protocol, 3> protocols;
  double tree_share = 1;
  bool tree_overlaps = true;
  bool tree_shrinks = false;
  Bytes buffer;
  Bytes least_on_a_channel;
  Bytes p2p_chunk;
  int p2p_channels = 0;
  int least_channels = 0;
  int most_channels = 0;
  Allowed algorithms;
  Allowed allowed_protocols;
  bool p2p = true;
  bool pxn = true;
  bool nvls = true;
  bool collnet = false;
  Net net;
  TunerTables tuner;

  [[nodiscard]] const Protocol& of(NcclProtocol protocol) const {
    return protocols[static_cast<std::size_t>(protocol)];
  }
};

}  // namespace weft
