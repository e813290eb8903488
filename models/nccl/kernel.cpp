#include "models/nccl/kernel.hpp"

#include <bit>
#include <cmath>

#include "models/cluster_params.hpp"

namespace weft {
namespace {

using enum NcclAlgorithm;
using enum NcclProtocol;

constexpr int fifo_slots = 8;
constexpr int p2p_connection = -1;
/// Unless single packets are asked for, a block takes about this many steps, and so many more for
/// each network hop that its pipeline must fill.
constexpr std::int64_t enough_steps = 32;
constexpr std::int64_t steps_for_a_hop = 16;

std::int64_t whole_steps(double bytes, Bytes chunk) {
  return std::max<std::int64_t>(
      1, std::llround(std::ceil(bytes / static_cast<double>(chunk.count()) - 1e-9)));
}

/// What a GPU's links carry to so many `peers` of its node.
Rate local_rate(const ClusterParams& cluster, const GpuPaths& paths, int peers) {
  const GpuParams& gpus = cluster.gpus;
  // Without direct access data goes up to the host and down again, past the GPU's neighbours.
  if (!paths.nvlink) {
    return gpus.pcie_rate.scaled(gpus.link_efficiency /
                                 (cluster.nccl.p2p ? 1 : gpus.per_pcie_switch));
  }
  const int of_a_pair =
      gpus.has_nvswitch() ? gpus.links : std::max(1, gpus.links / std::max(1, gpus.count - 1));
  return gpus.link_rate.scaled(gpus.link_efficiency *
                               std::min(gpus.links, std::max(1, peers) * of_a_pair));
}

/// A block that moves `bytes` in so many `slices` on each channel, through `hops` of the network.
NcclBlock pipelined(const ClusterParams& cluster, NcclProtocol protocol, double channels,
                    double bytes, std::int64_t slices, int hops) {
  const bool is_exact = cluster.fabric.granularity == Granularity::packet;
  const std::int64_t steps =
      is_exact ? slices : std::min(slices, enough_steps + steps_for_a_hop * hops);
  const double bundle = static_cast<double>(slices) / static_cast<double>(steps);
  return {.protocol = protocol,
          .steps = steps,
          .slots = std::max(3, static_cast<int>(fifo_slots / bundle)),
          .slice = Bytes(std::llround(bytes / static_cast<double>(steps))),
          .channels = channels,
          .requests = channels * bundle,
          .bundle = bundle,
          .rate = cluster.nccl.of(protocol).channel_rate.scaled(channels)};
}

Bytes slot_of(const NcclParams& nccl, NcclProtocol protocol) {
  return protocol == ll ? 32_KiB : protocol == ll128 ? 576000_B : nccl.buffer / fifo_slots;
}

/// One GPU's part in one collective.
class CollectiveKernel {
 public:
  CollectiveKernel(const ClusterParams& cluster, const GpuPaths& paths, const GpuGroup& group,
                   int rank, const CollectiveCall& call, const NcclChoice& choice)
      : cluster_(cluster),
        nccl_(cluster.nccl),
        paths_(paths),
        group_(group),
        call_(call),
        choice_(choice),
        rank_(rank),
        seat_(group.seats.at(rank)),
        host_(group.host(seat_.host)),
        size_(static_cast<double>(nccl_size(call, group.ranks()).count())),
        lanes_(std::min(group.lanes, choice.channels)),
        kernel_{.channels = choice.channels} {}

  NcclKernel plan() && {
    if (group_.ranks() == 1) return kernel_;
    const bool uses_nvls = choice_.algorithm == nvls || choice_.algorithm == nvls_tree ||
                           (choice_.algorithm == collnet && paths_.nvls && group_.per_node > 1);
    if (call_.kind == Collective::alltoall) {
      add_alltoall();
    } else if (choice_.algorithm == ring) {
      const bool has_root = call_.kind == Collective::bcast || call_.kind == Collective::reduce;
      for (int lane = 0; lane < lanes_; ++lane) has_root ? add_chain(lane) : add_ring(lane);
    } else {
      if (uses_nvls) add_nvls();
      if (choice_.algorithm != nvls) add_trees(!uses_nvls);
      kernel_.ends_jointly = choice_.algorithm != tree;
    }
    return std::move(kernel_);
  }

 private:
  [[nodiscard]] int position(int lane) const {
    return (seat_.index - host_.lane(lane).first + host_.size()) % host_.size();
  }

  /// The GPU at a `position` of a lane on some host; -1 is the last.
  [[nodiscard]] NcclPeer peer(int lane, int host, int position, int connection) const {
    const GpuGroup::Host& other = group_.host(host);
    return {other.at(lane, position < 0 ? other.size() - 1 : position), connection,
            host_.lane(lane).port, other.lane(lane).port};
  }

  NcclBlock& add(NcclBlock block) {
    block.rate = block.rate.scaled(choice_.threads);
    block.link_rate = local_rate(cluster_, paths_, host_.size() - 1);
    return kernel_.blocks.emplace_back(std::move(block));
  }

  void join_ring(int lane, NcclBlock& block) const {
    const int here = position(lane);
    block.inputs = {here > 0 ? peer(lane, seat_.host, here - 1, 4 * lane)
                             : peer(lane, seat_.host - 1, -1, 4 * lane)};
    block.outputs = {here + 1 < host_.size() ? peer(lane, seat_.host, here + 1, 4 * lane)
                                             : peer(lane, seat_.host + 1, 0, 4 * lane)};
  }

  /// A long ring is in a steady state, so a few of its steps are stretched to stand for all.
  void add_ring(int lane) {
    const double channels = 1.0 * choice_.channels / lanes_;
    const double share = size_ / choice_.channels / group_.ranks();
    const bool is_simple = choice_.protocol == simple;
    const std::int64_t loops =
        whole_steps(share, slot_of(nccl_, choice_.protocol) * (is_simple ? 4 : 1));
    const double chunk = share / static_cast<double>(loops);
    const int slices = is_simple && chunk > 32 * 1024 ? 2 : 1;
    const std::int64_t hops =
        std::int64_t{group_.ranks() - 1} * (call_.kind == Collective::allreduce ? 2 : 1);
    const std::int64_t most = group_.per_node * ((enough_steps - 1) / group_.per_node + 1);
    const bool is_exact = cluster_.fabric.granularity == Granularity::packet;
    const std::int64_t kept = is_exact ? hops * loops : std::min(hops * loops, most);
    NcclBlock& block =
        add(pipelined(cluster_, choice_.protocol, channels, chunk * channels / slices, 1, 0));
    // Channels drift apart, so while one takes in the end of a round the others keep its link busy.
    block.rate = block.rate.scaled(static_cast<double>(hops * loops) /
                                   static_cast<double>(hops * loops + loops - 1));
    block.lead = slices;
    block.steps = (kept + 1) * slices;
    block.slots = is_simple ? fifo_slots / 2 : fifo_slots;
    block.dilation = static_cast<double>(hops * loops) / static_cast<double>(kept);
    kernel_.ends_jointly = block.dilation > 1;
    join_ring(lane, block);
  }

  void add_chain(int lane) {
    const std::int64_t slices =
        whole_steps(size_ / choice_.channels, slot_of(nccl_, choice_.protocol));
    NcclBlock& block = add(pipelined(cluster_, choice_.protocol, 1.0 * choice_.channels / lanes_,
                                     size_ / lanes_, slices, group_.nodes() - 1));
    join_ring(lane, block);
    const int root = group_.members[static_cast<std::size_t>(call_.root)];
    const bool spreads = call_.kind == Collective::bcast;
    if ((spreads ? rank_ : block.inputs[0].rank) == root) block.inputs.clear();
    if ((spreads ? block.outputs[0].rank : rank_) == root) block.outputs.clear();
  }

  /// Short messages get short chunks, so that the tree's pipeline fills.
  [[nodiscard]] Bytes tree_chunk() const {
    const double share = size_ / choice_.channels;
    const double levels = std::floor(std::log2(group_.nodes()));
    const bool is_simple = choice_.protocol == simple;
    const double depth = is_simple ? group_.per_node - 1 + levels
                                   : (1 + levels + group_.per_node / 10.0) * 16 / group_.per_node;
    Bytes chunk = choice_.algorithm == tree ? slot_of(nccl_, choice_.protocol) : 128_KiB;
    if (is_simple && choice_.algorithm == tree && !nccl_.tree_shrinks) return chunk;
    const auto wanted = [&] {
      return depth * (chunk > 128_KiB ? (is_simple ? 8 : 4) : chunk > 64_KiB && is_simple ? 4 : 1);
    };
    while (chunk > 32_KiB && share < wanted() * static_cast<double>(chunk.count()))
      chunk = chunk / 2;
    return chunk;
  }

  void add_trees(bool has_chain) {
    const bool has_two = choice_.algorithm != collnet && group_.nodes() > 1;
    const int trees = has_two ? std::min(2 * group_.lanes, choice_.channels) : lanes_;
    const int hops = choice_.algorithm == collnet
                         ? 1
                         : 2 * static_cast<int>(std::bit_width(group_.hosts.size() - 1));
    NcclBlock block =
        pipelined(cluster_, choice_.protocol, 1.0 * choice_.channels / trees, size_ / trees,
                  whole_steps(size_ / choice_.channels, tree_chunk()), hops);
    block.forks = has_two && group_.nodes() > 2;
    const bool overlaps =
        nccl_.tree_overlaps || choice_.protocol == ll128 || choice_.algorithm != tree;
    if (!has_chain) {
      block.delay = cluster_.gpus.nvls_latency + nccl_.of(simple).step * nvls_steps();
    } else if (overlaps) {
      block.rate = block.rate.scaled(nccl_.tree_share);
    }
    for (int number = 0; number < trees; ++number) {
      const int lane = number % group_.lanes;
      if (has_chain || position(lane) == 0)
        add_tree(lane, number / group_.lanes, block, has_chain, overlaps);
    }
  }

  /// In the second tree nearly every node that forwards in the first is a leaf.
  [[nodiscard]] int relabelled(int tree_number, int node, int shift) const {
    const int nodes = group_.nodes();
    if (tree_number == 0) return node;
    return nodes % 2 == 0 ? nodes - 1 - node : (node + shift + nodes) % nodes;
  }

  [[nodiscard]] int parent_of(int node) const {
    const int bit = node & -node;
    const int above = (node ^ bit) | 2 * bit;
    return above < group_.nodes() ? above : node ^ bit;
  }

  /// The lower and the upper; -1 where there is none.
  [[nodiscard]] std::array<int, 2> children_of(int node) const {
    const int bit = node > 0 ? node & -node : static_cast<int>(std::bit_ceil(group_.hosts.size()));
    int upper = bit / 2;
    while (upper > 0 && node + upper >= group_.nodes()) upper /= 2;
    return {node > 0 && bit > 1 ? node - bit / 2 : -1, upper > 0 ? node + upper : -1};
  }

  /// Data is reduced on its way up by one block, and spread on its way down by another.
  void add_tree(int lane, int number, const NcclBlock& block, bool has_chain, bool overlaps) {
    const int upward = 4 * lane + 2 * number;
    const int here = position(lane);
    NcclBlock up = block;
    NcclBlock down = block;
    const auto link = [&](bool is_parent, int host, int position) {
      (is_parent ? up.outputs : up.inputs).push_back(peer(lane, host, position, upward));
      (is_parent ? down.inputs : down.outputs).push_back(peer(lane, host, position, upward + 1));
    };
    // The chain's second GPU talks to the lower child, and its first to the upper and the parent.
    const auto talks_to = [&](int host, bool is_lower) {
      return static_cast<int>(has_chain && is_lower && group_.host(host).size() > 1);
    };
    if (here > 0) link(true, seat_.host, here - 1);
    if (has_chain && here + 1 < host_.size()) link(false, seat_.host, here + 1);
    const int node = relabelled(number, seat_.host, -1);
    if (choice_.algorithm == collnet) {
      // The switches take each node's data once and return the sum once, as a neighbour would.
      if (here == 0) up.outputs.push_back(peer(lane, seat_.host + 1, 0, upward));
      if (here == 0) down.inputs.push_back(peer(lane, seat_.host - 1, 0, upward));
    } else {
      for (const int child : children_of(node)) {
        if (child >= 0 && here == talks_to(seat_.host, child < node))
          link(false, relabelled(number, child, 1), 0);
      }
      if (here == 0 && node > 0) {
        const int parent = relabelled(number, parent_of(node), 1);
        link(true, parent, talks_to(parent, node < parent_of(node)));
      } else if (here == 0 && overlaps) {
        // The root turns each slice round in one step.
        up.outputs = down.outputs;
        add(std::move(up));
        return;
      }
    }
    down.follows = !overlaps;
    add(std::move(up));
    add(std::move(down));
  }

  /// Its chunks shrink with the message, and the waits of a long one's overlap.
  [[nodiscard]] std::int64_t nvls_steps() const {
    return std::min(enough_steps, whole_steps(size_, 1_MiB));
  }

  /// Each GPU reads the sum of its share through the switch, and writes it to all.
  void add_nvls() {
    const GpuParams& gpus = cluster_.gpus;
    const double bytes = size_ * (host_.size() + 1) / host_.size();
    NcclBlock& block = add(pipelined(cluster_, simple, 1, bytes, nvls_steps(), 0));
    block.kind = NcclBlock::Kind::broadcast;
    block.rate = Rate();
    block.link_rate = gpus.link_rate.scaled(gpus.links * gpus.nvls_efficiency);
    block.delay = gpus.nvls_latency;
  }

  /// With PXN a GPU's data first goes to the GPU of its own node that is on the receiver's rail.
  void add_alltoall() {
    const auto block_size = static_cast<double>(call_.size.count());
    const int channels = channels_of(cluster_, group_);
    kernel_ = {.channels = std::min(channels, group_.ranks()), .ends_jointly = true};
    if (host_.size() > 1) {
      const double bytes = block_size * (host_.size() - 1) * (paths_.pxn ? group_.nodes() : 1);
      const std::int64_t slices = whole_steps(bytes / channels, slot_of(nccl_, simple));
      add(pipelined(cluster_, call_.size <= 16_KiB ? ll : simple, channels, bytes, slices, 0))
          .kind = NcclBlock::Kind::broadcast;
    }
    if (group_.nodes() == 1) return;
    const std::int64_t chunks = whole_steps(block_size, nccl_.p2p_chunk);
    const std::int64_t pieces = std::clamp<std::int64_t>(enough_steps / group_.nodes(), 1, chunks);
    NcclBlock& block =
        add(pipelined(cluster_, simple, channels,
                      block_size * group_.per_node / static_cast<double>(pieces), 1, 0));
    block.kind = NcclBlock::Kind::scatter;
    block.steps = pieces * (group_.nodes() - 1);
    block.requests = static_cast<double>(group_.per_node * chunks) / static_cast<double>(pieces);
    const auto port_at = [](const GpuGroup::Host& host, int index) {
      return host.lane(index % host.size() * static_cast<int>(host.lanes.size()) / host.size())
          .port;
    };
    for (int distance = 1; distance < group_.nodes(); ++distance) {
      const GpuGroup::Host& other = group_.host(seat_.host + distance);
      const int index = (seat_.index + (paths_.pxn ? 0 : distance)) % other.size();
      block.outputs.push_back({other.ranks[static_cast<std::size_t>(index)], p2p_connection - 1,
                               port_at(host_, seat_.index), port_at(other, index)});
    }
  }

  const ClusterParams& cluster_;
  const NcclParams& nccl_;
  const GpuPaths& paths_;
  const GpuGroup& group_;
  const CollectiveCall& call_;
  const NcclChoice& choice_;
  int rank_;
  GpuGroup::Seat seat_;
  const GpuGroup::Host& host_;
  double size_;
  int lanes_;
  NcclKernel kernel_;
};

}  // namespace

KernelPlanner::KernelPlanner(const ClusterParams& cluster, const Placement& placement)
    : cluster_(cluster), placement_(placement), paths_(cluster), groups_(paths_, placement) {}

NcclKernel KernelPlanner::collective(int rank, const CollectiveCall& call,
                                     const NcclChoice& choice) {
  return CollectiveKernel(cluster_, paths_, groups_.of(call), rank, call, choice).plan();
}

NcclKernel KernelPlanner::send(int rank, int to, Bytes size) const {
  const NcclParams& nccl = cluster_.nccl;
  const bool is_one_node = placement_.nodes() == 1;
  int channels = nccl.p2p_channels;
  if (is_one_node) {
    // The peers share the channels, and a long message takes more of them.
    const auto all =
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(2 * nccl.tuner.paths[0])));
    channels = std::max(1, all / placement_.ranks());
    while (channels < all && size > 16_MiB * channels) channels *= 2;
  }
  channels = static_cast<int>(
      std::clamp<std::int64_t>(ceil_div(size, 32_KiB), 1, std::min(channels, nccl.most_channels)));
  const bool is_local = placement_.node_of(rank) == placement_.node_of(to);
  const auto bytes = static_cast<double>(size.count());
  const Bytes chunk = is_one_node ? slot_of(nccl, simple) : nccl.p2p_chunk;
  NcclBlock block = pipelined(cluster_, is_local && size <= 16_KiB ? ll : simple, channels, bytes,
                              whole_steps(bytes / channels, chunk), is_local ? 0 : 1);
  block.link_rate = local_rate(cluster_, paths_, 1);
  const int far_port = paths_.port_of(groups_.gpu_of(to));
  block.outputs = {
      {to, p2p_connection, paths_.pxn ? far_port : paths_.port_of(groups_.gpu_of(rank)), far_port}};
  return {{block}, channels};
}

NcclKernel KernelPlanner::receive(int from) {
  return {{{.kind = NcclBlock::Kind::sink, .inputs = {{from, p2p_connection}}}}};
}

bool nccl_has(Collective kind) {
  using enum Collective;
  return kind == allreduce || kind == allgather || kind == reduce_scatter || kind == alltoall ||
         kind == bcast || kind == reduce;
}

}  // namespace weft
