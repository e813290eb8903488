#include "sim/event_queue.hpp"

#include "sim/error.hpp"

namespace weft {
namespace {

/// Free of branches: which of two events is first cannot be predicted.
template <class Entry>
bool earlier(const Entry& a, const Entry& b) {
  return a.time.count() < b.time.count() + static_cast<std::int64_t>(a.serial < b.serial);
}

}  // namespace

void EventQueue::schedule(Time when, Event& event) {
  invariant(when >= now_, "an event is scheduled in the past");
  if (when > Time::limit()) refuse_time_past_limit();
  std::size_t hole = heap_.size();
  heap_.emplace_back();
  // The newest event loses every tie, so its time alone decides.
  for (; hole > 0 && when < heap_[(hole - 1) / 2].time; hole = (hole - 1) / 2) {
    heap_[hole] = heap_[(hole - 1) / 2];
  }
  heap_[hole] = {when, serial_++, &event};
}

void EventQueue::fire_next() {
  const Entry first = heap_.front();
  const Entry last = heap_.back();
  const std::size_t size = heap_.size() - 1;
  std::size_t hole = 0;
  for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
    child += static_cast<std::size_t>(earlier(heap_[child + 1], heap_[child]));
    if (!earlier(heap_[child], last)) break;
    heap_[hole] = heap_[child];
    hole = child;
  }
  heap_[hole] = last;
  heap_.pop_back();
  now_ = first.time;
  first.event->fire();
}

}  // namespace weft
