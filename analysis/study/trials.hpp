#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/breakdown.hpp"
#include "analysis/store/batch.hpp"

namespace weft {

/// What a study keeps of one simulation, or of several seeds' if it draws at random.
struct TrialOutcome {
  enum class Status : std::uint8_t { pending, ok, deadlock, out_of_memory, refused };

  Status status = Status::pending;
  Time time;                // the mean of the `draws`, if there are any
  std::vector<Time> draws;  // by seed
  int ranks = 0;
  int per_node = 0;
  int nodes = 0;           // that hold a rank
  int idle_nodes = 0;      // those of them whose ranks do nothing
  bool crowded = false;    // some ranks or threads share a core
  std::string scaling;     // the scenario's parameter of that name, if it has one
  std::string parameters;  // "size=32 KiB, steps=3"
  double figure = 0;       // its first metric
  /// The run's notices, or why it was refused.
  std::vector<std::string> messages;
  /// If the first seed's run ended, and this one's did not; else -1.
  std::int64_t failing_seed = -1;

  Time busiest_link;  // how long it sends for
  Bytes bytes;
  /// If it is `ok`.
  std::shared_ptr<const Circumstances> circumstances;
  std::optional<Range> figure_range;

  // Of an explained trial. A large one has the first, and the last if a link is all but full.
  double communicating = 0;  // the share of the critical path
  ResourceKind limit = ResourceKind::cpu;
  /// Of its communication alone; with a share of 0 if it has none.
  Bottleneck network_limit;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] double seconds_communicating() const { return communicating * time.in_seconds(); }
};

struct Trial {
  Platform platform;
  Scenario scenario;
  Point point;
  /// Names it in an error. A trial without a label may be refused, as a search tries what it can.
  std::string label;
  /// Above 0 for a sample, which has a seed of its own.
  std::uint64_t seed_offset = 0;
  bool explained = false;
  /// Runs once, with no observer.
  bool is_large = false;
  bool one_seed = false;
  Forecast forecast;  // of one plain run
  TrialOutcome* outcome = nullptr;
};

/// Collects trials, and runs them together so that all cores and shards have work.
class TrialQueue {
 public:
  /// Called as a stage begins; what it returns is told how far the stage has come.
  using StageProgress = std::function<ProgressReport(const std::string& stage)>;

  TrialQueue(BatchRunner& runner, JobOptions options, StageProgress progress)
      : runner_(runner), options_(std::move(options)), progress_(std::move(progress)) {}

  [[nodiscard]] std::uint64_t seed() const { return options_.seed; }
  void add(Trial trial) { waiting_.push_back(std::move(trial)); }
  /// Fills in each trial's outcome, except under a shard. `sequel` is as Supervisor::expect's.
  void run(const std::string& stage, const std::string& sequel = "");

 private:
  BatchRunner& runner_;
  JobOptions options_;
  StageProgress progress_;
  std::vector<Trial> waiting_;
};

}  // namespace weft
