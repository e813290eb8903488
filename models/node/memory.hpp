#pragma once

#include <memory>
#include <vector>

#include "models/node/buffer.hpp"
#include "models/node/cpu.hpp"
#include "models/node/host_params.hpp"

namespace weft {

class Cache;
class EventQueue;

/// What a copy finds of its source or of its target.
struct Access {
  double missed = 0;  // the share that is not in the last-level cache
  Bytes extent;
  int home = -1;  // its owner's cache domain, if that is not the copying core's
  std::int32_t buffer = Buffer::fresh;  // if it is that core's own
};

/// A buffer of another rank of the node.
struct Remote {
  int owner = 0;
  int cache_domain = 0;
  Buffer buffer;
};

/// The caches, dies, memory domains and sockets of every node. Charges cores for moving bytes.
class Memory {
 public:
  Memory(const HostParams& params, int nodes, const EventQueue& events);
  ~Memory();

  /// Reads or writes `owner`'s buffer.
  Access touch(const Cpu& cpu, int owner, Buffer buffer);

  /// Moves `size` bytes at `cached_rate`, but for those that are further from the core.
  void stream(Cpu& cpu, Delay delay, Bytes size, Rate cached_rate, const Access& source,
              const Access& target);

  /// Copies one of the rank's buffers to a small, reused one of the library or kernel.
  void copy_from(Cpu& cpu, Bytes size, Buffer source, Rate cached_rate) {
    stream(cpu, Delay::copy, size, cached_rate, touch(cpu, cpu.rank, source), {});
  }
  void copy_into(Cpu& cpu, Bytes size, Buffer target, Rate cached_rate) {
    stream(cpu, Delay::copy, size, cached_rate, {}, touch(cpu, cpu.rank, target));
  }

  /// Copies straight from another rank's buffer, or to it, at no more than `rate`.
  void read_remote(Cpu& cpu, Delay delay, Bytes size, Rate rate, const Remote& source,
                   Buffer target);
  void write_remote(Cpu& cpu, Bytes size, Rate rate, Buffer source, const Remote& target);

  /// How long a core takes over the `traffic` of its computing, among that of the others.
  Time time_to_stream(Cpu cpu, Bytes traffic);

  /// Holds the core until its own memory has carried `traffic`, asked for since `start`.
  void await_channels(Cpu& cpu, Delay delay, Time start, Bytes traffic);
  /// Likewise until `size` bytes have come from the cache of the domain `from`.
  void await_cache(Cpu& cpu, Time start, Bytes size, int from);

  /// Between cores of two cache domains.
  [[nodiscard]] const CoreToCore& path(int from, int to) const;
  [[nodiscard]] const MemoryParams& params() const { return params_; }

 private:
  /// A link or a set of memory channels: until when it has work.
  using Backlog = Time;
  struct Die {
    Backlog read;
    Backlog write;
  };
  struct Domain {
    std::unique_ptr<Cache> cache;  // null until touched
    int socket = 0;
    int die = 0;
    int channels = 0;
    // Whose buffer one of its cores is fetching whole, which then serves the others too.
    int fetching = -1;
    Time fetching_until;
  };

  /// How much of a rank's buffer another core has read since the rank wrote it.
  struct Lent {
    std::int32_t buffer = Buffer::fresh;
    int reader = 0;  // its cache domain
    Bytes size;
  };

  void lend(const Remote& source, Bytes size, int reader);
  Time reclaim(const Cpu& cpu, const Access& target, Bytes size);
  Domain& domain(int index) { return domains_[static_cast<std::size_t>(index)]; }
  Die& die(const Domain& of) { return dies_[static_cast<std::size_t>(of.die)]; }
  void await(Backlog& backlog, Cpu& cpu, Delay delay, Time start, Time duration, int cores) const;
  void await_memory(Cpu& cpu, Time start, Bytes read, Bytes written, int home);

  MemoryParams params_;
  const EventQueue& events_;
  int caches_per_socket_;
  int cores_per_node_;
  int cores_per_socket_;
  int cores_per_die_;
  int cores_per_channels_;
  Rate channel_rate_;
  Rate core_rate_;
  std::vector<Domain> domains_;
  std::vector<Die> dies_;  // none where their links are no limit
  std::vector<Backlog> channels_;
  std::vector<Backlog> socket_links_;
  std::vector<Lent> lent_;  // by rank, as far as any has lent
};

}  // namespace weft
