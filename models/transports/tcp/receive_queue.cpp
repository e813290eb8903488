#include "models/transports/tcp/receive_queue.hpp"

namespace weft {
namespace {

/// The share of `segment`'s payload that `frames` of its frames carry.
Bytes payload_of(const Segment& segment, std::int64_t frames) {
  return frames == segment.frames ? segment.data.size()
                                  : segment.data.size() * frames / segment.frames;
}

bool continues(const Segment& first, const Segment& second) {
  return second.owner == first.owner && !first.data.empty() && !second.data.empty() &&
         second.data.begin == first.data.end;
}

}  // namespace

ReceiveQueue::ReceiveQueue(const ReceiveContext& context, InterruptCore& core)
    : context_(context),
      core_(core),
      interrupt_(context.events, *this),
      delivery_(context.events, *this) {}

void ReceiveQueue::add(Segment& segment) {
  const bool was_empty = ring_.empty();
  segment.last_batch = segment.frames;
  ring_.push(segment);
  if (was_empty) await_interrupt();
}

/// Adaptive moderation: the more an interrupt found, the longer the card holds back the next.
Time ReceiveQueue::gap_after(Bytes batch) const {
  const EthernetCardParams& card = context_.params.card;
  if (card.bulk_interrupt_gap <= card.interrupt_gap) return card.interrupt_gap;
  const double bulk = std::min(1.0, ratio(batch, card.bulk_size));
  return card.interrupt_gap + (card.bulk_interrupt_gap - card.interrupt_gap).scaled(bulk);
}

/// How many units go up the stack for `frames` of `segment` that one interrupt finds.
std::int64_t ReceiveQueue::passes(const Segment& segment, std::int64_t frames) const {
  if (!context_.params.card.receive_offload || segment.data.empty()) return frames;
  return ceil_div(payload_of(segment, frames), Framing::largest_burst);
}

Time ReceiveQueue::cost(std::int64_t interrupts, std::int64_t frames, std::int64_t passes) const {
  const StackCosts& costs = context_.params.costs;
  return costs.interrupt * interrupts + costs.frame * frames + costs.receive * passes;
}

/// Only the interrupt that finds a train's last frame is an event. Those before it are counted.
void ReceiveQueue::await_interrupt() {
  Segment& segment = ring_.front();
  Time due = std::max(segment.at.head, next_interrupt_);
  if (due < segment.at.tail && segment.frames > 1) {
    const Time spacing = (segment.at.tail - segment.at.head) / (segment.frames - 1) + Time(1);
    while (due < segment.at.tail) {
      const std::int64_t in_ring = 1 + (due - segment.at.head).count() / spacing.count();
      const std::int64_t batch = in_ring - (segment.frames - segment.last_batch);
      const std::int64_t batch_passes = passes(segment, batch);
      segment.last_batch -= batch;
      segment.passes += batch_passes;
      ++segment.interrupts;
      const Time quiet =
          std::max(gap_after(payload_of(segment, batch)), cost(1, batch, batch_passes));
      due = std::max(due + quiet, std::min(segment.at.head + spacing * in_ring, segment.at.tail));
    }
  }
  interrupt_.ring_by(std::max(due, segment.at.tail));
}

void ReceiveQueue::interrupt() {
  const Time now = context_.events.now();
  Bytes found;
  for (bool first = true; !ring_.empty() && ring_.front().at.tail <= now; first = false) {
    Segment& segment = pop_merged();
    found += payload_of(segment, segment.last_batch);
    process(segment, first);
    batch_.push(segment);
  }
  delivery_.ring_by(batch_.front().done);
  // The card's interrupts stay off while the kernel polls it.
  next_interrupt_ = std::max(now + gap_after(found), batch_done_);
  if (!ring_.empty()) await_interrupt();
}

/// Receive offload joins consecutive frames of a connection that one interrupt finds.
Segment& ReceiveQueue::pop_merged() {
  Segment& segment = ring_.pop();
  while (context_.params.card.receive_offload && !ring_.empty()) {
    Segment& next = ring_.front();
    if (next.at.tail > context_.events.now() || !continues(segment, next)) break;
    if (payload_of(segment, segment.last_batch) + next.data.size() > Framing::largest_burst) break;
    segment.data.end = next.data.end;
    segment.frames += next.frames;
    segment.last_batch += next.frames;
    segment.ack = next.ack;
    segment.trail = next.trail;
    segment.contended |= next.contended;
    context_.segments.give_back(ring_.pop());
  }
  return segment;
}

void ReceiveQueue::process(Segment& segment, bool starts_batch) {
  const Time now = context_.events.now();
  if (segment.interrupts > 0) {
    const Time earlier =
        cost(segment.interrupts, segment.frames - segment.last_batch, segment.passes);
    core_.work(now, segment.at.head, earlier);
  }
  const std::int64_t last_passes = passes(segment, segment.last_batch);
  segment.passes += last_passes;
  segment.done = core_.work(now, now, cost(starts_batch ? 1 : 0, segment.last_batch, last_passes));
  batch_done_ = segment.done;
  note(context_.observer, segment.trail, Delay::adapter, now);
  note(context_.observer, segment.trail, Delay::overhead, segment.done);
}

void ReceiveQueue::deliver() {
  while (!batch_.empty() && batch_.front().done <= context_.events.now()) {
    Segment& segment = batch_.pop();
    segment.owner->received(segment);
    context_.segments.give_back(segment);
  }
  if (!batch_.empty()) delivery_.ring_by(batch_.front().done);
}

}  // namespace weft
