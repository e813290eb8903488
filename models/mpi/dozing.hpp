#pragma once

#include <map>
#include <set>
#include <utility>

#include "sim/event_queue.hpp"

namespace weft {

class Thread;

/// The threads that skip the rounds of a long polling loop. Each loop gives up on time for as long
/// as anything else is due to happen. Once nothing is, none of them can succeed: they are stuck.
class DozingThreads final : Event {
 public:
  explicit DozingThreads(EventQueue& events) : events_(events) {}

  void add(Thread& thread, Time gives_up);
  void remove(Thread& thread);

 private:
  void fire() override;

  EventQueue& events_;
  std::map<Thread*, Time> deadlines_;
  std::set<std::pair<Time, Thread*>> by_deadline_;  // the threads are of one array, so ties repeat
  bool scheduled_ = false;
};

}  // namespace weft
