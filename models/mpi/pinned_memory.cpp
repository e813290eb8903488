#include "models/mpi/pinned_memory.hpp"

#include <fmt/core.h>

#include "models/cluster_params.hpp"
#include "models/host/memory.hpp"
#include "models/host/placement.hpp"
#include "models/mpi/job_report.hpp"

namespace weft {

PinnedMemory::PinnedMemory(const ClusterParams& cluster, const Placement& placement, Memory& memory)
    : cluster_(cluster),
      placement_(placement),
      memory_(memory),
      ranks_(static_cast<std::size_t>(placement.ranks())) {
  const VerbsParams& verbs = cluster.mpi.verbs;
  for (Rank& own : ranks_) {
    own.in_use = verbs.srq;
    own.pool = verbs.srq + verbs.pool;
  }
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
  if (placement_.nodes() == 1) return;
  const HostParams& host = cluster_.host;
  for (int index = 0; index < placement_.ranks(); ++index) {
    const Rank& own = ranks_[static_cast<std::size_t>(index)];
    const Bytes pinned = cluster_.mpi.verbs.buffer * own.pool + own.set_aside;
    report.nodes[static_cast<std::size_t>(placement_.node_of(index))].buffer_memory += pinned;
    report.exit_time =
        std::max(report.exit_time, host.kernel.page_release * ceil_div(pinned, host.kernel.page));
  }
  const auto fullest = std::ranges::max_element(report.nodes, {}, &NodeUse::buffer_memory);
  if (fullest->buffer_memory > host.memory.capacity) {
    report.notices.push_back(fmt::format(
        "message buffers pin {:.1f} GiB on node {}, which has {}; a real job would page or be "
        "killed, and neither is simulated",
        ratio(fullest->buffer_memory, 1024_MiB), fullest - report.nodes.begin(),
        to_text(host.memory.capacity)));
  }
}

}  // namespace weft
