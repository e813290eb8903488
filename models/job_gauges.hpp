#pragma once

#include <cstdint>
#include <vector>

#include "models/network/fabric.hpp"
#include "models/transports/endpoint.hpp"

namespace weft {

/// What a workload can read off its job while it runs, to tell whether a loop has settled.
class JobGauges {
 public:
  /// What stays the same all through a run.
  struct Terms {
    Time last_fault;  // when it is over
    /// Observers must hear every iteration.
    bool observed = false;
  };

  struct OfThread {
    std::int64_t messages = 0;  // sent, in collectives too
    Bytes bytes;
    Time awake;
    Time last_active;
    bool holds_requests = false;  // from an isend or irecv
    bool idle = false;
    bool spinning = false;
  };

  [[nodiscard]] virtual Terms terms() const = 0;
  [[nodiscard]] virtual OfThread of_thread(int rank, int thread) const = 0;
  [[nodiscard]] virtual std::uint64_t events() const = 0;

  // The rest take as long as the job is large.
  /// What the transports say of the `iterations` since they were last asked. Its growth includes
  /// the longest queue of unexpected messages, pinned memory, and the timers that have run.
  [[nodiscard]] virtual Settling settling(std::int64_t iterations) const = 0;
  /// As Endpoint::pass_over.
  virtual void pass_over(std::int64_t iterations) const = 0;
  /// Every link that has carried anything, the busiest first.
  [[nodiscard]] virtual std::vector<LinkLoad> links() const = 0;

 protected:
  ~JobGauges() = default;
};

}  // namespace weft
