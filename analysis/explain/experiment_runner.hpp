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

struct Repeat {
  Figure figure;
  Result result;
};

/// Runs simulations in batches, in parallel.
class ExperimentRunner {
 public:
  explicit ExperimentRunner(ExplainOptions options) : options_(std::move(options)) {}

  /// Labels each by its point.
  [[nodiscard]] ProfiledRuns examine(const std::vector<Subject>& subjects) const;
  /// Nothing for one whose settings are refused, since they do not go with the rest.
  [[nodiscard]] std::vector<std::optional<Repeat>> repeat(
      const std::vector<Subject>& subjects) const;

  /// The two runs under the same `settings`; nothing unless both end.
  [[nodiscard]] std::optional<std::array<Repeat, 2>> repeat_both(
      const ProfiledRun& one, const ProfiledRun& other, const std::vector<Setting>& settings) const;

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
ProfiledRuns judged_by(ProfiledRuns runs, std::size_t metric);

std::optional<double> metric_in(const Result& result, const std::string& name);
/// The value of a swept key or parameter, if it is a number.
std::optional<double> number_in(const Result& result, const std::string& key);

}  // namespace weft
