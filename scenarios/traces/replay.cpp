#include "scenarios/traces/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft {

class Replay::TimedRank final : public StepSource {
 public:
  TimedRank(Replay& replay, int rank)
      : replay_(replay), reader_(replay.trace_.read(rank, replay.speed_)) {}

  void next(const CallStatus& status, Operation& operation) override {
    if (computing_) computed_ += status.now - since_;
    reader_->next(status, operation);
    computing_ = operation.call == Call::compute;
    if (computing_) replay_.speed_.computing.take_time(operation.duration, operation);
    since_ = status.now;
    if (operation.call != Call::end) return;
    replay_.compute_seconds_ += computed_.in_seconds();
    replay_.most_computing_ = std::max(replay_.most_computing_, computed_);
    replay_.total_seconds_ += status.now.in_seconds();
    reader_.reset();
  }

 private:
  Replay& replay_;
  std::unique_ptr<RankReader> reader_;
  bool computing_ = false;
  Time since_;
  Time computed_;
};

std::unique_ptr<StepSource> Replay::start(int rank, int /*thread*/) {
  return std::make_unique<TimedRank>(*this, rank);
}

std::vector<Metric> Replay::metrics(Time time, const std::optional<Range>& run) const {
  Metric computing{"compute_time", compute_seconds_ / trace_.ranks(), "s"};
  Metric in_mpi{"mpi_time", (total_seconds_ - compute_seconds_) / trace_.ranks(), "s"};
  if (run) {
    // Waiting for a rank that computes longer has no error, and ranks that end early have less.
    const double seconds = time.in_seconds();
    const double communicating = seconds - most_computing_.in_seconds();
    const double share = in_mpi.value < communicating ? in_mpi.value / communicating : 1;
    computing.range = {computing.value, computing.value};
    in_mpi.range = {in_mpi.value + share * (run->low - seconds),
                    in_mpi.value + share * (run->high - seconds)};
  }
  return {computing, in_mpi};
}

std::string left_out_notice(const TraceSummary& summary) {
  std::string text;
  for (const auto& [what, count] : summary.left_out) {
    text += fmt::format("{}{} ({})", text.empty() ? "the trace leaves out " : ", ", what,
                        count == 1 ? "once" : fmt::format("{} times", count));
  }
  return text;
}

bool lacks_overlap(const TraceSummary& summary) {
  return std::ranges::any_of(summary.left_out, [](const auto& entry) {
    return entry.first.starts_with("the overlap of");  // as the recording's format words it
  });
}

}  // namespace weft
