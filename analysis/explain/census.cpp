#include "analysis/explain/census.hpp"

#include <algorithm>
#include <bit>

#include "models/cluster_params.hpp"
#include "models/collectives/schedule.hpp"
#include "models/mpi/eager_limit.hpp"
#include "models/mpi/operation.hpp"
#include "models/mpi/request.hpp"
#include "models/nccl/tuner.hpp"

namespace weft {
namespace {

// These keep the memory of a long run bounded.
constexpr std::size_t most_timed_ranks = 4096;
constexpr std::size_t most_stretches = 1'000'000;
constexpr std::size_t most_distinct_calls = 4096;

int size_class_of(Bytes size) {
  const auto below = static_cast<std::uint64_t>(std::max<std::int64_t>(size.count() - 1, 0));
  return static_cast<int>(std::bit_width(below));
}

void add_use(const AlgorithmUse& use, std::vector<AlgorithmUse>& uses) {
  const auto same = std::ranges::find_if(uses, [&](const AlgorithmUse& other) {
    return other.collective == use.collective && other.algorithm == use.algorithm;
  });
  if (same == uses.end()) return uses.push_back(use);
  same->smallest = std::min(same->smallest, use.smallest);
  same->largest = std::max(same->largest, use.largest);
}

}  // namespace

void CensusObserver::count(bool on_node, bool to_self, Way way, bool blocking, Bytes size) {
  Tally& tally = messages_[{on_node, to_self, way, blocking, size_class_of(size)}];
  tally = {std::min(tally.smallest, size), std::max(tally.largest, size), tally.count + 1};
}

void CensusObserver::posted(const Packet& packet, bool on_node, const Cpu& cpu) {
  PathObserver::posted(packet, on_node, cpu);
  if (packet.kind != PacketKind::eager) return;
  Way way = packet.is_inline ? Way::inlined : Way::copied;
  if (packet.payload < packet.total) way = Way::fragmented;
  if (packet.zero_copy) way = Way::zero_copy;
  count(on_node, packet.connection->from == packet.connection->to, way, false, packet.total);
}

void CensusObserver::rendezvous(const Request& send, Rendezvous variant) {
  constexpr std::array ways = {Way::put, Way::get, Way::by_copy};
  count(send.on_node, send.connection->from == send.connection->to,
        ways.at(static_cast<std::size_t>(variant)), send.blocking, send.size);
}

void CensusObserver::collective(const CollectiveCall& call, CollectivePlanner& planner) {
  if (call.rank != 0 || calls_seen_.size() == most_distinct_calls) return;
  const int ranks =
      call.communicator == nullptr ? 0 : static_cast<int>(call.communicator->members.size());
  if (!calls_seen_.emplace(call.kind, call.nonblocking, call.algorithm, call.size.count(), ranks)
           .second)
    return;
  add_use(
      {name_of(call.kind, call.nonblocking), planner.describe(call), call.size, call.size, ranks},
      algorithms_);
}

void CensusObserver::entered(const char* /*name*/, const Operation& operation, const Cpu& /*cpu*/) {
  if (!operation.on_gpu) return;
  if (const CollectiveCall& call = operation.collective; operation.call == Call::collective) {
    if (call.rank != 0 || gpu_calls_.size() == most_distinct_calls) return;
    gpu_calls_.emplace(call.context(), call.kind, call.size);
    if (call.communicator != nullptr) gpu_groups_.try_emplace(call.context(), *call.communicator);
  } else if (operation.call != Call::recv && operation.call != Call::irecv) {
    const Bytes size = operation.send.size;
    gpu_sends_ = {std::min(gpu_sends_.smallest, size), std::max(gpu_sends_.largest, size), 1};
  }
}

void CensusObserver::report_gpu_calls(const ClusterParams& cluster, Breakdown& breakdown) const {
  if (gpu_sends_.count > 0) {
    breakdown.algorithms.push_back(
        {"NCCL send", "direct sends", gpu_sends_.smallest, gpu_sends_.largest, 2, {}, true});
  }
  if (gpu_calls_.empty()) return;
  const Placement placement(breakdown.result.shape, cluster.host);
  GpuGroups groups(GpuPaths(cluster), placement);
  for (const auto& [context, kind, count] : gpu_calls_) {
    const auto known = gpu_groups_.find(context);
    const CollectiveCall call{
        .kind = kind,
        .size = count,
        .communicator = known == gpu_groups_.end() ? nullptr : &known->second};
    const GpuGroup& group = groups.of(call);
    const Bytes size = nccl_size(call, group.ranks());
    AlgorithmUse use{
        "NCCL " + std::string(name_of(kind)), "direct sends", size, size, group.ranks(), {}, true};
    if (kind != Collective::alltoall) {
      const NcclChoice choice = tune(cluster, group, call);
      use.algorithm = choice.text();
      use.nccl_choice = {nccl_algorithm_names.at(static_cast<std::size_t>(choice.algorithm)),
                         nccl_protocol_names.at(static_cast<std::size_t>(choice.protocol))};
    }
    add_use(use, breakdown.algorithms);
  }
}

void CensusObserver::timer(int rank, bool starts, Time when) {
  // The first ranks to start are often special, so those at the powers of two are added.
  const bool sampled = timers_.size() < most_timed_ranks || timers_.contains(rank) ||
                       std::has_single_bit(static_cast<unsigned>(rank) + 1);
  if (!sampled || stretches_ > most_stretches) return;
  Timers& timers = timers_[rank];
  if (starts) {
    mark(when);
    if (timers.running++ > 0) return;
    timers.stretches.push_back({when, when});
    ++stretches_;
  } else if (timers.running > 0 && --timers.running == 0) {
    timers.stretches.back().end = when;
    timers.total += when - timers.stretches.back().start;
  }
}

std::vector<Stretch> CensusObserver::timed_stretches() const {
  const auto longest =
      std::ranges::max_element(timers_, {}, [](const auto& entry) { return entry.second.total; });
  if (stretches_ > most_stretches || longest == timers_.end() || longest->second.total == Time())
    return {};
  return longest->second.stretches;
}

ProtocolUse CensusObserver::describe(const Kind& kind, const Tally& tally, const MpiParams& mpi) {
  constexpr std::array names = {"eager, inline",       "eager",
                                "eager, in fragments", "eager, zero-copy",
                                "rendezvous by copy",  "rendezvous by put",
                                "rendezvous by get"};
  const auto [on_node, to_self, way, blocking, size_class] = kind;
  ProtocolUse use{.on_node = on_node,
                  .protocol = names.at(static_cast<std::size_t>(way)),
                  .rendezvous = way >= Way::by_copy,
                  .smallest = tally.smallest,
                  .largest = tally.largest,
                  .messages = tally.count};
  if (const Verb verb = mpi.network.verb; verb != Verb::none && !on_node) {
    use.protocol = use.rendezvous ? "RDMA read" : verb == Verb::write ? "RDMA write" : "send";
    if (way == Way::inlined) use.protocol += ", inline";
    use.rendezvous = false;
    return use;
  }
  if (on_node && use.rendezvous && !to_self && mpi.on_node == OnNode::network_for_long) {
    use.protocol += ", through the network";
  } else if (on_node && way > Way::by_copy) {
    use.protocol = "rendezvous, single copy";
  }

  const Reach reach = to_self ? Reach::self : on_node ? Reach::shared_memory : Reach::network;
  // An eager packet does not say whether its send blocked, but its length may.
  const bool blocked =
      use.rendezvous ? blocking : tally.largest > eager_limit_of(mpi, reach, false).largest_eager();
  const EagerLimit limit = eager_limit_of(mpi, reach, blocked);
  use.limit_key = limit.key;
  if (use.rendezvous && tally.largest <= limit.largest_eager()) {
    use.protocol += ", for a long backlog";
    use.limit_key = on_node ? "mpi.shm.overflow_limit" : "mpi.overflow_limit";
  }
  return use;
}

void CensusObserver::report(const ClusterParams& cluster, Breakdown& breakdown) const {
  std::vector<ProtocolUse>& uses = breakdown.protocols;
  for (const auto& [kind, tally] : messages_) {
    const ProtocolUse use = describe(kind, tally, cluster.mpi);
    breakdown.size_classes.at(static_cast<std::size_t>(use.on_node)) |= std::uint64_t{1}
                                                                        << std::get<int>(kind);
    const auto same = std::ranges::find_if(uses, [&](const ProtocolUse& other) {
      return other.protocol == use.protocol && other.limit_key == use.limit_key;
    });
    if (same == uses.end()) {
      uses.push_back(use);
      continue;
    }
    same->smallest = std::min(same->smallest, use.smallest);
    same->largest = std::max(same->largest, use.largest);
    same->messages += use.messages;
  }
  std::ranges::stable_sort(uses, {}, [](const ProtocolUse& use) {
    return std::pair(use.on_node, use.smallest.count());
  });
  breakdown.algorithms = algorithms_;
  report_gpu_calls(cluster, breakdown);
  for (AlgorithmUse& use : breakdown.algorithms) {
    if (use.ranks == 0) use.ranks = breakdown.result.shape.ranks;
  }
}

}  // namespace weft
