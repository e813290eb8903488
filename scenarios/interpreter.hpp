#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/node/placement.hpp"
#include "scenarios/collective_ledger.hpp"
#include "scenarios/program.hpp"

namespace weft {

class JobObserver;
class SteadyLoops;

/// Runs a Program as every thread of every rank, for one run.
class Interpreter : public Workload {
 public:
  /// `file` is the scenario's. The program must outlive the interpreter.
  Interpreter(const Program& program, Placement placement, int threads, std::uint64_t seed,
              std::string file);
  ~Interpreter() override;

  [[nodiscard]] int threads() const override { return threads_; }
  [[nodiscard]] std::unique_ptr<StepSource> start(int rank, int thread) override;
  [[nodiscard]] Location locate(int /*rank*/, int line) const override { return {file_, line}; }

  [[nodiscard]] std::unique_ptr<Workload> untimed() const override;
  [[nodiscard]] bool reads_status() const override { return program_.status_slot >= 0; }
  [[nodiscard]] bool heeds_tests() const override;
  [[nodiscard]] bool uses_gpus() const override;
  void may_skip(const JobGauges& gauges) override;
  void add_skipped(JobReport& report) const override;
  /// Whether the run would have skipped iterations, had it not been observed.
  [[nodiscard]] bool would_have_skipped() const;
  [[nodiscard]] std::int64_t skipped_messages() const;

  /// Now and then `progress` is told how far a thread is through its outermost loop.
  void watch(std::function<void(double)> progress) { progress_ = std::move(progress); }
  /// `observer`, if not null, is told when timers start and stop.
  void report_timers_to(JobObserver* observer) { observer_ = observer; }

  /// A thread's variables and loop counters.
  [[nodiscard]] Slot* frame(int rank, int thread) { return &frames_[frame_start(rank, thread)]; }

  [[nodiscard]] int ranks() const { return placement_.ranks(); }
  /// What a thread's timer has added up; nothing if it never ran.
  [[nodiscard]] std::optional<Time> elapsed(int timer_slot, int rank, int thread) const;
  /// From a timer's first start to its last stop, on any thread; nothing if it never ran.
  [[nodiscard]] std::optional<Time> span(int timer_slot) const;
  /// What a thread's `compute` steps add up to, within a timer or in all.
  [[nodiscard]] Time computing(std::optional<int> timer_slot, int rank, int thread) const;
  [[nodiscard]] Time most_computing(std::optional<int> timer_slot = std::nullopt) const;
  [[nodiscard]] int cores_per_node() const { return placement_.cores_per_node(); }
  [[nodiscard]] const CollectiveLedger& collectives() const { return collectives_; }

 private:
  class Thread;

  /// The communicators that one entry of `communicators` makes.
  struct Split {
    struct Place {
      int group = -1;  // none
      int rank = -1;
    };

    std::vector<Communicator> groups;
    std::vector<Place> places;  // by world rank
  };

  Split split_world(const SplitCode& code, int& last_context) const;
  [[nodiscard]] std::size_t frame_start(int rank, int thread) const;

  const Program& program_;
  Placement placement_;
  int threads_;
  std::uint64_t seed_;
  std::string file_;
  std::vector<Split> splits_;
  std::vector<Slot> frames_;
  std::map<int, std::pair<Time, Time>> spans_;  // by timer slot
  CollectiveLedger collectives_;
  std::unique_ptr<SteadyLoops> steady_;  // null if nothing can be skipped
  std::function<void(double)> progress_;
  JobObserver* observer_ = nullptr;
  std::uint64_t calls_ = 0;
  bool lacks_peer_ = false;  // the call that is being described
  bool timed_ = true;
};

}  // namespace weft
