#pragma once

#include <cstdint>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// Something that can happen. Models are their own events, so scheduling allocates nothing.
class Event {
 public:
  virtual void fire() = 0;

 protected:
  ~Event() = default;
};

/// The clock and what is due. Events at the same time fire in the order they were scheduled.
class EventQueue {
 public:
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] Time next_time() const { return empty() ? Time::never() : heap_.front().time; }
  [[nodiscard]] std::uint64_t scheduled() const { return serial_; }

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

 private:
  struct Entry {
    Time time;
    std::uint64_t serial;
    Event* event;
  };

  std::vector<Entry> heap_;
  Time now_;
  Time horizon_ = Time::limit();
  std::uint64_t serial_ = 0;
};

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
