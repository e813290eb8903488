#include "models/mpi/dozing.hpp"

#include "models/mpi/thread.hpp"

namespace weft {

void DozingThreads::add(Thread& thread, Time gives_up) {
  if (gives_up == Time::never()) return;
  deadlines_[&thread] = gives_up;
  by_deadline_.emplace(gives_up, &thread);
  if (!std::exchange(scheduled_, true)) events_.schedule(events_.now(), *this);
}

void DozingThreads::remove(Thread& thread) {
  if (const auto entry = deadlines_.extract(&thread)) by_deadline_.erase({entry.mapped(), &thread});
}

/// It follows the other events one by one, since an alarm set far ahead could not be taken back.
void DozingThreads::fire() {
  while (!by_deadline_.empty() && by_deadline_.begin()->first <= events_.now()) {
    by_deadline_.begin()->second->give_up_polling();
  }
  scheduled_ = !by_deadline_.empty() && !events_.empty();
  if (scheduled_)
    events_.schedule(std::min(by_deadline_.begin()->first, events_.next_time()), *this);
}

}  // namespace weft
