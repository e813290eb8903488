#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/job_gauges.hpp"
#include "models/mpi/job_report.hpp"
#include "models/node/placement.hpp"
#include "scenarios/lap_series.hpp"
#include "scenarios/program.hpp"

namespace weft {

/// Leaves out the middle of a loop that has settled. The models' clocks are not touched: they run a
/// shorter loop, and the program's timers and the report get what the rest would have added.
///
/// Threads are measured as each passes a mark, an iteration chosen ahead of them all. The window
/// between two marks doubles until one proves steady; docs/scenarios.md says what that takes.
class SteadyLoops {
 public:
  /// Threads are numbered through the job, in the order of their `frames`.
  SteadyLoops(const Program& program, Slot* frames, const Placement& placement, int threads,
              const JobGauges& gauges);

  /// A thread is about to make a call.
  void calls(std::size_t thread, int rank, const Instruction& step, const Operation& operation);
  // For loops whose iterations are alike. A `loop` is its counter in the frame, then its count.
  void enters(std::size_t thread, const Instruction& begin, Slot* loop);
  void goes_round(std::size_t thread, const Slot* loop, Time now);
  void leaves(std::size_t thread, const Slot* loop);

  /// How far the thread's timers are ahead of the models' clock.
  [[nodiscard]] Time lead(std::size_t thread) const { return tracks_[thread].lead; }
  /// Whether it would have skipped something, but for an observer.
  [[nodiscard]] bool held_back() const { return held_back_; }
  void add_skipped(JobReport& report) const;
  [[nodiscard]] std::int64_t skipped_messages() const { return messages_; }

 private:
  /// A running total at the latest mark, and what it had gained since the mark before.
  template <class Value>
  struct Gauge {
    Value total{};
    Value gain{};

    void read(Value now) { gain = now - std::exchange(total, now); }
  };

  struct Track {
    Slot* loop = nullptr;                // the one that is watched
    const Instruction* place = nullptr;  // its beginning, or with none the latest call
    /// Each message adds a checksum to its sender's, and takes it from its receiver's.
    std::uint64_t balance = 0;
    std::uint64_t balance_before_call = 0;
    std::uint64_t marks = 0;  // how many had been set when it last passed one
    Time lap_end;
    Time lead;
    Gauge<Time> clock;
    Gauge<Time> awake;
    bool only_waits = false;  // its call moves no data to speak of
    bool met_all = false;     // it has waited for every rank in this iteration
  };

  struct Timer {
    Gauge<Slot> ticks;
    Slot earlier_gain = 0;
  };

  /// Sums over the threads that have passed a mark.
  struct Tally {
    std::size_t threads = 0;
    std::int64_t messages = 0;
    Bytes bytes;
    std::uint64_t balance = 0;
    Slot shortest_loop = std::numeric_limits<Slot>::max();
    bool holds_requests = false;
    bool in_step = true;
  };

  /// The job at a mark that no message and no request crosses.
  struct Reading {
    Tally tally;
    Settling settling;
    std::vector<LinkLoad> links;
  };

  using LinkName = std::pair<std::string, std::string>;

  static constexpr Slot no_mark = std::numeric_limits<Slot>::max();

  void start_at(Slot lap);
  void set_mark(Slot lap);
  void stop() { start_at(no_mark); }
  void pass_mark(std::size_t thread, Time now);
  void close_window();
  [[nodiscard]] Slot next_width(Slot period, Slot cycle) const;
  std::optional<Reading> read_job();
  /// Each thread must end the iteration that it is in, take its lead, and drain in one more.
  [[nodiscard]] Slot laps_left() const { return tally_.shortest_loop - furthest_ - 2; }
  [[nodiscard]] Slot skippable(const Reading& reading, Slot period) const;
  [[nodiscard]] bool timers_agree() const;
  [[nodiscard]] bool a_timer_follows() const;
  void skip(Slot laps, const Reading& reading);

  [[nodiscard]] bool has_room_for(Slot next) const { return next + next / 2 < laps_left(); }
  /// Such a loop is watched for the transports' whole `cycle`, and then skipped at once.
  [[nodiscard]] bool is_long(Slot cycle) const { return cycle < laps_left() / 16; }
  [[nodiscard]] Slot width() const { return mark_ - start_; }
  [[nodiscard]] Time window_time() const { return laps_.end_of(width()) - laps_.end_of(0); }
  [[nodiscard]] int rank_of(std::size_t thread) const {
    return static_cast<int>(thread) / threads_;
  }
  [[nodiscard]] JobGauges::OfThread gauges_of(std::size_t thread) const {
    return gauges_.of_thread(rank_of(thread), static_cast<int>(thread) % threads_);
  }
  /// Calls `visit(slot, timer)` for each of a thread's timers that has ever run.
  template <class Visit>
  void for_each_timer(std::size_t thread, Visit visit);
  /// The same for its tallies of computing, each with its Gauge.
  template <class Visit>
  void for_each_tally(std::size_t thread, Visit visit);

  const Program& program_;
  Slot* frames_;
  const Placement& placement_;
  int threads_;  // of a rank
  const JobGauges& gauges_;
  JobGauges::Terms terms_;
  std::vector<Track> tracks_;
  std::vector<Timer> timers_;           // by thread
  std::vector<Gauge<Slot>> computing_;  // likewise
  std::size_t looping_ = 0;

  // The window, in iterations ended.
  Slot start_ = no_mark;
  Slot mark_ = no_mark;
  Slot furthest_ = 0;
  Slot earlier_width_ = 0;
  std::uint64_t marks_ = 0;
  LapSeries laps_;
  Tally tally_;
  Gauge<std::uint64_t> events_;
  std::optional<Reading> at_start_;

  // What has been skipped.
  Skipped skipped_;
  std::int64_t messages_ = 0;
  Bytes bytes_;
  std::map<LinkName, LinkLoad> links_;
  std::vector<double> awake_;  // seconds, by node
  bool held_back_ = false;
};

}  // namespace weft
