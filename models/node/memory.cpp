#include "models/node/memory.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Shorter buffers are taken to stay in the cache, which spares short messages the bookkeeping.
constexpr Bytes smallest_tracked = 4_KiB;
/// Bounds the cost of a lookup; a buffer further back than this counts as evicted.
constexpr std::size_t most_tracked = 512;

/// Pages fall on a cache's sets at random, so misses begin before it is full and become total only
/// after: here, as the bytes touched between two uses go from 3/4 to 5/4 of it.
double miss_share(Bytes reuse_distance, Bytes cache) {
  return std::clamp(2 * ratio(reuse_distance, cache) - 1.5, 0.0, 1.0);
}

void await(Resource& resource, Cpu& cpu, Delay delay, Time start, Time duration) {
  resource.book(start, duration);
  if (resource.free_at() > cpu.now) cpu.spend(delay, resource.free_at() - cpu.now);
}

}  // namespace

Memory::Memory(const HostParams& params, int nodes)
    : params_(params.memory),
      sockets_(static_cast<std::size_t>(nodes) * static_cast<std::size_t>(params.sockets)),
      caches_(sockets_.size() * static_cast<std::size_t>(params.cache_domains)) {}

double Memory::touch(const Cpu& cpu, int owner, Buffer buffer) {
  if (buffer.extent < smallest_tracked) return buffer.id == Buffer::fresh ? 1 : 0;
  std::vector<Resident>& recent = caches_[static_cast<std::size_t>(cpu.place.cache_domain)];
  Bytes distance = buffer.extent;
  auto found = recent.rbegin();
  for (; found != recent.rend(); ++found) {
    if (found->owner == owner && found->buffer == buffer.id && buffer.id != Buffer::fresh) break;
    distance += found->extent;
  }
  double missed = 1;
  if (found != recent.rend()) {
    const double seen = std::min(1.0, ratio(found->extent, buffer.extent));
    missed -= seen * (1 - miss_share(distance, params_.cache));
    recent.erase(std::next(found).base());
  } else if (recent.size() == most_tracked) {
    recent.erase(recent.begin());
  }
  recent.push_back({owner, buffer.id, buffer.extent});
  return missed;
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
