#include "models/mpi/pinned_memory.hpp"

#include <fmt/core.h>

#include "models/cluster_params.hpp"
#include "models/mpi/job_report.hpp"
#include "models/node/memory.hpp"
#include "models/node/placement.hpp"

namespace weft {

PinnedMemory::PinnedMemory(const ClusterParams& cluster, const Placement& placement, Memory& memory)
    : cluster_(cluster),
      placement_(placement),
      memory_(memory),
      ranks_(static_cast<std::size_t>(placement.ranks())),
      pinned_on_node_(static_cast<std::size_t>(placement.nodes())) {
  if (placement.nodes() == 1) return;
  const VerbsParams& verbs = cluster.mpi.verbs;
  for (int index = 0; index < placement.ranks(); ++index) {
    Rank& own = rank(index);
    own.in_use = verbs.srq;
    own.pool = verbs.srq + verbs.pool;
    pin(index, verbs.buffer * own.pool);
  }
}

/// Pinned pages cannot be swapped out, so a node's memory is a hard limit on them.
bool PinnedMemory::pin(int owner, Bytes size) {
  const int node = placement_.node_of(owner);
  Bytes& on_node = pinned_on_node_[static_cast<std::size_t>(node)];
  if (!exhausted() && on_node + size > cluster_.host.memory.capacity) full_node_ = node;
  if (exhausted()) return false;
  on_node += size;
  rank(owner).pinned += size;
  return true;
}

Time PinnedMemory::registration_time(Bytes size) const {
  return cluster_.rdma.register_call +
         cluster_.rdma.register_page * ceil_div(size, cluster_.host.kernel.page);
}

void PinnedMemory::grow(Rank& own, Cpu& cpu) {
  const VerbsParams& verbs = cluster_.mpi.verbs;
  const KernelParams& kernel = cluster_.host.kernel;
  const Bytes size = verbs.buffer * verbs.pool_step;
  // All steps book memory at once: one by one, they would hold it through the gaps between them.
  const std::int64_t steps = (own.in_use - own.pool + verbs.pool_step - 1) / verbs.pool_step;
  if (!pin(cpu.rank, size * steps)) return;
  own.pool += verbs.pool_step * steps;
  const Time start = cpu.now;
  cpu.spend(Delay::buffer_growth, kernel.page_fault * (ceil_div(size, kernel.page) * steps));
  // Each byte is read, then written back.
  memory_.await_channels(cpu, Delay::buffer_growth, start, size * (2 * steps));
  cpu.spend(Delay::buffer_growth, registration_time(size) * steps);
}

PinnedMemory::Registration& PinnedMemory::look_up(Rank& own, std::int32_t buffer) {
  if (!own.cache) own.cache = std::make_unique<Cache>();
  auto& [recent, by_buffer] = *own.cache;
  if (!recent.empty() && recent.front().buffer == buffer) return recent.front();
  if (const auto found = by_buffer.find(buffer); found != by_buffer.end()) {
    recent.splice(recent.begin(), recent, found->second);
    return recent.front();
  }
  if (std::ssize(recent) == cluster_.mpi.verbs.registration_cache) {
    by_buffer.erase(recent.back().buffer);
    recent.pop_back();
  }
  recent.push_front({buffer, Bytes()});
  by_buffer[buffer] = recent.begin();
  return recent.front();
}

void PinnedMemory::expose(Buffer buffer, Bytes size, Cpu& cpu) {
  if (buffer.id != Buffer::fresh && cluster_.mpi.verbs.registration_cache > 0) {
    Registration& known = look_up(rank(cpu.rank), buffer.id);
    if (known.covered >= buffer.extent) return;
    // Which part a collective uses is not tracked, so all but a pipeline register the whole.
    const Bytes rest = buffer.extent - known.covered;
    size = size < cluster_.mpi.network.direct_fragment ? rest : std::min(size, rest);
    known.covered += size;
  }
  cpu.spend(Delay::registration, registration_time(size));
}

void PinnedMemory::report(JobReport& report) const {
  const HostParams& host = cluster_.host;
  for (std::size_t node = 0; node < pinned_on_node_.size(); ++node)
    report.nodes[node].buffer_memory += pinned_on_node_[node];
  const Bytes most = std::ranges::max_element(ranks_, {}, &Rank::pinned)->pinned;
  report.exit_time = host.kernel.page_release * ceil_div(most, host.kernel.page);
  if (!exhausted()) return;
  report.hung = report.hang.out_of_memory = true;
  report.hang.transport_faults.push_back(
      fmt::format("the library's message buffers would pin more than the {} of node {}",
                  to_text(host.memory.capacity), full_node_));
}

}  // namespace weft
