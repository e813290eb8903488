#pragma once

#include <unordered_map>
#include <vector>

#include "models/collectives/collective.hpp"
#include "models/node/placement.hpp"

namespace weft {

struct ClusterParams;

/// How a cluster's GPUs reach each other, once the library's settings are allowed for.
struct GpuPaths {
  explicit GpuPaths(const ClusterParams& cluster);

  /// The first of the ports beside a GPU, and the end of them.
  [[nodiscard]] int port_of(int gpu) const { return gpu * ports / gpus; }
  [[nodiscard]] int end_port_of(int gpu) const {
    return std::max(port_of(gpu) + 1, port_of(gpu + 1));
  }

  int gpus;
  int ports;
  bool nvlink;
  bool nvls;
  bool sockets;
  bool gpudirect;
  bool pxn;
};

/// The GPUs of a communicator, node by node.
struct GpuGroup {
  /// A way through a node. The channels that share an adapter are timed as one lane.
  struct Lane {
    int port;
    int first;  // the member beside that port
  };

  struct Host {
    std::vector<int> ranks;  // of the world
    std::vector<Lane> lanes;

    [[nodiscard]] int size() const { return static_cast<int>(ranks.size()); }
    [[nodiscard]] const Lane& lane(int number) const {
      return lanes[static_cast<std::size_t>(number) % lanes.size()];
    }
    /// The rank that a lane visits at `position`.
    [[nodiscard]] int at(int number, int position) const {
      return ranks[static_cast<std::size_t>((lane(number).first + position) % size())];
    }
  };

  struct Seat {
    int host;
    int index;
  };

  [[nodiscard]] int ranks() const { return static_cast<int>(members.size()); }
  [[nodiscard]] int nodes() const { return static_cast<int>(hosts.size()); }
  /// Counting round.
  [[nodiscard]] const Host& host(int number) const {
    return hosts[static_cast<std::size_t>((number + nodes()) % nodes())];
  }

  std::vector<int> members;
  std::vector<Host> hosts;
  std::unordered_map<int, Seat> seats;  // by rank in the world
  int per_node = 0;                     // the most
  int lanes = 0;                        // the fewest of any node, and 1 if there is only one node
};

/// A job's ranks take their nodes' GPUs in order.
class GpuGroups {
 public:
  GpuGroups(const GpuPaths& paths, const Placement& placement);

  [[nodiscard]] int gpu_of(int rank) const { return gpus_[static_cast<std::size_t>(rank)]; }
  const GpuGroup& of(const CollectiveCall& call);

 private:
  GpuPaths paths_;
  const Placement& placement_;
  std::vector<int> gpus_;
  std::unordered_map<int, GpuGroup> groups_;  // by context
};

}  // namespace weft
