#pragma once

#include <functional>
#include <vector>

#include "models/mpi/job.hpp"
#include "scenarios/result.hpp"
#include "scenarios/scenario.hpp"

namespace weft {

/// Runs one point of `scenario` on `platform`, with the point's platform keys applied. The
/// scenario's faults are added to those of `options`. Touches no global state and opens no file.
Result simulate(const Platform& platform, const Scenario& scenario, const Point& point,
                const JobOptions& options = {});

/// Runs any workload, such as a trace, and adds the notices about the platform and the shape.
JobReport run_workload(const Platform& platform, const JobShape& shape, Workload& workload,
                       const JobOptions& options);

struct SweepOptions {
  JobOptions job;
  int jobs = 0;  // threads; 0 for one on each core
  /// Told the share that is done, from any thread.
  std::function<void(double)> progress;
};

/// The platform that each of `points` names, before its platform keys. Each is loaded once.
std::vector<Platform> load_platforms(const Scenario& scenario, const std::vector<Point>& points);

/// Simulates `points` in parallel, each on the platform that it names.
std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const SweepOptions& options = {});

}  // namespace weft
