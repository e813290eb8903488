#include "models/nccl/group.hpp"

#include <numeric>

#include "models/cluster_params.hpp"

namespace weft {
namespace {

int usable_ports(const ClusterParams& cluster) {
  constexpr int most = 64;
  const int named = cluster.nccl.net.adapters;
  return std::min({cluster.fabric.rails(), named > 0 ? named : most, most});
}

}  // namespace

GpuPaths::GpuPaths(const ClusterParams& cluster)
    : gpus(std::max(1, cluster.gpus.count)),
      ports(usable_ports(cluster)),
      nvlink(cluster.gpus.links > 0 && cluster.nccl.p2p),
      nvls(nvlink && cluster.nccl.nvls && cluster.gpus.has_nvswitch() &&
           cluster.gpus.nvls_efficiency > 0),
      sockets(cluster.transport->in_kernel || cluster.nccl.net.sockets),
      gpudirect(!sockets && cluster.nccl.net.gdr_level >= cluster.gpus.adapter_distance),
      pxn(cluster.nccl.pxn && nvlink && gpudirect) {}

GpuGroups::GpuGroups(const GpuPaths& paths, const Placement& placement)
    : paths_(paths), placement_(placement) {
  std::vector<int> taken(static_cast<std::size_t>(placement.nodes()));
  gpus_.reserve(static_cast<std::size_t>(placement.ranks()));
  for (int rank = 0; rank < placement.ranks(); ++rank)
    gpus_.push_back(taken[static_cast<std::size_t>(placement.node_of(rank))]++ % paths.gpus);
}

const GpuGroup& GpuGroups::of(const CollectiveCall& call) {
  const auto [known, is_new] = groups_.try_emplace(call.context());
  GpuGroup& group = known->second;
  if (!is_new) return group;
  if (call.communicator != nullptr) group.members = call.communicator->members;
  if (group.members.empty()) {
    group.members.resize(gpus_.size());
    std::iota(group.members.begin(), group.members.end(), 0);
  }
  std::unordered_map<int, int> host_of_node;
  for (const int rank : group.members) {
    const int number =
        host_of_node.try_emplace(placement_.node_of(rank), group.nodes()).first->second;
    if (number == group.nodes()) group.hosts.emplace_back();
    GpuGroup::Host& host = group.hosts[static_cast<std::size_t>(number)];
    for (int port = paths_.port_of(gpu_of(rank)); port < paths_.end_port_of(gpu_of(rank)); ++port) {
      if (std::ranges::count(host.lanes, port, &GpuGroup::Lane::port) == 0)
        host.lanes.push_back({port, host.size()});
    }
    group.seats[rank] = {number, host.size()};
    host.ranks.push_back(rank);
  }
  group.lanes = group.nodes() == 1 ? 1 : paths_.ports;
  for (const GpuGroup::Host& host : group.hosts) {
    group.per_node = std::max(group.per_node, host.size());
    group.lanes = std::min(group.lanes, static_cast<int>(host.lanes.size()));
  }
  return group;
}

}  // namespace weft
