#pragma once

#include "models/nccl/kernel.hpp"
#include "models/transports/verbs/rdma.hpp"

namespace weft {

/// Slices are long, so adapters take turns by trains of this length.
inline constexpr Bytes nccl_train = 4_MiB;

/// A slice on its way to another node. Whoever sends it derives from it.
struct ProxiedSlice {
  Trail trail{};
  int parts = 0;  // still under way
  Time rest;      // from its delivery until the far GPU can use it
};

/// The threads on the hosts that move slices between their GPUs and the adapters.
class Proxies final : RdmaClient {
 public:
  using Arrival = std::function<void(ProxiedSlice&, Time)>;

  Proxies(const ClusterParams& cluster, const Hardware& hardware, const Placement& placement,
          Arrival arrival);

  /// `size` is on the wire, and the step of `block` that made it is `stretched` so many times.
  void send(ProxiedSlice& slice, int rank, int gpu, const NcclPeer& to, const NcclBlock& block,
            Bytes size, double stretched, Passage made);

 private:
  struct Part : WorkRequest {
    ProxiedSlice* slice = nullptr;
    std::uint64_t flow = 0;
  };

  bool claim_receive(WorkRequest& /*request*/, QueuePair& /*pair*/) override { return true; }
  QueuePairAddress responder(WorkRequest& /*request*/, int /*port*/) override { return {}; }
  void delivered(WorkRequest& request, const QueuePairAddress& address) override;
  Time stage(int node, int gpu, Bytes size, Time ready);

  const ClusterParams& cluster_;
  const NcclParams::Net& net_;
  GpuPaths paths_;
  Hardware hardware_;
  const Placement& placement_;
  Arrival arrival_;
  RdmaParams adapter_;
  RdmaAdapters adapters_;
  std::vector<Resource> threads_;        // by rank
  std::vector<Resource> pcie_switches_;  // by node and GPU, at the first GPU of each
  std::vector<Resource> pcie_links_;     // by rank
  Rate pcie_rate_;                       // of one of those, less its headers
  std::unordered_map<std::uint64_t, QueuePair*> pairs_;  // those with work
  Pool<Part> parts_;
};

}  // namespace weft
