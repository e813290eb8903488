#pragma once

#include "models/collectives/rules.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/network/fabric_params.hpp"
#include "models/node/host_params.hpp"
#include "models/transports/tcp/tcp_params.hpp"
#include "models/transports/verbs/rdma_params.hpp"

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
