#pragma once

#include <memory>

#include "models/mpi/gpu_library.hpp"
#include "models/network/fabric_params.hpp"

namespace weft {

struct ClusterParams;
struct Hardware;
struct JobReport;
class Placement;

/// Runs kernels on every rank's GPU. Kernels of one communicator run in order, as on one stream;
/// sends and receives are grouped, and wait only for those with the same peer.
class Nccl : public GpuLibrary {
 public:
  virtual ~Nccl() = default;

  /// Adds what it has sent, and tells each unfinished request whom it waits for.
  virtual void report(JobReport& report) = 0;
};

std::unique_ptr<Nccl> make_nccl(const ClusterParams& cluster, const Hardware& hardware,
                                const Placement& placement);

/// The fabric of a job that calls NCCL, whose switches must hold its long trains.
FabricParams fabric_for_nccl(FabricParams fabric);

}  // namespace weft
