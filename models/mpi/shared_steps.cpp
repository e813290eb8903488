#include "models/mpi/shared_steps.hpp"

#include "models/node/placement.hpp"

namespace weft {

bool SharedSteps::share_node(int a, int b) const {
  return placement_.node_of(a) == placement_.node_of(b);
}

void SharedSteps::signal(int to, const Envelope& envelope, const Cpu& cpu) {
  const int reader = placement_.place_of(to).cache_domain;
  Time seen = cpu.now;
  if (share_node(cpu.rank, to)) seen += memory_.path(cpu.place.cache_domain, reader).latency;
  Arrival& arrival = arrivals_.take();
  arrival.steps = this;
  arrival.key = key_of(to, envelope);
  arrival.trail = cpu.trail;
  note(cpu.observer, arrival.trail, Delay::memory, seen);
  events_.schedule(seen, arrival);
}

void SharedSteps::arrive(Arrival& arrival) {
  const Cpu reader{.now = events_.now(), .trail = arrival.trail};
  const auto flag = flags_.try_emplace(arrival.key).first;
  arrivals_.give_back(arrival);
  ++flag->second.unseen;
  serve(flag, reader);
}

void SharedSteps::await(Request& request, const Cpu& cpu) {
  take(key_of(cpu.rank, request.envelope), request, 0, cpu);
}

void SharedSteps::claim(Request& request, int cells, const Cpu& cpu) {
  take(key_of(cpu.rank, for_cells(request.envelope)), request, cells, cpu);
}

void SharedSteps::release(int writer, const Envelope& envelope, const Cpu& cpu) {
  signal(writer, for_cells(envelope), cpu);
}

void SharedSteps::take(const Key& key, Request& request, int credit, const Cpu& cpu) {
  request.kind = Request::Kind::receive;
  request.pending = credit;
  const auto flag = flags_.try_emplace(key).first;
  flag->second.waiters.push(request);
  serve(flag, cpu);
}

void SharedSteps::serve(Flags::iterator flag, const Cpu& cpu) {
  auto& [unseen, waiters] = flag->second;
  while (!waiters.empty() && unseen + waiters.front().pending > 0) {
    --unseen;
    Request& waiter = waiters.pop();
    waiter.owner->complete(waiter, cpu);
  }
  if (unseen == 0 && waiters.empty()) flags_.erase(flag);
}

void SharedSteps::move(const Action& action, Cpu& cpu) {
  const MemoryParams& params = memory_.params();
  const bool reduces = action.kind == Action::Kind::reduce;
  const Delay delay = reduces ? Delay::reduction : Delay::copy;
  const Rate rate = reduces ? params.reduce_rate.scaled(rules_.reduce_speedup) : params.copy_rate;
  if (action.from_peer) {
    const int home = placement_.place_of(action.peer).cache_domain;
    // Nothing hides the first line, which crosses once where a flag's crosses twice.
    cpu.spend(Delay::memory, memory_.path(home, cpu.place.cache_domain).latency / 2);
    return memory_.read_remote(cpu, delay, action.size, rate,
                               {action.peer, home, {action.source.id, action.size}}, action.target);
  }
  cpu.spend(Delay::overhead, params.block_overhead * (action.pieces - 1));
  const Access source = memory_.touch(cpu, cpu.rank, action.source);
  const Access target = memory_.touch(cpu, cpu.rank, action.target);
  memory_.stream(cpu, delay, action.size, rate, source, target);
}

/// glibc learns to keep one freed block of up to 32 MiB. It gives the kernel back any longer one,
/// and the top of its heap once that is twice the longest, so the next call faults them in again.
void SharedSteps::allocate(int count, Bytes each, Cpu& cpu) {
  constexpr Bytes longest_kept = 32_MiB;
  constexpr Bytes top_kept = 128_KiB;
  constexpr Bytes huge_page = 2_MiB;
  if (!rules_.frees_temporaries || (count == 1 && each < longest_kept)) return;
  const Bytes fresh = each * count - top_kept;
  // Transparent huge pages cover all but the two ends, and cost only their zeroing.
  const Bytes ends = std::min(fresh, huge_page);
  const Time start = cpu.now;
  cpu.spend(Delay::memory, kernel_.page_fault * ceil_div(ends, kernel_.page) +
                               (fresh - ends) / memory_.params().uncached_copy_rate);
  memory_.await_channels(cpu, Delay::memory, start, fresh);
}

}  // namespace weft
