#pragma once

#include "models/fabric/fabric_params.hpp"
#include "models/host/host_params.hpp"
#include "models/mpi/collectives/rules.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/nic/rdma_params.hpp"
#include "models/nic/tcp_params.hpp"

namespace weft {

/// Everything that the models need to know about a cluster, already checked.
struct ClusterParams {
  HostParams host;
  FabricParams fabric;
  RdmaParams rdma;
  TcpParams tcp;
  MpiParams mpi;
  CollectiveRules collectives;
};

}  // namespace weft
