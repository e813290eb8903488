#include "models/transport_table.hpp"

#include <algorithm>

#include "models/cluster_params.hpp"
#include "models/transports/efa/srd_endpoint.hpp"
#include "models/transports/omni_path/onload_endpoint.hpp"
#include "models/transports/tcp/socket_endpoint.hpp"
#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

std::unique_ptr<Endpoint> over_rdma(const ClusterParams& cluster, const EndpointContext& context) {
  return std::make_unique<RdmaEndpoint>(cluster.rdma, cluster.verbs, context);
}

std::unique_ptr<Endpoint> on_load(const ClusterParams& cluster, const EndpointContext& context) {
  return make_onload_endpoint(cluster.rdma, cluster.verbs, context);
}

std::unique_ptr<Endpoint> over_srd(const ClusterParams& cluster, const EndpointContext& context) {
  return make_srd_endpoint(cluster.rdma, cluster.verbs, context);
}

/// Adds what holds for every fabric that a process reaches without the kernel.
TransportModel with_rdma(TransportModel model) {
  using enum FaultKind;
  model.family = "rdma";
  model.flow_control = model.rma = true;
  model.faults = {lost_completion, lost_credit, stalled_receive_queue};
  return model;
}

}  // namespace

std::span<const TransportModel> transport_models() {
  static const std::vector<TransportModel> rows = {
      with_rdma({.name = "infiniband",
                 .title = "InfiniBand",
                 .kin = "verbs",
                 .link = LinkLayer::infiniband,
                 .link_tool = "ibstat",
                 .make = over_rdma}),
      with_rdma({.name = "roce", .title = "RoCE", .kin = "verbs", .make = over_rdma}),
      {.name = "tcp",
       .title = "TCP",
       .family = "tcp",
       .kin = "tcp",
       .in_kernel = true,
       .make =
           [](const ClusterParams& cluster, const EndpointContext& context) {
             return make_socket_endpoint(cluster.tcp, context);
           }},
      // Its matching is in models/mpi/offload.cpp, and its congestion control in the adapters.
      with_rdma({.name = "slingshot",
                 .title = "Slingshot",
                 .kin = "slingshot",
                 .link = LinkLayer::own,
                 .link_tool = "cxi_stat",
                 .usual_link = "200Gb/s",
                 .usual_library = "cray-mpich-8",
                 .spreads = true,
                 .make = over_rdma}),
      with_rdma({.name = "omni-path",
                 .title = "Omni-Path",
                 .kin = "omni-path",
                 .link = LinkLayer::own,
                 .link_tool = "opainfo",
                 .usual_link = "100Gb/s",
                 .usual_library = "intel-mpi-2021",
                 .make = on_load}),
      with_rdma({.name = "efa",
                 .title = "EFA",
                 .kin = "efa",
                 .link = LinkLayer::own,
                 .link_tool = "fi_info -p efa -v",
                 .usual_link = "100Gb/s",
                 .usual_library = "openmpi-4.1-ofi",
                 .spreads = true,
                 .make = over_srd}),
  };
  return rows;
}

Transport Transport::named(std::string_view name) {
  const auto rows = transport_models();
  const auto found = std::ranges::find(rows, name, &TransportModel::name);
  invariant(found != rows.end(), "a transport that the code names has a row");
  return {static_cast<Row>(found - rows.begin())};
}

}  // namespace weft
