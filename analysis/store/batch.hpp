#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/store/result_store.hpp"
#include "analysis/store/shard.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// A simulation whose outcome is a record.
struct BatchTask {
  /// Asked for only if there is a store.
  std::function<std::string()> key;
  std::function<std::string(const ProgressReport&)> run;
  Forecast forecast;
};

/// Runs lists of independent tasks on all threads, but for those that a store already holds and
/// those that fall to other shards.
struct BatchRunner {
  int jobs = 0;
  ResultStore* store = nullptr;
  std::optional<Shard> shard;
  Supervisor* supervisor = nullptr;

  // Over all the batches so far.
  std::size_t simulated = 0;
  std::size_t reused = 0;

  /// The record of each task; under a shard, none. `progress` covers only what has to be run, so
  /// that it foretells the time left after a restart too. `sequel` is as Supervisor::expect's.
  std::vector<std::string> run(const std::vector<BatchTask>& tasks, const ProgressReport& progress,
                               const std::string& sequel = "");
};

}  // namespace weft
