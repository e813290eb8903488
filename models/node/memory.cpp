#include "models/node/memory.hpp"

#include <algorithm>
#include <tuple>

#include "models/node/cache.hpp"
#include "sim/event_queue.hpp"

namespace weft {
namespace {

/// Shorter buffers are taken to stay in the cache, which spares short messages the bookkeeping.
constexpr Bytes smallest_tracked = 4_KiB;

/// A collective passes on what it has just received, reduced or laid out, which is then in its own
/// core's cache alone. What was never written can stay in the reader's.
bool just_written(Buffer buffer) {
  return buffer.id != Buffer::send && buffer.id != Buffer::fresh && buffer.id < Buffer::first_named;
}

}  // namespace

Memory::Memory(const HostParams& params, int nodes, const EventQueue& events)
    : params_(params.memory),
      events_(events),
      caches_per_socket_(params.cache_domains()),
      cores_per_node_(params.sockets * params.cores_per_socket),
      cores_per_socket_(params.cores_per_socket),
      cores_per_die_(params.processor.cores_per_die == 0
                         ? cores_per_socket_
                         : std::min(params.processor.cores_per_die, cores_per_socket_)),
      socket_links_(static_cast<std::size_t>(nodes) * static_cast<std::size_t>(params.sockets)) {
  const int dies = (cores_per_socket_ - 1) / cores_per_die_ + 1;
  const int memories = std::min(params.processor.memory_domains, caches_per_socket_);
  cores_per_channels_ = (cores_per_socket_ - 1) / memories + 1;
  core_rate_ = params.core_bandwidth();
  channel_rate_ = params_.bandwidth.scaled(1.0 / memories);
  channels_.resize(socket_links_.size() * static_cast<std::size_t>(memories));
  if (std::min(params_.die_read, params_.die_write) < Rate())
    dies_.resize(socket_links_.size() * static_cast<std::size_t>(dies));
  domains_.reserve(socket_links_.size() * static_cast<std::size_t>(caches_per_socket_));
  for (int socket = 0; socket < std::ssize(socket_links_); ++socket) {
    for (int cache = 0; cache < caches_per_socket_; ++cache) {
      domains_.push_back({.socket = socket,
                          .die = socket * dies + cache * params.cores_per_cache() / cores_per_die_,
                          .channels = socket * memories + cache * memories / caches_per_socket_});
    }
  }
}

Memory::~Memory() = default;

const CoreToCore& Memory::path(int from, int to) const {
  if (from == to) return caches_per_socket_ > 1 ? params_.same_cache : params_.same_socket;
  return from / caches_per_socket_ == to / caches_per_socket_ ? params_.same_socket
                                                              : params_.cross_socket;
}

Access Memory::touch(const Cpu& cpu, int owner, Buffer buffer) {
  if (buffer.extent < smallest_tracked) return {buffer.id == Buffer::fresh ? 1.0 : 0.0};
  std::unique_ptr<Cache>& cache = domain(cpu.place.cache_domain).cache;
  if (!cache) cache = std::make_unique<Cache>();
  return {cache->touch(owner, buffer, params_.cache), buffer.extent, -1,
          owner == cpu.rank ? buffer.id : Buffer::fresh};
}

void Memory::stream(Cpu& cpu, Delay delay, Bytes size, Rate cached_rate, const Access& source,
                    const Access& target) {
  const Time start = cpu.now;
  const Bytes uncached = size.scaled((source.missed + target.missed) / 2);
  // A rank has a buffer to send and one to receive, and its core keeps what it can of the two.
  const Bytes in_use = std::max(source.extent, target.extent) * 2;
  const Bytes own = in_use <= params_.core_cache
                        ? size - uncached
                        : (size - uncached).scaled(ratio(params_.core_cache, in_use));
  Time time = own / cached_rate;
  if (own < size) {
    const Rate shared_rate = std::min(cached_rate, params_.shared_copy_rate);
    time += (size - uncached - own) / shared_rate +
            uncached / std::min(shared_rate, params_.uncached_copy_rate);
  }
  if (cpu.rank < std::ssize(lent_)) time += reclaim(cpu, target, size);
  cpu.spend(delay, time);
  if (source.missed > 0) await_memory(cpu, start, size.scaled(source.missed), Bytes(), source.home);
  // A line that is written is first read, and later written back.
  if (const Bytes lines = size.scaled(target.missed); lines > Bytes())
    await_memory(cpu, start, lines, lines, target.home);
}

void Memory::read_remote(Cpu& cpu, Delay delay, Bytes size, Rate rate, const Remote& source,
                         Buffer target) {
  Access theirs = touch(cpu, source.owner, source.buffer);
  theirs.home = source.cache_domain;
  const Access ours = touch(cpu, cpu.rank, target);
  if (source.owner == cpu.rank || !just_written(source.buffer))
    return stream(cpu, delay, size, rate, theirs, ours);
  lend(source, size, cpu.place.cache_domain);
  const Time start = cpu.now;
  stream(cpu, delay, size, std::min(rate, path(theirs.home, cpu.place.cache_domain).rate), theirs,
         ours);
  Domain& here = domain(cpu.place.cache_domain);
  const bool whole = size == source.buffer.extent;
  if (whole && here.fetching == source.owner && start < here.fetching_until) {
    if (here.fetching_until > cpu.now) cpu.spend(Delay::memory, here.fetching_until - cpu.now);
    return;
  }
  await_cache(cpu, start, size.scaled(1 - theirs.missed), theirs.home);
  if (whole) std::tie(here.fetching, here.fetching_until) = std::pair(source.owner, cpu.now);
}

void Memory::write_remote(Cpu& cpu, Bytes size, Rate rate, Buffer source, const Remote& target) {
  Access theirs = touch(cpu, target.owner, target.buffer);
  theirs.home = target.cache_domain;
  const Access ours = touch(cpu, cpu.rank, source);
  const bool pulled = just_written(source);
  const Time start = cpu.now;
  if (pulled) rate = std::min(rate, path(theirs.home, cpu.place.cache_domain).rate);
  stream(cpu, Delay::copy, size, rate, ours, theirs);
  if (pulled) await_cache(cpu, start, size.scaled(1 - theirs.missed), theirs.home);
}

void Memory::lend(const Remote& source, Bytes size, int reader) {
  const auto owner = static_cast<std::size_t>(source.owner);
  if (owner >= lent_.size()) lent_.resize(owner + 1);
  Lent& lent = lent_[owner];
  if (lent.buffer == source.buffer.id) size += lent.size;
  lent = {source.buffer.id, reader, std::min(size, source.buffer.extent)};
}

/// Before a core overwrites lines that another has read, it must take them back. That is a request
/// and an answer as for reading them, but with no data, and is taken to cost half as much.
Time Memory::reclaim(const Cpu& cpu, const Access& target, Bytes size) {
  Lent& lent = lent_[static_cast<std::size_t>(cpu.rank)];
  if (lent.buffer != target.buffer) return {};
  size = std::min(size, lent.size);
  lent.size -= size;
  return size.scaled((1 - target.missed) / 2) / path(lent.reader, cpu.place.cache_domain).rate;
}

/// A core books ahead of the clock, for the whole of a call. So work counts from the clock at the
/// latest and leaves no gaps, and a core waits no longer than it would if all `cores` took equal
/// shares.
void Memory::await(Backlog& backlog, Cpu& cpu, Delay delay, Time start, Time duration,
                   int cores) const {
  backlog = std::max(backlog, std::min(start, events_.now())) + duration;
  const Time end = std::clamp(backlog, start + duration, start + duration * cores);
  if (end > cpu.now) cpu.spend(delay, end - cpu.now);
}

void Memory::await_memory(Cpu& cpu, Time start, Bytes read, Bytes written, int home) {
  const Domain& here = domain(cpu.place.cache_domain);
  const Domain& there = home < 0 ? here : domain(home);
  await(channels_[static_cast<std::size_t>(there.channels)], cpu, Delay::memory, start,
        (read + written) / channel_rate_,
        there.channels == here.channels ? cores_per_channels_ : cores_per_node_);
  if (!dies_.empty()) {
    await(die(here).read, cpu, Delay::memory, start, read / params_.die_read, cores_per_die_);
    await(die(here).write, cpu, Delay::memory, start, written / params_.die_write, cores_per_die_);
  }
  // A line that is only read crosses once. One that a core wrote has crossed for that too.
  if (there.socket != here.socket) {
    await(socket_links_[static_cast<std::size_t>(here.socket)], cpu, Delay::memory, start,
          (read + written) / 2 / params_.socket_link, cores_per_socket_);
  }
}

/// Programs mostly read: two bytes in three, as in STREAM's triad.
Time Memory::time_to_stream(Cpu cpu, Bytes traffic) {
  cpu.observer = nullptr;
  const Time start = cpu.now;
  cpu.now += traffic / core_rate_;
  await_memory(cpu, start, traffic - traffic / 3, traffic / 3, -1);
  return cpu.now - start;
}

void Memory::await_channels(Cpu& cpu, Delay delay, Time start, Bytes traffic) {
  await(channels_[static_cast<std::size_t>(domain(cpu.place.cache_domain).channels)], cpu, delay,
        start, traffic / channel_rate_, cores_per_channels_);
}

void Memory::await_cache(Cpu& cpu, Time start, Bytes size, int from) {
  if (from == cpu.place.cache_domain) return;
  const Domain& here = domain(cpu.place.cache_domain);
  const Domain& there = domain(from);
  // Two caches of one die, too, talk through its link.
  if (!dies_.empty()) {
    await(die(here).read, cpu, Delay::memory, start, size / params_.die_read, cores_per_die_);
    await(die(there).write, cpu, Delay::memory, start, size / params_.die_write, cores_per_node_);
  }
  if (there.socket != here.socket) {
    await(socket_links_[static_cast<std::size_t>(here.socket)], cpu, Delay::memory, start,
          size / params_.socket_link, cores_per_socket_);
  }
}

}  // namespace weft
