#pragma once

#include "sim/ring.hpp"
#include "sim/units.hpp"

namespace weft {

struct QueuePair;

/// Congestion control that finds the contributing sources at once: only a window of data may be
/// under way to one port, and senders take turns for it. Their backlog then stays in their own
/// memory, and not in buffers that other traffic needs.
class CongestionWindow {
 public:
  /// The newest train is not counted, so that the next can follow it however long it is.
  [[nodiscard]] bool is_full(Bytes window) const { return under_way_ - newest_ >= window; }
  [[nodiscard]] bool is_half_empty(Bytes window) const { return under_way_ * 2 < window; }

  void sent(Bytes payload) { under_way_ += newest_ = payload; }
  void arrived(Bytes payload) { under_way_ -= payload; }

  Ring<QueuePair*> waiting;

 private:
  Bytes under_way_;
  Bytes newest_;
};

}  // namespace weft
