#pragma once

#include <array>
#include <bit>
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
///
/// It is a radix heap: an event is filed under the highest digit in which its time differs from the
/// last one fired. Unlike a binary heap's, its cost does not grow with the number of events
/// pending, and the ties that symmetric jobs are full of are nearly free.
class EventQueue {
 public:
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool empty() const { return levels_in_use_ == 0; }
  [[nodiscard]] Time next_time() const {
    return empty() ? Time::never() : buckets_[first_bucket()].earliest;
  }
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

 private:
  static constexpr unsigned digit_bits = 6;
  static constexpr unsigned digits = 1U << digit_bits;
  static constexpr unsigned levels = 10;
  static constexpr std::uint32_t none = 0;
  static_assert(Time::limit().count() >> (levels * digit_bits) == 0);

  struct Entry {
    Time time;
    Event* event = nullptr;
    std::uint32_t next = none;
  };

  /// Entries in the order they were scheduled.
  struct Bucket {
    Time earliest = Time::never();
    Time latest;
    std::uint32_t first = none;
    std::uint32_t last = none;
  };

  [[nodiscard]] unsigned first_bucket() const {
    const auto level = static_cast<unsigned>(std::countr_zero(levels_in_use_));
    return level * digits + static_cast<unsigned>(std::countr_zero(digits_in_use_[level]));
  }
  void file(std::uint32_t entry, Time time);
  void vacate(unsigned bucket);

  std::vector<Entry> entries_ = std::vector<Entry>(1);  // the first stands for none
  std::uint32_t free_ = none;
  std::array<Bucket, std::size_t{levels} * digits> buckets_;
  std::array<std::uint64_t, levels> digits_in_use_{};
  unsigned levels_in_use_ = 0;
  Time origin_;  // what times are compared with; no event is earlier
  Time now_;
  Time horizon_ = Time::limit();
  std::uint64_t scheduled_ = 0;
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
