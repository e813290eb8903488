#pragma once

#include <functional>
#include <vector>

#include "models/job.hpp"
#include "models/mpi/orders/search.hpp"
#include "scenarios/forecast.hpp"
#include "scenarios/result.hpp"
#include "scenarios/scenario.hpp"

namespace weft {

/// Runs one point of `scenario` on `platform`, with the point's platform keys applied. The
/// scenario's faults are added to those of `options`. Touches no global state and opens no file.
/// The point's `forecast` need not be made again if it is `known`.
Result simulate(const Platform& platform, const Scenario& scenario, const Point& point,
                const JobOptions& options = {}, const Forecast& known = {});

/// What that would cost. Quick, and refuses nothing: a point that cannot run takes no time.
Forecast forecast(const Platform& platform, const Scenario& scenario, const Point& point,
                  std::uint64_t seed);

/// Searches the runs that MPI allows the same point. The platform only gives the job its shape.
OrderSearch search_orders(const Platform& platform, const Scenario& scenario, const Point& point,
                          std::uint64_t seed, const OrderLimits& limits);

struct SweepOptions {
  JobOptions job;
  int jobs = 0;  // threads; 0 for one on each core
  ProgressReport progress;
};

/// The platform that each of `points` names, before its platform keys. Each is loaded once.
std::vector<Platform> load_platforms(const Scenario& scenario, const std::vector<Point>& points);

/// Calls `work` with the index of each point and the options for its runs, the longest first by
/// `forecast_of`. Its errors come to name their point.
void for_each_point(const std::vector<Point>& points, const SweepOptions& options,
                    const std::function<Forecast(std::size_t)>& forecast_of,
                    const std::function<void(std::size_t, const JobOptions&)>& work);

/// Simulates `points` in parallel, each on the platform that it names.
std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const SweepOptions& options = {});
/// The same, each on its own of `platforms`.
std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const std::vector<Platform>& platforms, const SweepOptions& options);

}  // namespace weft
