#pragma once

#include <vector>

#include "models/host/buffer.hpp"
#include "models/host/cpu.hpp"
#include "models/host/host_params.hpp"
#include "sim/resource.hpp"

namespace weft {

/// The last-level cache and the memory channels of every socket. Charges cores for moving bytes.
class Memory {
 public:
  Memory(const HostParams& params, int nodes);

  /// Reads or writes `owner`'s buffer, and returns the share of it that was not in the cache.
  double touch(const Cpu& cpu, int owner, Buffer buffer);

  /// Moves `size` bytes at `cached_rate`, but for the share `missed`, which waits for memory.
  void stream(Cpu& cpu, Delay delay, Bytes size, Rate cached_rate, double missed);

  /// Copies between one of the rank's buffers and a small, reused one of the library or kernel.
  void copy(Cpu& cpu, Bytes size, Buffer buffer, Rate cached_rate) {
    stream(cpu, Delay::copy, size, cached_rate, touch(cpu, cpu.rank, buffer) / 2);
  }
  void copy(Cpu& cpu, Bytes size, Buffer buffer) { copy(cpu, size, buffer, params_.copy_rate); }

  /// Holds the core until memory has read and written back `size` bytes, asked for since `start`.
  void await_channels(Cpu& cpu, Delay delay, Time start, Bytes size);

  [[nodiscard]] const MemoryParams& params() const { return params_; }

 private:
  struct Resident {
    int owner;
    std::int32_t buffer;
    Bytes extent;
  };
  struct Socket {
    Resource channels;
    std::vector<Resident> recent;  // most recent last
  };

  MemoryParams params_;
  std::vector<Socket> sockets_;
};

}  // namespace weft
