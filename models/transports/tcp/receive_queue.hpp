#pragma once

#include "models/transports/tcp/framing.hpp"
#include "models/transports/tcp/segment.hpp"
#include "sim/event_queue.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"

namespace weft {

/// A core that takes a card's interrupts, ahead of any rank that shares it.
class InterruptCore {
 public:
  /// Books work in interrupt context, and returns when it ends.
  Time work(Time now, Time ready, Time duration) {
    if (rank_busy_until_ > now) rank_busy_until_ += duration;
    return interrupts_.book(ready, duration) + duration;
  }

  /// A rank on this core is in a system call until `time`, if nothing interrupts it.
  void occupy_until(Time time) { rank_busy_until_ = time; }
  [[nodiscard]] Time free_at() const { return std::max(rank_busy_until_, interrupts_.free_at()); }
  [[nodiscard]] Time interrupt_time() const { return interrupts_.busy(); }

 private:
  Resource interrupts_;
  Time rank_busy_until_;
};

/// What the receive queues of a run have in common.
struct ReceiveContext {
  const TcpParams& params;
  const Framing& framing;
  EventQueue& events;
  Pool<Segment>& segments;
  Observer* observer;
};

/// One receive ring of a card. Frames wait in it for an interrupt, which the card holds back to
/// gather a batch, and then for the kernel to work through the batch.
class ReceiveQueue {
 public:
  ReceiveQueue(const ReceiveContext& context, InterruptCore& core);

  /// The frames of `segment` reach the ring over `segment.at`.
  void add(Segment& segment);

 private:
  [[nodiscard]] Time gap_after(Bytes batch) const;
  [[nodiscard]] std::int64_t passes(const Segment& segment, std::int64_t frames) const;
  [[nodiscard]] Time cost(std::int64_t interrupts, std::int64_t frames, std::int64_t passes) const;
  void await_interrupt();
  void interrupt();
  Segment& pop_merged();
  void process(Segment& segment, bool starts_batch);
  void deliver();

  const ReceiveContext& context_;
  InterruptCore& core_;
  Fifo<Segment> ring_;
  Fifo<Segment> batch_;
  Time next_interrupt_;  // at the earliest
  Time batch_done_;
  Alarm<ReceiveQueue, &ReceiveQueue::interrupt> interrupt_;
  Alarm<ReceiveQueue, &ReceiveQueue::deliver> delivery_;
};

}  // namespace weft
