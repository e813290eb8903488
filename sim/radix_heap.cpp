#include "sim/radix_heap.hpp"

#include <algorithm>
#include <bit>

namespace weft {

inline void RadixHeap::file(Appointment& appointment) {
  const Time time = appointment.time;
  const auto ticks = static_cast<std::uint64_t>(time.count());
  const std::uint64_t differing = ticks ^ static_cast<std::uint64_t>(origin_.count());
  const std::size_t level =
      static_cast<std::size_t>(63 - std::countl_zero(differing | 1)) / digit_bits;
  const std::size_t index = level * digits + (ticks >> (level * digit_bits)) % digits;
  Bucket& bucket = buckets_[index];
  bucket.appointments.push(appointment);
  bucket.earliest = std::min(bucket.earliest, time);
  bucket.latest = std::max(bucket.latest, time);
  in_use_.insert(index);
}

inline void RadixHeap::vacate(std::size_t bucket) {
  buckets_[bucket] = {};
  in_use_.erase(bucket);
  origin_ = earliest_;
}

void RadixHeap::push(Appointment& appointment) {
  earliest_ = std::min(earliest_, appointment.time);
  file(appointment);
}

Appointment& RadixHeap::pop() {
  std::size_t index = in_use_.first();
  if (buckets_[index].latest != earliest_) {
    // Seen from the earliest of them, they all belong to lower levels.
    Fifo<Appointment> mixed = buckets_[index].appointments;
    vacate(index);
    while (!mixed.empty()) file(mixed.pop());
    index = static_cast<std::size_t>(origin_.count()) % digits;
  }
  Appointment& first = buckets_[index].appointments.pop();
  if (buckets_[index].appointments.empty()) {
    vacate(index);
    earliest_ = in_use_.empty() ? Time::never() : buckets_[in_use_.first()].earliest;
  }
  return first;
}

}  // namespace weft
