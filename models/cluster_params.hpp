#pragma once

#include "models/collectives/rules.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/nccl/nccl_params.hpp"
#include "models/network/fabric_params.hpp"
#include "models/node/host_params.hpp"
#include "models/transport_table.hpp"
#include "models/transports/shm/shm_params.hpp"
#include "models/transports/tcp/tcp_params.hpp"
#include "models/transports/verbs/rdma_params.hpp"

namespace weft {

/// Everything that the models need to know about a cluster, already checked.
struct ClusterParams {
  HostParams host;
  FabricParams fabric;
  Transport transport;
  RdmaParams rdma;
  VerbsParams verbs;
  TcpParams tcp;
  ShmParams shm;
  MpiParams mpi;
  CollectiveRules collectives;
  GpuParams gpus;
  NcclParams nccl;

  /// Whether the ranks of one node talk through the network's stack.
  [[nodiscard]] bool loopback() const { return mpi.on_node == OnNode::network; }
};

}  // namespace weft
