#include "models/node/memory.hpp"

#include <algorithm>

#include "models/node/cache.hpp"

namespace weft {
namespace {

/// Shorter buffers are taken to stay in the cache, which spares short messages the bookkeeping.
constexpr Bytes smallest_tracked = 4_KiB;

void await(Resource& resource, Cpu& cpu, Delay delay, Time start, Time duration) {
  resource.book(start, duration);
  if (resource.free_at() > cpu.now) cpu.spend(delay, resource.free_at() - cpu.now);
}

}  // namespace

Memory::Memory(const HostParams& params, int nodes)
    : params_(params.memory),
      sockets_(static_cast<std::size_t>(nodes) * static_cast<std::size_t>(params.sockets)),
      caches_(sockets_.size() * static_cast<std::size_t>(params.cache_domains)) {}

Memory::~Memory() = default;

double Memory::touch(const Cpu& cpu, int owner, Buffer buffer) {
  if (buffer.extent < smallest_tracked) return buffer.id == Buffer::fresh ? 1 : 0;
  std::unique_ptr<Cache>& cache = caches_[static_cast<std::size_t>(cpu.place.cache_domain)];
  if (!cache) cache = std::make_unique<Cache>();
  return cache->touch(owner, buffer, params_.cache);
}

void Memory::stream(Cpu& cpu, Delay delay, Bytes size, Rate cached_rate, Misses misses) {
  if (misses.source + misses.target == 0) return cpu.spend(delay, size / cached_rate);
  const Time start = cpu.now;
  const Bytes uncached = size.scaled((misses.source + misses.target) / 2);
  cpu.spend(delay, (size - uncached) / cached_rate +
                       uncached / std::min(cached_rate, params_.uncached_copy_rate));
  // A line that is written is first read, and later written back.
  await_channels(cpu, Delay::memory, start, size.scaled(misses.source + 2 * misses.target));
}

void Memory::await_channels(Cpu& cpu, Delay delay, Time start, Bytes traffic) {
  await(sockets_[static_cast<std::size_t>(cpu.place.socket)].channels, cpu, delay, start,
        traffic / params_.bandwidth);
}

void Memory::await_socket_link(Cpu& cpu, Time start, Bytes size) {
  await(sockets_[static_cast<std::size_t>(cpu.place.socket)].link, cpu, Delay::memory, start,
        size / params_.socket_link);
}

}  // namespace weft
