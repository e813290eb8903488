#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace weft {

struct ExplainOptions {
  JobOptions job;
  int jobs = 0;  // threads; 0 for one on each core
  /// Tries every setting, however long the runs are.
  bool thorough = false;
  /// Told the share that is done of each batch of runs.
  ProgressReport progress;
};

/// A run that has been taken apart.
struct ProfiledRun {
  ExplainedRun run;
  /// As the job saw it, with every setting applied.
  Platform platform;

  [[nodiscard]] const Breakdown& breakdown() const { return run.breakdown; }
  [[nodiscard]] const Result& result() const { return run.breakdown.result; }
  [[nodiscard]] double cost() const { return run.figure.cost(); }
  /// What a repeat costs, in a unit that is the same on every machine.
  [[nodiscard]] double effort() const;
  [[nodiscard]] bool uses(bool on_node) const {
    return breakdown().largest_message(on_node).has_value();
  }
};

struct Repeat {
  Figure figure;
  Result result;
};

/// Runs simulations in batches, in parallel.
class ExperimentRunner {
 public:
  explicit ExperimentRunner(ExplainOptions options) : options_(std::move(options)) {}

  /// Labels each by its point.
  [[nodiscard]] std::vector<ProfiledRun> examine(const std::vector<Subject>& subjects) const;
  /// Nothing for one whose settings are refused, since they do not go with the rest.
  [[nodiscard]] std::vector<std::optional<Repeat>> repeat(
      const std::vector<Subject>& subjects) const;

  /// The figures that a run has with some other seeds. None if it is too long to repeat so often.
  [[nodiscard]] std::vector<Figure> with_other_seeds(const ProfiledRun& profiled) const;

  /// The effort that one kind of question may take: some seconds of one core.
  [[nodiscard]] double allowance() const;

 private:
  [[nodiscard]] JobOptions options_for(const Subject& subject) const;

  ExplainOptions options_;
};

/// The same runs, judged by the scenario's `metric`th. None unless that is a time or a rate, and
/// each run that ends has a value for it.
std::vector<ProfiledRun> judged_by(std::vector<ProfiledRun> profiled_runs, std::size_t metric);

std::optional<double> metric_in(const Result& result, const std::string& name);
/// The value of a swept key or parameter, if it is a number.
std::optional<double> number_in(const Result& result, const std::string& key);

}  // namespace weft
