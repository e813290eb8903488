#include "sim/event_queue.hpp"

#include <algorithm>

#include "sim/error.hpp"

namespace weft {

/// Out of line, so that the usual way through `schedule` needs no stack frame.
[[gnu::noinline]] void EventQueue::schedule_with_care(Time when, Event& event) {
  invariant(when >= now_, "an event is scheduled in the past");
  if (when > Time::limit()) refuse_time_past_limit();
  free_ = &appointments_.emplace_back();
  constexpr std::size_t few = 2048;
  crowded_ = appointments_.size() > few;
  schedule(when, event);
}

/// For an appointment that is earlier than the last of its slot.
[[gnu::noinline]] void EventQueue::insert_in_order(Appointment& appointment, std::size_t slot) {
  constexpr int longest_scan = 8;
  Fifo<Appointment>& others = wheel_[slot];
  if (appointment.time < others.front().time) return others.push_front(appointment);
  Appointment* before = &others.front();
  for (int seen = 0; seen < longest_scan; ++seen, before = before->next) {
    if (appointment.time < before->next->time) return others.insert_after(*before, appointment);
  }
  while (!others.empty()) heap_.push(others.pop());
  slots_in_use_.erase(slot);
  heap_.push(appointment);
}

[[gnu::noinline]] void EventQueue::look_ahead(bool in_heap, std::size_t slot) const {
  if (in_heap) return heap_.look_ahead();
  weft::look_ahead(
      slots_in_use_, slot, [&](std::size_t at) -> auto& { return wheel_[at]; });
}

void EventQueue::fire_next() {
  if (++fired_ % 4096 == 0 && pulse_) [[unlikely]]
    pulse_();
  now_ = next_time_;
  const std::size_t slot = slot_number(now_) % slots;
  const bool in_heap = heap_.earliest() == now_;
  Appointment& due = in_heap ? heap_.pop() : wheel_[slot].pop();
  if (wheel_[slot].empty()) slots_in_use_.erase(slot);

  next_time_ = heap_.earliest();
  if (!slots_in_use_.empty()) {
    const Appointment& following = wheel_[slots_in_use_.first_from(slot)].front();
    next_time_ = earlier(next_time_, following.time);
    prefetch<3>(*following.event);
    prefetch_any<1>(following.next);
  }
  if (crowded_) look_ahead(in_heap, slot);
  due.next = free_;
  free_ = &due;
  due.event->fire();
}

}  // namespace weft
