#pragma once

#include <memory>
#include <vector>

#include "models/node/buffer.hpp"
#include "models/node/cpu.hpp"
#include "models/node/host_params.hpp"
#include "sim/resource.hpp"

namespace weft {

class Cache;

/// The shares of a copy's source and of its target that were not in the cache.
struct Misses {
  double source = 0;
  double target = 0;
};

/// Every last-level cache, and the memory channels of every socket. Charges cores for moving bytes.
class Memory {
 public:
  Memory(const HostParams& params, int nodes);
  ~Memory();

  /// Reads or writes `owner`'s buffer, and returns the share of it that was not in the cache.
  double touch(const Cpu& cpu, int owner, Buffer buffer);

  /// Moves `size` bytes at `cached_rate`, but for those that miss, which wait for memory.
  void stream(Cpu& cpu, Delay delay, Bytes size, Rate cached_rate, Misses misses);

  /// Copies one of the rank's buffers to a small, reused one of the library or kernel.
  void copy_from(Cpu& cpu, Bytes size, Buffer source, Rate cached_rate) {
    stream(cpu, Delay::copy, size, cached_rate, {.source = touch(cpu, cpu.rank, source)});
  }
  void copy_into(Cpu& cpu, Bytes size, Buffer target, Rate cached_rate) {
    stream(cpu, Delay::copy, size, cached_rate, {.target = touch(cpu, cpu.rank, target)});
  }

  /// Holds the core until its socket's memory has carried `traffic`, asked for since `start`.
  void await_channels(Cpu& cpu, Delay delay, Time start, Bytes traffic);

  /// Likewise until `size` bytes have come over the link from another socket.
  void await_socket_link(Cpu& cpu, Time start, Bytes size);

  [[nodiscard]] const MemoryParams& params() const { return params_; }

 private:
  struct Socket {
    Resource channels;
    Resource link;
  };

  MemoryParams params_;
  std::vector<Socket> sockets_;
  std::vector<std::unique_ptr<Cache>> caches_;  // by cache domain; null until touched
};

}  // namespace weft
