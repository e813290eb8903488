#include "sim/event_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>

#include "sim/error.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using Log = std::vector<std::pair<Time, int>>;

struct Mark final : Event {
  Mark(EventQueue& events, Log& log, int id) : events(events), log(log), id(id) {}
  void fire() override { log.emplace_back(events.now(), id); }

  EventQueue& events;
  Log& log;
  int id;
};

struct Sleeper {
  void wake() { woken.push_back(events.now()); }

  EventQueue events;
  std::vector<Time> woken;
  Alarm<Sleeper, &Sleeper::wake> alarm{events, *this};
};

TEST_CASE("events fire by time, then in the order they were scheduled") {
  EventQueue events;
  Log log;
  std::deque<Mark> marks;
  Random random(1);
  for (int id = 0; id < 5000; ++id) {
    events.schedule(events.now() + Time(static_cast<std::int64_t>(random.below(50))),
                    marks.emplace_back(events, log, id));
    if (random.below(3) == 0) events.fire_next();
  }
  while (!events.empty()) events.fire_next();
  CHECK(log.size() == 5000);
  CHECK(std::is_sorted(log.begin(), log.end()));
}

TEST_CASE("the clock skips ahead only to a time before every event and within the horizon") {
  EventQueue events;
  Log log;
  Mark mark(events, log, 0);
  events.schedule(10_ns, mark);
  CHECK_FALSE(events.skip_to(10_ns));
  CHECK(events.skip_to(5_ns));
  events.set_horizon(6_ns);
  CHECK_FALSE(events.skip_to(7_ns));
  CHECK(events.now() == 5_ns);
}

TEST_CASE("an alarm rings once, at the earliest time asked for") {
  Sleeper sleeper;
  for (const Time when : {30_ns, 10_ns, 20_ns}) sleeper.alarm.ring_by(when);
  while (!sleeper.events.empty()) sleeper.events.fire_next();
  CHECK(sleeper.woken == std::vector{10_ns});
}

TEST_CASE("time past the limit is refused") {
  Sleeper sleeper;
  CHECK_THROWS_AS(sleeper.alarm.ring_by(Time::limit() + Time(1)), InputError);
  CHECK_THROWS_AS(Bytes::limit() / Rate::bytes_per_second(1), InputError);
}

}  // namespace
}  // namespace weft
