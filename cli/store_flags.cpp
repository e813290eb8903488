#include "cli/store_flags.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "analysis/store/digest.hpp"
#include "analysis/store/stored_result.hpp"
#include "cli/flags.hpp"
#include "cli/machine.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"

namespace weft {

std::vector<Option> with_store_flags(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--results", "DIR", "Keep each finished simulation here, and reuse those that are there"},
       {"--shard", "I/N|auto",
        "Simulate one share into --results, and print no results; auto asks Slurm or mpirun"}});
  return options;
}

FlaggedBatches::FlaggedBatches(const Arguments& arguments)
    : folder_(arguments.text("--results")),
      runner_{.jobs = jobs_of(arguments), .supervisor = &process_supervisor()} {
  if (const Yaml shard = arguments.value("--shard")) {
    if (!arguments.has("--results")) {
      shard.refuse("a shard needs somewhere to leave its work; add --results DIR");
    }
    runner_.shard = read_shard(shard, [](const char* name) { return std::getenv(name); });
    for (const char* flag : {"--report", "--plot", "--timeline", "--acceptance"}) {
      if (arguments.has(flag)) notice(fmt::format("a shard writes nothing for {}", flag));
    }
  }
  if (!arguments.has("--results")) return;
  store_ = std::make_unique<ResultStore>(folder_, file_digest("/proc/self/exe"),
                                         wants_simgrid(arguments) ? "simgrid" : "native",
                                         Location{"--results"});
  runner_.store = store_.get();
}

void FlaggedBatches::sum_up() const {
  if (!store_) return;
  const std::string counts =
      fmt::format("{} simulated, {} found in {}", runner_.simulated, runner_.reused, folder_);
  notice(runner_.shard ? fmt::format("shard {}/{}: {}; for the results, run again without --shard",
                                     runner_.shard->index, runner_.shard->count, counts)
                       : counts);
}

std::vector<Result> run_stored_points(const Scenario& scenario, const std::vector<Point>& points,
                                      const Arguments& arguments) {
  FlaggedBatches batches(arguments);
  if (batches.runner().store == nullptr) return run_points(scenario, points, arguments);
  ProgressBar bar(scenario.name());
  std::vector<Result> results =
      run_stored_sweep(scenario, points, job_options_of(arguments), batches.runner(), bar.report());
  for (const Result& result : results) {
    for (const std::string& message : result.report.notices) notice(message);
  }
  batches.sum_up();
  return results;
}

}  // namespace weft
