#pragma once

#include <memory>
#include <vector>

#include "analysis/store/batch.hpp"
#include "cli/command.hpp"

namespace weft {

/// `options`, then --results and --shard.
std::vector<Option> with_store_flags(std::vector<Option> options);

/// Runs batches as --results, --shard and --jobs say.
class FlaggedBatches {
 public:
  explicit FlaggedBatches(const Arguments& arguments);

  BatchRunner& runner() { return runner_; }
  /// Says on standard error how much was simulated and how much was found in the store.
  void sum_up() const;

 private:
  std::string folder_;
  std::unique_ptr<ResultStore> store_;
  BatchRunner runner_;
};

/// As `run_points`, and through the store if the flags name one. A shard has no results.
std::vector<Result> run_stored_points(const Scenario& scenario, const std::vector<Point>& points,
                                      const Arguments& arguments);

}  // namespace weft
