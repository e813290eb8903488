#include "scenarios/steady_loops.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/random.hpp"

namespace weft {
namespace {

constexpr Slot narrowest = 8;
constexpr Slot widest = 1 << 16;
/// A millisecond's work, so short runs are simulated whole, and cheap loops are watched for longer.
constexpr double fewest_events = 16'384;
/// A window of n iterations vouches for this many times n squared.
constexpr double reach = 8;
/// An inner loop is watched in place of an outer one if it is so many times as long.
constexpr Slot inner_preferred = 256;
constexpr Bytes longest_idle_collective = 1_KiB;

// For a loop that does not repeat exactly.
constexpr double most_unevenness = 0.001;  // of the window
constexpr double most_drift = 0.125;       // of an iteration, by the end of the loop
constexpr double timer_tolerance = 0.002;

std::uint64_t checksum(int from, int to, int context, int tag) {
  const auto pair = [](int high, int low) {
    return static_cast<std::uint64_t>(high) << 32 | static_cast<std::uint32_t>(low);
  };
  return scramble(scramble(~pair(from, to)) + pair(context, tag));
}

bool waits_for_all(const CollectiveCall& call) {
  using enum Collective;
  const bool all_to_all = call.kind == allreduce || call.kind == allgather || call.kind == alltoall;
  return call.kind == barrier || (all_to_all && call.size > Bytes());
}

/// Whether a thread may yet start a timer that is not running at `place`: a call, or a loop, whose
/// own timers do not count.
bool may_start_timer_after(const std::vector<Instruction>& code, int place) {
  using enum Instruction::Kind;
  const auto at = [&](int index) -> const Instruction& {
    return code[static_cast<std::size_t>(index)];
  };
  std::set<int> running;
  for (int index = 0; index < place; ++index) {
    if (at(index).kind == start_timer) running.insert(at(index).slot);
    if (at(index).kind == stop_timer) running.erase(at(index).slot);
  }
  const auto starts_one = [&](int from, int to) {
    return std::any_of(code.begin() + from, code.begin() + to, [&](const Instruction& step) {
      return step.kind == start_timer && !running.contains(step.slot);
    });
  };
  int outermost = place;
  while (at(outermost).loop >= 0) outermost = at(outermost).loop;
  const int after = at(place).kind == begin_loop ? at(place).target : place;
  return starts_one(outermost, place) || starts_one(after, static_cast<int>(code.size()));
}

/// What gains `gain` in `width` iterations gains in `laps`; no step overflows unless that does.
std::int64_t extrapolate(std::int64_t gain, Slot width, Slot laps) {
  const Slot rest = laps % width;
  return gain * (laps / width) + gain / width * rest + gain % width * rest / width;
}

double real(std::int64_t count) {
  return static_cast<double>(count);
}

}  // namespace

SteadyLoops::SteadyLoops(const Program& program, Slot* frames, const Placement& placement,
                         int threads, const JobGauges& gauges)
    : program_(program),
      frames_(frames),
      placement_(placement),
      threads_(threads),
      gauges_(gauges),
      terms_(gauges.terms()),
      tracks_(static_cast<std::size_t>(placement.ranks()) * static_cast<std::size_t>(threads)),
      timers_(tracks_.size() * program.timer_slots.size()),
      computing_(tracks_.size() * program.computing_slots.size()),
      awake_(static_cast<std::size_t>(placement.nodes())) {}

/// A receive with a wildcard balances no send, so nothing after one is skipped.
void SteadyLoops::calls(std::size_t thread, int rank, const Instruction& step,
                        const Operation& operation) {
  Track& track = tracks_[thread];
  if (track.loop == nullptr) track.place = &step;
  const Call call = operation.call;
  const int context = operation.context;
  track.balance_before_call = track.balance;
  track.only_waits = call == Call::recv || call == Call::end;
  if (call == Call::send || call == Call::isend || call == Call::sendrecv)
    track.balance += checksum(rank, operation.send.to, context, operation.send.tag);
  if (call == Call::recv || call == Call::irecv || call == Call::sendrecv)
    track.balance -= checksum(operation.receive.from, rank, context, operation.receive.tag);
  if (call != Call::collective) return;

  // It counts as a message to the next member, and one from the member before.
  const CollectiveCall& collective = operation.collective;
  const int members = collective.communicator == nullptr
                          ? placement_.ranks()
                          : static_cast<int>(collective.communicator->members.size());
  const int next = collective.rank + 1 == members ? 0 : collective.rank + 1;
  track.balance +=
      checksum(any_source, next, context, 0) - checksum(any_source, collective.rank, context, 0);
  track.only_waits =
      collective.kind != Collective::alltoallv && collective.size <= longest_idle_collective;
  if (members == placement_.ranks() && waits_for_all(collective)) track.met_all = true;
}

void SteadyLoops::enters(std::size_t thread, const Instruction& begin, Slot* loop) {
  Track& track = tracks_[thread];
  if (held_back_ || loop[1] < Program::shortest_steady_loop) return;
  if (track.loop != nullptr && loop[1] / inner_preferred < track.loop[1]) return;
  if (std::exchange(track.loop, loop) == nullptr) ++looping_;
  track.place = &begin;
  track.met_all = false;
  start_at(1);
}

void SteadyLoops::leaves(std::size_t thread, const Slot* loop) {
  if (tracks_[thread].loop != loop) return;
  tracks_[thread].loop = nullptr;
  --looping_;
  start_at(1);
}

void SteadyLoops::goes_round(std::size_t thread, const Slot* loop, Time now) {
  Track& track = tracks_[thread];
  if (track.loop != loop) return;
  const Slot lap = loop[0];
  const Time took = now - std::exchange(track.lap_end, now);
  const bool met_all = std::exchange(track.met_all, false);
  track.lead = skipped_.time;
  if (lap < start_) return;
  if (lap > mark_ && track.marks != marks_)
    start_at(lap);  // it was past the mark when that was set
  if (lap - start_ > 4 * widest) return stop();
  furthest_ = std::max(furthest_, lap);
  laps_.add(lap - start_, thread, now, took);
  if (lap != mark_) return;
  tally_.in_step = tally_.in_step && met_all;
  pass_mark(thread, now);
}

void SteadyLoops::start_at(Slot lap) {
  start_ = lap;
  furthest_ = earlier_width_ = 0;
  laps_.clear();
  at_start_.reset();
  set_mark(lap);
}

void SteadyLoops::set_mark(Slot lap) {
  mark_ = lap;
  ++marks_;
  tally_ = {};
}

template <class Visit>
void SteadyLoops::for_each_timer(std::size_t thread, Visit visit) {
  Slot* frame = frames_ + thread * static_cast<std::size_t>(program_.frame_size);
  std::size_t index = thread * program_.timer_slots.size();
  for (const auto& [name, slot] : program_.timer_slots) {
    if (frame[slot] != unset) visit(frame[slot], timers_[index]);
    ++index;
  }
}

template <class Visit>
void SteadyLoops::for_each_tally(std::size_t thread, Visit visit) {
  Slot* frame = frames_ + thread * static_cast<std::size_t>(program_.frame_size);
  std::size_t index = thread * program_.computing_slots.size();
  for (const auto& [timers, slot] : program_.computing_slots) {
    if (frame[slot] != unset) visit(frame[slot], computing_[index]);
    ++index;
  }
}

void SteadyLoops::pass_mark(std::size_t thread, Time now) {
  Track& track = tracks_[thread];
  const JobGauges::OfThread own = gauges_of(thread);
  track.marks = marks_;
  track.clock.read(now);
  track.awake.read(own.awake);
  // The slot of a timer that runs round the whole loop stands still.
  for_each_timer(thread, [](Slot ticks, Timer& timer) {
    timer.earlier_gain = timer.ticks.gain;
    timer.ticks.read(ticks);
  });
  for_each_tally(thread, [](Slot ticks, Gauge<Slot>& gauge) { gauge.read(ticks); });
  tally_.messages += own.messages;
  tally_.bytes += own.bytes;
  tally_.balance += track.balance;
  tally_.shortest_loop = std::min(tally_.shortest_loop, track.loop[1]);
  tally_.holds_requests = tally_.holds_requests || own.holds_requests;
  if (++tally_.threads == looping_) close_window();
}

/// The first window is empty and the second as narrow as can be: it shows what an iteration costs.
void SteadyLoops::close_window() {
  events_.read(gauges_.events());
  if (width() == 0) return set_mark(furthest_ + 1);
  const Slot period = laps_.period(width());
  if (!at_start_ && !has_room_for(next_width(period, 0))) return stop();

  std::optional<Reading> reading = read_job();
  if (const Slot laps = reading ? skippable(*reading, period) : 0; laps > 0) {
    held_back_ = terms_.observed;
    if (held_back_) return stop();
    skip(laps, *reading);
    if (width() >= reading->settling.cycle) return stop();
    // A counter is about to come round, and the loop must prove steady again after that.
    gauges_.pass_over(laps);
    return start_at(1);
  }
  const Slot next = next_width(period, reading && at_start_ ? reading->settling.cycle : 0);
  if (!has_room_for(next)) return stop();
  at_start_ = std::move(reading);
  earlier_width_ = width();
  laps_.drop_before(width());
  start_ = mark_;
  set_mark(start_ + next);
}

Slot SteadyLoops::next_width(Slot period, Slot cycle) const {
  const double to_be_cheap =
      fewest_events * real(width()) / (static_cast<double>(events_.gain) + 1);
  const double to_vouch = std::sqrt(real(tally_.shortest_loop - mark_) / reach);
  const auto wanted = static_cast<Slot>(std::ceil(std::max(to_be_cheap, to_vouch)));
  const Slot least = std::max(narrowest, furthest_ + 1 - mark_);
  const bool out_of_phase = period > 0 && width() % period != 0;
  const Slot doubled = at_start_ ? 2 * (out_of_phase ? period : width()) : 0;
  const Slot wider = is_long(cycle) ? std::max(doubled, cycle) : doubled;
  const Slot next = std::max(least, std::min(std::max(wanted, wider), widest));
  return period == 0 ? next : (next + period - 1) / period * period;
}

/// Nothing unless each message sent before the mark is received before it. A queue can then fill
/// only as threads drift apart, and leaving iterations out matches no message differently.
std::optional<SteadyLoops::Reading> SteadyLoops::read_job() {
  if (tally_.holds_requests || laps_.end_of(width()) < terms_.last_fault) return std::nullopt;
  std::uint64_t balance = tally_.balance;
  for (std::size_t thread = 0; thread < tracks_.size(); ++thread) {
    Track& track = tracks_[thread];
    if (track.loop != nullptr) continue;
    const JobGauges::OfThread own = gauges_of(thread);
    if (!track.only_waits || !own.idle || own.holds_requests) return std::nullopt;
    track.clock.read(own.last_active);
    balance += track.balance_before_call;
  }
  if (balance != 0) return std::nullopt;
  return Reading{tally_, gauges_.settling(width()), gauges_.links()};
}

/// How many iterations the window that has just closed can stand for.
Slot SteadyLoops::skippable(const Reading& reading, Slot period) const {
  if (!at_start_ || reading.settling.growth != at_start_->settling.growth ||
      window_time() == Time())
    return 0;
  Time least = Time::never();
  Time most;
  for (const Track& track : tracks_) {
    if (track.loop == nullptr) {
      if (track.clock.gain != Time()) return 0;
      continue;
    }
    least = std::min(least, track.clock.gain);
    most = std::max(most, track.clock.gain);
  }
  Slot laps = laps_left();
  if (width() < reading.settling.cycle) {
    if (is_long(reading.settling.cycle) || reading.settling.quiet < std::min(laps, 2 * width()))
      return 0;
    laps = std::min(laps, reading.settling.quiet);
  }
  const double windows = real(laps) / real(width());
  const double bytes = real((reading.tally.bytes - at_start_->tally.bytes).count()) * windows;
  const double messages = real(reading.tally.messages - at_start_->tally.messages) * windows;
  if (std::max(bytes + real(bytes_.count()), messages + real(messages_)) > 0x1p61) return 0;

  if (period > 0 && width() % period == 0) return least == most ? laps / period * period : 0;
  const double drift = ratio(most - least, window_time()) * real(laps_left());
  const bool steady = ratio(laps_.unevenness(width()), window_time()) <= most_unevenness &&
                      (tally_.in_step || drift <= most_drift) && timers_agree() &&
                      !a_timer_follows();
  return steady ? laps : 0;
}

/// A timer round a small part of an iteration may be far less even than the whole.
bool SteadyLoops::timers_agree() const {
  for (std::size_t index = 0; index < timers_.size(); ++index) {
    const Timer& timer = timers_[index];
    if (tracks_[index / program_.timer_slots.size()].loop == nullptr || timer.ticks.gain == 0)
      continue;
    if (earlier_width_ < narrowest) return false;
    const double expected = real(timer.earlier_gain) * real(width()) / real(earlier_width_);
    if (std::abs(expected / real(timer.ticks.gain) - 1) > timer_tolerance) return false;
  }
  return true;
}

/// Unless a loop repeats exactly, its threads leave it out of their true phase. That is little
/// beside the loop, but may be most of what a later timer measures.
bool SteadyLoops::a_timer_follows() const {
  std::set<const Instruction*> places;
  for (const Track& track : tracks_) places.insert(track.place);
  return std::ranges::any_of(places, [&](const Instruction* place) {
    return may_start_timer_after(
        program_.instructions,
        place == nullptr ? 0 : static_cast<int>(place - program_.instructions.data()));
  });
}

void SteadyLoops::skip(Slot laps, const Reading& reading) {
  const auto more = [&](std::int64_t gain) { return extrapolate(gain, width(), laps); };
  const double windows = real(laps) / real(width());
  if (window_time().scaled(windows) + skipped_.time > Time::limit()) refuse_time_past_limit();
  const Time time(more(window_time().count()));
  skipped_ = {skipped_.iterations + laps, skipped_.time + time,
              skipped_.events + static_cast<double>(events_.gain) * windows};
  messages_ += more(reading.tally.messages - at_start_->tally.messages);
  bytes_ += Bytes(more((reading.tally.bytes - at_start_->tally.bytes).count()));

  std::map<LinkName, const LinkLoad*> before;
  for (const LinkLoad& link : at_start_->links) before[{link.from, link.to}] = &link;
  const LinkLoad unused;
  for (const LinkLoad& link : reading.links) {
    const LinkName name{link.from, link.to};
    const LinkLoad& old = *before.try_emplace(name, &unused).first->second;
    LinkLoad& added = links_[name];
    added.bytes += Bytes(more((link.bytes - old.bytes).count()));
    added.busy += Time(more((link.busy - old.busy).count()));
  }

  for (std::size_t thread = 0; thread < tracks_.size(); ++thread) {
    Track& track = tracks_[thread];
    double& awake = awake_[static_cast<std::size_t>(placement_.node_of(rank_of(thread)))];
    if (track.loop == nullptr) {
      track.lead = skipped_.time;
      if (gauges_of(thread).spinning) awake += time.in_seconds();
      continue;
    }
    track.loop[0] += laps;
    if (track.clock.gain > Time())
      awake += time.in_seconds() * ratio(track.awake.gain, track.clock.gain);
    for_each_timer(thread,
                   [&](Slot& ticks, const Timer& timer) { ticks += more(timer.ticks.gain); });
    for_each_tally(thread,
                   [&](Slot& ticks, const Gauge<Slot>& gauge) { ticks += more(gauge.gain); });
  }
}

void SteadyLoops::add_skipped(JobReport& report) const {
  if (skipped_.iterations == 0) return;
  const Time simulated = report.time;
  report.skipped = skipped_;
  report.time += skipped_.time;
  if (report.time > Time::limit()) refuse_time_past_limit();
  report.messages += messages_;
  report.bytes += bytes_;
  for (RequestCounts* counts : {&report.sends, &report.receives})
    *counts = {counts->posted + messages_, counts->completed + messages_};
  for (std::size_t node = 0; node < awake_.size(); ++node) {
    double& cpu = report.nodes[node].cpu;
    cpu = (cpu * simulated.in_seconds() + awake_[node] / placement_.cores_per_node()) /
          report.time.in_seconds();
  }

  std::vector<LinkLoad> links = gauges_.links();
  for (LinkLoad& link : links) {
    const auto added = links_.find({link.from, link.to});
    if (added == links_.end()) continue;
    link.bytes += added->second.bytes;
    link.busy += added->second.busy;
  }
  std::ranges::stable_sort(links, std::greater(), &LinkLoad::busy);
  links.resize(report.busiest_links.size());
  report.busiest_links = std::move(links);
}

}  // namespace weft
