#pragma once

#include <list>
#include <memory>
#include <unordered_map>
#include <vector>

#include "models/transports/endpoint.hpp"
#include "models/transports/verbs/rdma_params.hpp"

namespace weft {

/// The memory that each rank has registered with its adapter: the library's pool of message
/// buffers, which grows and never shrinks, and the cache of users' buffers.
class PinnedMemory {
 public:
  PinnedMemory(const RdmaParams& adapter, const VerbsParams& verbs, const EndpointContext& context);

  /// Takes buffers from the pool of `cpu`'s rank, and pays for growing it if it runs out.
  void acquire(Cpu& cpu, int count) {
    Rank& own = rank(cpu.rank);
    own.in_use += count;
    if (own.in_use > own.pool) grow(own, cpu);
  }
  /// The same outside any MPI call; `owner` pays for any growth when it next takes a buffer.
  void borrow(int owner, int count) { rank(owner).in_use += count; }
  void release(int owner, int count) { rank(owner).in_use -= count; }
  /// Buffers that are pinned outside any MPI call of `owner`, such as a ring's slots.
  void set_aside(int owner, Bytes size) { pin(owner, size); }
  /// Whether some node could not pin what it was asked to, which kills the job.
  [[nodiscard]] bool exhausted() const { return full_node_ >= 0; }

  /// Registers `size` more bytes of a user's buffer, unless the cache has them.
  void expose(Buffer buffer, Bytes size, Cpu& cpu);
  /// All that the ranks' caches have ever taken in.
  [[nodiscard]] Bytes cached() const { return cached_; }

  /// Adds each node's buffer memory, and the time it takes to release at exit.
  void report(TransportReport& report) const;

 private:
  struct Registration {
    std::int32_t buffer = Buffer::fresh;  // for none
    Bytes covered;
  };
  /// Most recent first. Most programs go back and forth between two, which are kept at hand.
  struct Cache {
    Registration newest;
    Registration second;
    std::list<Registration> older;
    std::unordered_map<std::int32_t, std::list<Registration>::iterator> by_buffer;  // of those
  };
  struct Rank {
    std::int64_t pool = 0;
    std::int64_t in_use = 0;
    Bytes pinned;
    std::unique_ptr<Cache> cache;
  };

  Rank& rank(int index) { return ranks_[static_cast<std::size_t>(index)]; }
  bool pin(int owner, Bytes size);
  void grow(Rank& own, Cpu& cpu);
  Registration& look_up(Rank& own, std::int32_t buffer);
  [[nodiscard]] Time registration_time(Bytes size) const;

  RdmaParams adapter_;
  const VerbsParams& verbs_;
  const EndpointContext& context_;
  const HostParams& host_;
  std::vector<Rank> ranks_;
  std::vector<Bytes> pinned_on_node_;
  Bytes cached_;
  int full_node_ = -1;
};

}  // namespace weft
