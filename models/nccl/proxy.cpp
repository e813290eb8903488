#include "models/nccl/proxy.hpp"

#include <cmath>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr int most_flows = 8;

/// Over sockets the proxy sets the pace, and the kernel's latency stands for the adapter's.
RdmaParams adapter_of(const ClusterParams& cluster) {
  if (!cluster.transport->in_kernel) return cluster.rdma;
  return {.mtu = 4_KiB};
}

}  // namespace

Proxies::Proxies(const ClusterParams& cluster, const Hardware& hardware, const Placement& placement,
                 Arrival arrival)
    : cluster_(cluster),
      net_(cluster.nccl.net),
      paths_(cluster),
      hardware_(hardware),
      placement_(placement),
      arrival_(std::move(arrival)),
      adapter_(adapter_of(cluster)),
      adapters_(adapter_, adapter_.mtu, hardware, *this,
                cluster.fabric.granularity == Granularity::train ? nccl_train : Bytes()),
      threads_(static_cast<std::size_t>(placement.ranks())),
      pcie_switches_(static_cast<std::size_t>(placement.nodes()) *
                     static_cast<std::size_t>(paths_.gpus)),
      pcie_links_(threads_.size()),
      pcie_rate_(cluster.gpus.pcie_rate.scaled(
          ratio(cluster.host.bus.payload, cluster.host.bus.payload + cluster.host.bus.overhead))) {}

/// An adapter under the GPU's own PCIe switch takes the data back down the link that it went up.
Time Proxies::stage(int node, int gpu, Bytes size, Time ready) {
  const GpuParams& gpus = cluster_.gpus;
  const int crossings = gpus.adapter_distance <= PciDistance::pxb ? 2 : 1;
  const Time duration = size * crossings / gpus.pcie_rate.scaled(gpus.link_efficiency);
  const int index = node * paths_.gpus + gpu - gpu % gpus.per_pcie_switch;
  return pcie_switches_[static_cast<std::size_t>(index)].book(ready, duration) + duration;
}

void Proxies::send(ProxiedSlice& slice, int rank, int gpu, const NcclPeer& to,
                   const NcclBlock& block, Bytes size, double stretched, Passage made) {
  const NodePort from{placement_.node_of(rank), to.port};
  const NodePort target{placement_.node_of(to.rank), to.far_port};
  const double requests = block.requests * stretched;
  Time ready = made.tail;
  if (!paths_.gpudirect) {
    ready = stage(from.node, gpu, size, ready);
    note(hardware_.observer, slice.trail, Delay::bus, ready);
  } else if (pcie_rate_ <
             cluster_.fabric.link_rate.scaled(paths_.end_port_of(gpu) - paths_.port_of(gpu))) {
    // The GPU's own link is slower than the adapters that read through it.
    const Time duration = size / pcie_rate_;
    ready = pcie_links_[static_cast<std::size_t>(rank)].book(ready, duration) + duration;
    note(hardware_.observer, slice.trail, Delay::bus, ready);
  }
  const auto work = [&](Time from, Time duration) {
    ready =
        std::max(ready, threads_[static_cast<std::size_t>(rank)].book(from, duration) + duration);
  };
  // The proxy must see every flag of LL before it may send, and reads them as they are written.
  const bool is_far = cluster_.gpus.adapter_distance > PciDistance::pxb &&
                      (to.port < paths_.port_of(gpu) || to.port >= paths_.end_port_of(gpu));
  if (block.protocol == NcclProtocol::ll)
    work(made.head, size / (is_far ? net_.far_scan_rate : net_.scan_rate));
  work(ready,
       net_.request_time.scaled(requests) + (paths_.sockets ? size / net_.socket_rate : Time()));

  Time latency = net_.latency;
  if (size > net_.eager_limit.scaled(requests)) latency += net_.handshake;
  if (block.protocol == NcclProtocol::simple && paths_.gpudirect) latency += net_.flush;
  if (paths_.sockets) latency += net_.socket_latency;
  const Time of_hardware = hardware_.fabric.latency(from, target) + adapter_.latency +
                           adapter_.fetch_time + hardware_.nodes.buses.latency() * 4;
  slice.rest = latency.scaled(stretched) + of_hardware.scaled(stretched - 1);
  note(hardware_.observer, slice.trail, Delay::overhead, ready);

  // Where switches hash flows onto paths, each channel's queue pairs go their own ways.
  const bool is_hashed = cluster_.fabric.topology->multipath() == Multipath::by_flow;
  slice.parts = is_hashed ? std::min(most_flows,
                                     static_cast<int>(std::ceil(block.channels)) * net_.queue_pairs)
                          : 1;
  for (int index = 0; index < slice.parts; ++index) {
    Part& part = parts_.take();
    part.opcode = WorkRequest::Opcode::write;
    part.size =
        size.scaled(1 / net_.efficiency / (block.forks ? net_.fork_efficiency : 1) / slice.parts);
    part.trail = slice.trail;
    part.slice = &slice;
    for (const int key : {rank, to.rank, to.connection, to.port, to.far_port, index})
      part.flow = scramble(part.flow + static_cast<std::uint64_t>(key) + 1);
    adapters_.post({.handle = &pairs_[part.flow],
                    .from = from.node,
                    .to = target.node,
                    .port = static_cast<std::int16_t>(from.port),
                    .to_port_offset = static_cast<std::int8_t>(target.port - from.port),
                    .flow = static_cast<std::uint32_t>(part.flow)},
                   part, ready);
  }
}

void Proxies::delivered(WorkRequest& request, const QueuePairAddress& address) {
  auto& part = static_cast<Part&>(request);
  ProxiedSlice& slice = *part.slice;
  slice.trail = part.trail;
  if (*address.handle == nullptr) pairs_.erase(part.flow);
  parts_.give_back(part);
  if (--slice.parts > 0) return;
  const Time when = hardware_.events.now() + slice.rest;
  note(hardware_.observer, slice.trail, Delay::overhead, when);
  arrival_(slice, when);
}

}  // namespace weft
