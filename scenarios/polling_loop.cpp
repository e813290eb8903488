#include "scenarios/polling_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/mpi/orders/search.hpp"

namespace weft {
namespace {

/// Of a loop whose rounds differ, so that none can be skipped.
constexpr Slot failed_round_limit = 20'000'000;

bool can_fail(const Instruction& call) {
  return call.call == Call::test || call.call == Call::waitany;
}

}  // namespace

const Instruction* PollingLoop::endless_loop_round(const Instruction& call) const {
  const Instruction* outermost = nullptr;
  for (int index = call.loop; index >= 0;) {
    const Instruction& loop = program_.instructions[static_cast<std::size_t>(index)];
    index = loop.loop;
    if (loop.idle_rounds == IdleRounds::no_break) continue;
    if (frame_[loop.slot + 1] >= endless) return &loop;
    outermost = &loop;
  }
  if (timed_ || outermost == nullptr || outermost->idle_rounds > IdleRounds::alike) return nullptr;
  return frame_[outermost->slot + 1] >= endless_polls ? outermost : nullptr;
}

/// One whole round shows what the others do. A timed run makes more, so that a short wait is
/// simulated test by test, and a long one is out by a negligible share.
Slot PollingLoop::rounds_before_futile() const {
  if (loop_->idle_rounds == IdleRounds::differ) return failed_round_limit;
  if (loop_->idle_rounds == IdleRounds::rotate) return endless / 2;
  return timed_ ? 1000 : 2;
}

void PollingLoop::before(const Instruction& call, Time now, Operation& operation) {
  operation.polling = Polling::unknown;
  operation.deadline = Time::never();
  const Instruction* loop = can_fail(call) ? endless_loop_round(call) : nullptr;
  if (loop == nullptr) return;
  const Slot round = frame_[loop->slot];
  if (loop != loop_ || round < first_) {
    loop_ = loop;
    first_ = round;
    since_ = now;
  }
  if (loop->idle_rounds == IdleRounds::only_test) operation.polling = Polling::again;
  if (round - first_ < rounds_before_futile()) return;
  if (loop->idle_rounds == IdleRounds::differ) {
    throw InputError(
        {file_, loop->line},
        fmt::format("this loop passes the limit of {} iterations in a row whose tests "
                    "all fail, and may never end; poll with 'wait' and 'every', or keep "
                    "its counter and random() out of 'if', 'let' and 'repeat'",
                    failed_round_limit));
  }
  // A waitany that has failed in a round like this one has no request left to wait for.
  if (call.call == Call::test || loop->idle_rounds != IdleRounds::rotate)
    mark_futile(now, operation);
}

void PollingLoop::mark_futile(Time now, Operation& operation) {
  Slot& round = frame_[loop_->slot];
  operation.call = Call::test;
  operation.polling = Polling::futile;
  if (timed_) {
    period_ = std::max((now - since_) / (round - first_), Time(1));
    const Slot left = frame_[loop_->slot + 1] - round - 1;
    operation.duration = period_;
    if (left < (Time::limit() - now).count() / period_.count())
      operation.deadline = now + period_ * left;
  } else if (loop_->idle_rounds != IdleRounds::rotate) {
    round = first_;
  }
  first_ = round;
  since_ = now;
}

void PollingLoop::after(const Instruction& call, const CallStatus& status) {
  if (const Time period = std::exchange(period_, Time()); period > Time()) {
    // The test took the time of the rounds that were skipped, and less than one more.
    const Slot skipped = std::max<Slot>((status.now - since_).count() - 1, 0) / period.count();
    Slot& round = frame_[loop_->slot];
    round += std::min(skipped, frame_[loop_->slot + 1] - round - 1);
    if (skipped > 0) loop_ = nullptr;
  }
  if (can_fail(call) ? status.done : call.call != Call::compute) loop_ = nullptr;
}

}  // namespace weft
