#include "models/transports/verbs/pinned_memory.hpp"

#include <fmt/core.h>

namespace weft {

PinnedMemory::PinnedMemory(const RdmaParams& adapter, const VerbsParams& verbs,
                           const EndpointContext& context)
    : adapter_(adapter),
      verbs_(verbs),
      context_(context),
      host_(context.nodes.params),
      ranks_(static_cast<std::size_t>(context.placement.ranks())),
      pinned_on_node_(static_cast<std::size_t>(context.nodes.count)) {
  if (context.nodes.count == 1 && !context.loops_back) return;
  for (int index = 0; index < context.placement.ranks(); ++index) {
    Rank& own = rank(index);
    own.in_use = verbs.srq;
    own.pool = verbs.srq + verbs.pool;
    pin(index, verbs.buffer * own.pool);
  }
}

/// Pinned pages cannot be swapped out, so a node's memory is a hard limit on them.
bool PinnedMemory::pin(int owner, Bytes size) {
  const int node = context_.placement.node_of(owner);
  Bytes& on_node = pinned_on_node_[static_cast<std::size_t>(node)];
  if (!exhausted() && on_node + size > host_.memory.capacity) full_node_ = node;
  if (exhausted()) return false;
  on_node += size;
  rank(owner).pinned += size;
  return true;
}

Time PinnedMemory::registration_time(Bytes size) const {
  return adapter_.register_call + adapter_.register_page * ceil_div(size, host_.kernel.page);
}

void PinnedMemory::grow(Rank& own, Cpu& cpu) {
  const KernelParams& kernel = host_.kernel;
  const Bytes size = verbs_.buffer * verbs_.pool_step;
  // All steps book memory at once: one by one, they would hold it through the gaps between them.
  const std::int64_t steps = (own.in_use - own.pool + verbs_.pool_step - 1) / verbs_.pool_step;
  if (!pin(cpu.rank, size * steps)) return;
  own.pool += verbs_.pool_step * steps;
  const Time start = cpu.now;
  cpu.spend(Delay::buffer_growth, kernel.page_fault * (ceil_div(size, kernel.page) * steps));
  // Each byte is read, then written back.
  context_.nodes.memory.await_channels(cpu, Delay::buffer_growth, start, size * (2 * steps));
  cpu.spend(Delay::buffer_growth, registration_time(size) * steps);
}

PinnedMemory::Registration& PinnedMemory::look_up(Rank& own, std::int32_t buffer) {
  if (!own.cache) own.cache = std::make_unique<Cache>();
  auto& [newest, second, older, by_buffer] = *own.cache;
  if (newest.buffer == buffer) return newest;
  if (verbs_.registration_cache == 1) return newest = {buffer};
  std::swap(newest, second);
  if (newest.buffer == buffer) return newest;
  if (newest.buffer != Buffer::fresh)
    by_buffer[newest.buffer] = older.insert(older.begin(), newest);
  newest = {buffer};
  auto leaving = by_buffer.find(buffer);
  if (leaving != by_buffer.end()) {
    newest = *leaving->second;
  } else if (std::ssize(older) + 2 > verbs_.registration_cache) {
    leaving = by_buffer.find(older.back().buffer);
  } else {
    return newest;
  }
  older.erase(leaving->second);
  by_buffer.erase(leaving);
  return newest;
}

void PinnedMemory::expose(Buffer buffer, Bytes size, Cpu& cpu) {
  if (buffer.id != Buffer::fresh && verbs_.registration_cache > 0) {
    Registration& known = look_up(rank(cpu.rank), buffer.id);
    if (known.covered >= buffer.extent) return;
    // Which part a collective uses is not tracked, so all but a pipeline register the whole.
    const Bytes rest = buffer.extent - known.covered;
    size = size < context_.protocol.direct_fragment ? rest : std::min(size, rest);
    known.covered += size;
    cached_ += size;
  }
  cpu.spend(Delay::registration, registration_time(size));
}

void PinnedMemory::report(TransportReport& report) const {
  for (std::size_t node = 0; node < pinned_on_node_.size(); ++node)
    report.buffer_memory[node] += pinned_on_node_[node];
  const Bytes most = std::ranges::max_element(ranks_, {}, &Rank::pinned)->pinned;
  report.exit_time = host_.kernel.page_release * ceil_div(most, host_.kernel.page);
  if (!exhausted()) return;
  report.hung = report.out_of_memory = true;
  report.faults.push_back(
      fmt::format("the library's message buffers would pin more than the {} of node {}",
                  to_text(host_.memory.capacity), full_node_));
}

}  // namespace weft
