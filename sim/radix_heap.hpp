#pragma once

#include <array>
#include <cstdint>

#include "sim/event.hpp"
#include "sim/fifo.hpp"
#include "sim/index_set.hpp"
#include "sim/units.hpp"

namespace weft {

/// An event's place in a queue.
struct Appointment {
  Appointment* next = nullptr;
  Time time;
  Event* event = nullptr;
};

/// Moves the next few events a stage nearer to the cache. `queue_at(index)` is one of the `in_use`
/// queues, which are served in order from `start`.
template <class QueueAt>
void look_ahead(const IndexSet& in_use, std::size_t start, QueueAt queue_at) {
  if (in_use.empty()) return;
  std::size_t index = in_use.first_from(start);
  const auto after = [&](const Appointment& appointment) -> const Appointment& {
    if (appointment.next != nullptr) return *appointment.next;
    index = in_use.first_from((index + 1) % IndexSet::size);
    return queue_at(index).front();
  };
  const Appointment& first = queue_at(index).front();
  const Appointment& second = after(first);
  const Appointment& third = after(second);
  prefetch<1>(after(third));
  prefetch<3>(*third.event);
  second.event->look_ahead(1);
  first.event->look_ahead(2);
}

/// Appointments by time, then in the order they were pushed. Each is filed under the highest digit
/// in which its time differs from the last one popped, so it may not be earlier than that one.
/// Unlike a binary heap's, the cost does not grow with their number, and ties are nearly free.
class RadixHeap {
 public:
  /// Time::never() if there is none.
  [[nodiscard]] Time earliest() const { return earliest_; }
  void push(Appointment& appointment);
  Appointment& pop();
  void look_ahead() const {
    weft::look_ahead(
        in_use_, 0, [&](std::size_t at) -> auto& { return buckets_[at].appointments; });
  }

 private:
  static constexpr unsigned digit_bits = 8;
  static constexpr std::size_t digits = 1U << digit_bits;
  static constexpr std::size_t levels = 64 / digit_bits;

  struct Bucket {
    Fifo<Appointment> appointments;
    Time earliest = Time::never();
    Time latest;
  };

  void file(Appointment& appointment);
  void vacate(std::size_t bucket);

  Time earliest_ = Time::never();
  Time origin_;  // what times are compared with
  IndexSet in_use_;
  std::array<Bucket, levels * digits> buckets_;
  static_assert(levels * digits <= IndexSet::size);
};

}  // namespace weft
