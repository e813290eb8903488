#include "sim/event_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <vector>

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

/// Schedules each event one of `choices` steps ahead, and fires one for every `fire_every`.
Log fire_at_random(Time step, std::uint64_t choices, std::uint64_t fire_every) {
  EventQueue events;
  Log log;
  std::deque<Mark> marks;
  Random random(1);
  for (int id = 0; id < 5000; ++id) {
    events.schedule(events.now() + step * static_cast<std::int64_t>(random.below(choices)),
                    marks.emplace_back(events, log, id));
    if (random.below(fire_every) == 0) events.fire_next();
  }
  while (!events.empty()) events.fire_next();
  return log;
}

TEST_CASE("events fire by time, then in the order they were scheduled") {
  // From crowded slots, through times either side of the wheel's reach, to the heap alone.
  for (const Time step : {Time(1), Time(100), Time(1024), Time(1 << 17), 1_us, 1_ms}) {
    for (const std::uint64_t choices : {2U, 50U, 4098U}) {
      for (const std::uint64_t fire_every : {1U, 3U}) {
        const Log log = fire_at_random(step, choices, fire_every);
        CHECK(log.size() == 5000);
        CHECK(std::is_sorted(log.begin(), log.end()));
      }
    }
  }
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
