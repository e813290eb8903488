#pragma once

#include <string>
#include <vector>

#include "scenarios/result.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {

/// One run of a trace, which must outlive it.
class Replay final : public Workload {
 public:
  Replay(const Trace& trace, CoreSpeed speed) : trace_(trace), speed_(speed) {}

  [[nodiscard]] int threads() const override { return 1; }
  [[nodiscard]] std::unique_ptr<StepSource> start(int rank, int thread) override;
  [[nodiscard]] Location locate(int rank, int line) const override {
    return {trace_.file(rank), line};
  }

  [[nodiscard]] std::unique_ptr<Workload> untimed() const override {
    return std::make_unique<Replay>(trace_, speed_);
  }
  /// A trace fixes what follows each receive.
  [[nodiscard]] bool reads_status() const override { return false; }

  /// After the run: how long a rank computes and how long it is inside MPI, on average.
  /// With `run`, the range of the run's `time`, they have ranges too.
  [[nodiscard]] std::vector<Metric> metrics(Time time, const std::optional<Range>& run) const;
  [[nodiscard]] Time most_computing() const { return most_computing_; }

 private:
  class TimedRank;

  const Trace& trace_;
  CoreSpeed speed_;
  double compute_seconds_ = 0;  // of all ranks
  double total_seconds_ = 0;
  Time most_computing_;  // of any
};

/// A sentence on what the replay of a trace leaves out; empty if nothing.
std::string left_out_notice(const TraceSummary& summary);
/// Whether it says that calls overlapped, which a replay makes in turn.
bool lacks_overlap(const TraceSummary& summary);

}  // namespace weft
