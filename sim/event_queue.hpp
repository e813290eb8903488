#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>

#include "sim/radix_heap.hpp"

namespace weft {

/// The clock and what is due. Events at the same time fire in the order they were scheduled.
///
/// Most events are due within microseconds, and go straight to their place on a timing wheel with a
/// slot for about each nanosecond. Later ones, and those of a crowded slot, go to a heap.
class EventQueue {
 public:
  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool empty() const { return next_time_ == Time::never(); }
  [[nodiscard]] Time next_time() const { return next_time_; }
  [[nodiscard]] std::uint64_t scheduled() const { return scheduled_; }

  /// `event` must stay alive until it fires. There is no cancelling: see Alarm.
  void schedule(Time when, Event& event);

  /// Moves the clock to the earliest event and fires it.
  void fire_next();

  /// Moves the clock to `when` if nothing else can happen first, which spares the caller an event.
  /// Only for a caller whose own callers have nothing left to do at the old time.
  bool skip_to(Time when) {
    if (when >= next_time() || when > horizon_) return false;
    now_ = when;
    return true;
  }

  /// An engine with events of its own forbids skipping past them.
  void set_horizon(Time horizon) { horizon_ = horizon; }

  /// Has `pulse` called between events, once in every few thousand.
  void on_pulse(std::function<void()> pulse) { pulse_ = std::move(pulse); }

 private:
  static constexpr unsigned slot_bits = 10;
  static constexpr std::size_t slots = IndexSet::size;

  static std::size_t slot_number(Time time) {
    return static_cast<std::size_t>(time.count()) >> slot_bits;
  }
  /// Unlike std::min on times, compiles to no branch, and this one could not be predicted.
  static Time earlier(Time a, Time b) { return Time(std::min(a.count(), b.count())); }
  void schedule_with_care(Time when, Event& event);
  void insert_in_order(Appointment& appointment, std::size_t slot);
  void look_ahead(bool in_heap, std::size_t slot) const;

  Time now_;
  Time next_time_ = Time::never();
  Time horizon_ = Time::limit();
  std::uint64_t scheduled_ = 0;
  std::uint32_t fired_ = 0;
  bool crowded_ = false;  // enough has been due at once that looking ahead pays
  Appointment* free_ = nullptr;
  std::deque<Appointment> appointments_;
  IndexSet slots_in_use_;
  std::array<Fifo<Appointment>, slots> wheel_;  // each slot in order of time
  RadixHeap heap_;  // of two at the same time, the one here was scheduled first
  std::function<void()> pulse_;
};

inline void EventQueue::schedule(Time when, Event& event) {
  if (when < now_ || when > Time::limit() || free_ == nullptr) [[unlikely]] {
    return schedule_with_care(when, event);
  }
  Appointment& appointment = *free_;
  free_ = appointment.next;
  appointment.time = when;
  appointment.event = &event;
  ++scheduled_;
  next_time_ = earlier(next_time_, when);
  if (slot_number(when) - slot_number(now_) >= slots) return heap_.push(appointment);
  const std::size_t slot = slot_number(when) % slots;
  if (wheel_[slot].empty()) {
    slots_in_use_.insert(slot);
  } else if (when < wheel_[slot].back().time) {
    return insert_in_order(appointment, slot);
  }
  wheel_[slot].push(appointment);
}

/// Calls `Owner::*Ring` at the earliest time asked for, once; later requests are dropped, so the
/// owner asks again for what it still needs.
template <class Owner, void (Owner::*Ring)()>
class Alarm final : public Event {
 public:
  Alarm(EventQueue& events, Owner& owner) : events_(&events), owner_(&owner) {}

  void ring_by(Time when) {
    if (when >= due_) return;
    due_ = when;
    events_->schedule(when, *this);
  }
  void cancel() { due_ = Time::never(); }
  [[nodiscard]] Time due() const { return due_; }

 private:
  void fire() override {
    if (events_->now() != due_) return;
    cancel();
    (owner_->*Ring)();
  }

  EventQueue* events_;
  Owner* owner_;
  Time due_ = Time::never();
};

}  // namespace weft
