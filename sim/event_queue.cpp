#include "sim/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "sim/error.hpp"

namespace weft {

inline void EventQueue::file(std::uint32_t entry, Time time) {
  const auto ticks = static_cast<std::uint64_t>(time.count());
  const std::uint64_t differing = ticks ^ static_cast<std::uint64_t>(origin_.count());
  const unsigned level = static_cast<unsigned>(63 - std::countl_zero(differing | 1)) / digit_bits;
  const auto digit = static_cast<unsigned>(ticks >> (level * digit_bits)) % digits;
  Bucket& bucket = buckets_[level * digits + digit];
  // Free of branches, since whether the bucket is empty cannot be predicted.
  const bool was_empty = bucket.last == none;
  entries_[bucket.last].next = entry;
  bucket.first = was_empty ? entry : bucket.first;
  bucket.last = entry;
  bucket.earliest = Time(std::min(bucket.earliest.count(), time.count()));
  bucket.latest = Time(std::max(bucket.latest.count(), time.count()));
  digits_in_use_[level] |= std::uint64_t{1} << digit;
  levels_in_use_ |= 1U << level;
}

inline void EventQueue::vacate(unsigned bucket) {
  const unsigned level = bucket / digits;
  buckets_[bucket] = {};
  digits_in_use_[level] &= ~(std::uint64_t{1} << (bucket % digits));
  levels_in_use_ &= ~(static_cast<unsigned>(digits_in_use_[level] == 0) << level);
}

void EventQueue::schedule(Time when, Event& event) {
  invariant(when >= now_, "an event is scheduled in the past");
  if (when > Time::limit()) refuse_time_past_limit();
  if (free_ == none) {
    free_ = static_cast<std::uint32_t>(entries_.size());
    entries_.emplace_back();
  }
  const std::uint32_t entry = free_;
  free_ = entries_[entry].next;
  entries_[entry] = {when, &event};
  ++scheduled_;
  file(entry, when);
}

void EventQueue::fire_next() {
  unsigned index = first_bucket();
  if (buckets_[index].earliest != buckets_[index].latest) {
    // Seen from the earliest of them, they all belong to lower levels.
    const Bucket mixed = buckets_[index];
    vacate(index);
    origin_ = mixed.earliest;
    for (std::uint32_t entry = mixed.first, done = none; done != mixed.last;) {
      done = std::exchange(entry, entries_[entry].next);
      file(done, entries_[done].time);
    }
    index = static_cast<unsigned>(origin_.count() % digits);
  }
  Bucket& bucket = buckets_[index];
  const std::uint32_t entry = bucket.first;
  now_ = bucket.earliest;
  if (entry == bucket.last) {
    vacate(index);
    origin_ = now_;
  } else {
    bucket.first = entries_[entry].next;
  }
  entries_[entry].next = free_;
  free_ = entry;
  entries_[entry].event->fire();
}

}  // namespace weft
