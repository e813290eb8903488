#include "models/transport_table.hpp"

#include <algorithm>

#include "models/cluster_params.hpp"
#include "models/transports/tcp/socket_endpoint.hpp"
#include "models/transports/verbs/verbs_endpoint.hpp"

namespace weft {
namespace {

TransportModel over_verbs(std::string_view name, std::string_view title, LinkLayer link) {
  using enum FaultKind;
  return {.name = name,
          .title = title,
          .family = "rdma",
          .kin = "verbs",
          .link = link,
          .link_tool = link == LinkLayer::infiniband ? "ibstat" : "ethtool",
          .flow_control = true,
          .rma = true,
          .faults = {lost_completion, lost_credit, stalled_receive_queue},
          .make = [](const ClusterParams& cluster, const EndpointContext& context) {
            return make_verbs_endpoint(cluster.rdma, cluster.verbs, context);
          }};
}

}  // namespace

std::span<const TransportModel> transport_models() {
  static const std::vector<TransportModel> rows = {
      over_verbs("infiniband", "InfiniBand", LinkLayer::infiniband),
      over_verbs("roce", "RoCE", LinkLayer::ethernet),
      {.name = "tcp",
       .title = "TCP",
       .family = "tcp",
       .kin = "tcp",
       .in_kernel = true,
       .make =
           [](const ClusterParams& cluster, const EndpointContext& context) {
             return make_socket_endpoint(cluster.tcp, context);
           }},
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
