#pragma once

#include <vector>

#include "models/nccl/tuner.hpp"

namespace weft {

/// One end of a connection between two GPUs.
struct NcclPeer {
  int rank = 0;
  int connection = 0;  // tells apart those between the same two
  int port = 0;        // this end's, if the other is on another node
  int far_port = 0;
};

/// The thread blocks of one lane of a GPU. Each step takes a slice from every input, and gives one
/// to every output.
struct NcclBlock {
  enum class Kind : std::uint8_t {
    relay,
    sink,       // takes slices up to a message's last
    broadcast,  // has no connections, and moves its bytes to and from the node's other GPUs
    scatter,    // sends to each of its outputs in turn, and ends when all has arrived
  };

  Kind kind = Kind::relay;
  NcclProtocol protocol = NcclProtocol::simple;
  std::vector<NcclPeer> inputs;
  std::vector<NcclPeer> outputs;
  std::int64_t steps = 1;
  int lead = 0;  // so many of a ring's first steps take nothing, and of its last give nothing
  int slots = 8;
  Bytes slice;  // of all its channels together
  double channels = 1;
  double requests = 1;  // that a slice takes on the network
  /// A step stands for so many slices, which follow each other closely; or for so many steps of a
  /// ring, each of which waits for the one before.
  double bundle = 1;
  double dilation = 1;
  bool forks = false;    // its tree does, somewhere
  Rate rate;             // at which its threads move data
  Rate link_rate;        // that it can have of its GPU's links
  Time delay;            // before its first step
  bool follows = false;  // it starts when the block before it ends
};

/// What one GPU does in a call.
struct NcclKernel {
  std::vector<NcclBlock> blocks;
  int channels = 1;
  /// No member ends before the slowest, although its blocks may not show that.
  bool ends_jointly = false;
};

class KernelPlanner {
 public:
  KernelPlanner(const ClusterParams& cluster, const Placement& placement);

  GpuGroups& groups() { return groups_; }

  NcclKernel collective(int rank, const CollectiveCall& call, const NcclChoice& choice);
  [[nodiscard]] NcclKernel send(int rank, int to, Bytes size) const;
  [[nodiscard]] static NcclKernel receive(int from);

 private:
  const ClusterParams& cluster_;
  const Placement& placement_;
  GpuPaths paths_;
  GpuGroups groups_;
};

/// Whether NCCL has the collective.
bool nccl_has(Collective kind);

}  // namespace weft
