#pragma once

#include <string>

#include "models/nccl/group.hpp"
#include "models/nccl/nccl_params.hpp"

namespace weft {

/// How the library carries out a call.
struct NcclChoice {
  NcclAlgorithm algorithm = NcclAlgorithm::ring;
  NcclProtocol protocol = NcclProtocol::simple;
  int channels = 1;
  double threads = 1;  // the share of a channel's that work
  /// NCCL_ALGO or NCCL_PROTO left nothing that can run the call, so a ring does.
  bool fell_back = false;

  [[nodiscard]] std::string text() const;
};

/// The larger of a rank's two buffers, which is the size that NCCL goes by.
Bytes nccl_size(const CollectiveCall& call, int ranks);

/// The library's choice: the least of its estimates among what is allowed.
NcclChoice tune(const ClusterParams& cluster, const GpuGroup& group, const CollectiveCall& call);

/// How many channels a communicator has.
int channels_of(const ClusterParams& cluster, const GpuGroup& group);

}  // namespace weft
