// The rule of NCCL's graph/tuning.cc. Its mistakes are the library's, and show in real curves.

#include "models/nccl/tuner.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <optional>

#include "models/cluster_params.hpp"

namespace weft {
namespace {

using enum NcclAlgorithm;
using enum NcclProtocol;

constexpr int most_paths = 16;

/// A tree's share of its rate, in tenths, for sizes that double from 64 bytes.
double tree_correction(NcclProtocol protocol, Bytes size) {
  constexpr std::array<std::array<int, 23>, 3> tenths{
      {{10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
       {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
       {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9}}};
  const auto& row = tenths[static_cast<std::size_t>(protocol)];
  const auto place =
      static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(size.count()) >> 7));
  return place < row.size() ? row[place] / 10.0 : 1;
}

/// What the search at start-up finds: paths through a node, each of a `speed` in GB/s.
struct Paths {
  int count;
  double speed;
  double local_speed;  // of its part within a node
};

Paths search(const ClusterParams& cluster, const GpuGroup& group) {
  const GpuPaths paths(cluster);
  const auto [count, speed, nvls_speed] = cluster.nccl.tuner.paths;
  const double pcie = cluster.gpus.pcie_rate.in_bytes_per_second() / 1e9;
  const Paths local =
      paths.nvlink ? Paths{static_cast<int>(count), speed, speed} : Paths{2, pcie / 2, pcie / 2};
  if (group.nodes() == 1) return local;
  const double in_all = local.count * local.speed;
  const double of_a_port = 0.96 * cluster.fabric.link_rate.in_bytes_per_second() / 1e9;
  Paths found{std::min(group.lanes, most_paths), std::min(of_a_port, in_all / group.lanes), 0};
  found.local_speed =
      group.per_node == 1 ? found.speed : std::min(2 * found.speed, in_all / found.count);
  const bool splits = found.speed > 25 && found.count <= 4;
  return splits ? Paths{2 * found.count, found.speed / 2, found.local_speed / 2} : found;
}

class Tuner {
 public:
  Tuner(const ClusterParams& cluster, const GpuGroup& group, const CollectiveCall& call)
      : nccl_(cluster.nccl),
        tables_(nccl_.tuner),
        group_(group),
        links_(cluster),
        paths_(search(cluster, group)),
        channels_(channels_of(cluster, group)),
        kind_(call.kind),
        size_(nccl_size(call, group.ranks())),
        has_ll128_(links_.nvlink &&
                   (group.nodes() == 1 ||
                    (links_.gpudirect && cluster.gpus.adapter_distance <= PciDistance::pxb))),
        has_collnet_(nccl_.collnet && cluster.fabric.switch_reduces && !links_.sockets) {}

  [[nodiscard]] NcclChoice choose() const {
    std::optional<NcclChoice> best;
    double least = HUGE_VAL;
    for (const NcclAlgorithm algorithm : {tree, ring, nvls, nvls_tree, collnet}) {
      for (const NcclProtocol protocol : {ll, ll128, simple}) {
        if (!can_run(algorithm, protocol)) continue;
        const double time = latency(algorithm, protocol) +
                            static_cast<double>(size_.count()) / 1e3 / rate(algorithm, protocol);
        if (time >= least) continue;
        least = time;
        best = {algorithm, protocol};
      }
    }
    NcclChoice choice = best.value_or(NcclChoice{.fell_back = true});
    size_channels(choice);
    return choice;
  }

 private:
  [[nodiscard]] bool can_run(NcclAlgorithm algorithm, NcclProtocol protocol) const {
    const bool is_forced = nccl_.allowed_protocols.bits != Allowed::all;
    if (!nccl_.allowed_protocols.has(protocol) || (protocol == ll128 && !has_ll128_ && !is_forced))
      return false;
    if (kind_ != Collective::allreduce) return algorithm == ring;
    // NCCL_ALGO=NVLS also names its use with reduction in the network.
    const bool is_named = nccl_.algorithms.has(algorithm) ||
                          (algorithm == collnet && links_.nvls && nccl_.algorithms.has(nvls));
    if (!is_named) return false;
    if (algorithm == ring || algorithm == tree) return true;
    if (protocol != simple || (algorithm == nvls) != (group_.nodes() == 1)) return false;
    if (algorithm == collnet) return has_collnet_;
    return links_.nvls && group_.per_node > (nccl_.algorithms.has(ring) ? 2 : 1);
  }

  [[nodiscard]] int ring_steps() const {
    if (kind_ == Collective::bcast || kind_ == Collective::reduce) return 1;
    return (group_.ranks() - 1) * (kind_ == Collective::allreduce ? 2 : 1);
  }

  [[nodiscard]] double latency(NcclAlgorithm algorithm, NcclProtocol protocol) const {
    const auto column = static_cast<std::size_t>(protocol);
    const int nodes = group_.nodes();
    const double levels = std::floor(std::log2(nodes));
    if (algorithm == nvls) return tables_.nvls[0];
    if (algorithm == nvls_tree) return tables_.nvls[0] + 2 * levels * tables_.nvls[2];
    const TunerTables::Latencies& table = algorithm == ring ? tables_.ring : tables_.tree;
    const double local = (links_.nvlink ? table.nvlink : table.pcie)[column];
    const double chain = 2 * (group_.per_node - 1) * local;
    if (algorithm == collnet) return (links_.nvls ? tables_.nvls[0] : chain) + tables_.nvls[1];
    if (algorithm == tree) return table.base[column] + chain + 2 * levels * table.network[column];
    if (nodes == 1 || ring_steps() == 1) {
      const bool orders_differ = ring_steps() == 1 && group_.lanes > 1;
      return table.base[column] + (orders_differ ? group_.ranks() : ring_steps()) *
                                      (nodes == 1 || orders_differ ? local : table.network[column]);
    }
    const int crossings =
        std::min(ring_steps(), kind_ == Collective::allreduce ? 2 * nodes : nodes - 1);
    const double total = table.base[column] + crossings * table.network[column] +
                         (ring_steps() - crossings) * std::max(local, tables_.ring_floor[column]);
    const bool has_plateau = protocol == simple && kind_ == Collective::allreduce &&
                             size_ >= 64_B * group_.ranks() * channels_;
    return has_plateau ? 1.4 * total : total;
  }

  [[nodiscard]] double rate(NcclAlgorithm algorithm, NcclProtocol protocol) const {
    const auto column = static_cast<std::size_t>(std::min(group_.nodes(), 3) - 1);
    const double count = paths_.count;
    const double whole = count * paths_.speed;
    if (algorithm == ring) {
      const double cap = protocol == ll      ? tables_.ll_cap[column]
                         : protocol == ll128 ? count * tables_.ring_ll128_cap[column]
                                             : whole;
      return std::min(whole * tables_.ring_share[static_cast<std::size_t>(protocol)], cap) *
             (ring_steps() == 1 ? 1 : 1.0 * group_.ranks() / ring_steps());
    }
    if (algorithm == tree) return tree_rate(protocol, column);
    const double heads = group_.per_node;
    const double in_node = heads * tables_.paths[2] * std::min(1.0, 1.7 * (heads - 1) / heads) *
                           heads / (2 * heads - 2);
    if (algorithm == nvls) return in_node;
    const bool sends_once = algorithm == collnet || group_.nodes() == 2;
    return std::min(links_.nvls && heads > 1 ? in_node : whole,
                    (sends_once ? whole : whole / 2) * 5 / 6);
  }

  [[nodiscard]] double tree_rate(NcclProtocol protocol, std::size_t column) const {
    const double count = paths_.count;
    const double speed = group_.nodes() <= 2 ? paths_.local_speed : paths_.speed;
    double rate = count * std::min(0.92 * speed, tables_.tree_cap[column]);
    if (protocol == ll) rate = std::min(rate / 3.8, tables_.ll_cap[column]);
    if (protocol == ll128) {
      rate = std::min(rate * (group_.nodes() == 1 ? 7.0 / 9 : 15.0 / 16),
                      count * tables_.tree_ll128_cap[column]);
    }
    return rate / 2 * (group_.per_node == 1 ? 0.85 : 1) * tree_correction(protocol, size_);
  }

  /// A message that is too short for all its channels takes fewer, and at last fewer threads.
  void size_channels(NcclChoice& choice) const {
    const Bytes of_protocol = choice.protocol == simple  ? 32_KiB
                              : choice.protocol == ll128 ? 5_KiB
                              : choice.algorithm == ring ? 4_KiB * group_.ranks()
                                                         : 4_KiB;
    const Bytes least = std::max(of_protocol, nccl_.least_on_a_channel);
    choice.channels =
        static_cast<int>(std::clamp<std::int64_t>(size_.count() / least.count(), 1, channels_));
    const bool halves = choice.protocol == ll && (choice.algorithm == ring || nccl_.tree_shrinks);
    while (halves && choice.threads > 1.0 / 8 && size_ < of_protocol.scaled(choice.threads))
      choice.threads /= 2;
  }

  const NcclParams& nccl_;
  const TunerTables& tables_;
  const GpuGroup& group_;
  GpuPaths links_;
  Paths paths_;
  int channels_;
  Collective kind_;
  Bytes size_;
  bool has_ll128_;
  bool has_collnet_;
};

}  // namespace

std::string NcclChoice::text() const {
  return fmt::format(
      "{} {} on {} channel{}", nccl_algorithm_names[static_cast<std::size_t>(algorithm)],
      nccl_protocol_names[static_cast<std::size_t>(protocol)], channels, channels == 1 ? "" : "s");
}

Bytes nccl_size(const CollectiveCall& call, int ranks) {
  const bool is_block = call.kind == Collective::allgather || call.kind == Collective::alltoall;
  return is_block ? call.size * ranks : call.size;
}

int channels_of(const ClusterParams& cluster, const GpuGroup& group) {
  const NcclParams& nccl = cluster.nccl;
  return std::min(std::max(2 * search(cluster, group).count, nccl.least_channels),
                  nccl.most_channels);
}

NcclChoice tune(const ClusterParams& cluster, const GpuGroup& group, const CollectiveCall& call) {
  if (group.ranks() == 1) return {};
  return Tuner(cluster, group, call).choose();
}

}  // namespace weft
