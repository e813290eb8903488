#pragma once

#include <vector>

#include "report/document.hpp"
#include "scenarios/benchmark.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

/// The `results` of a scenario's `points` under `options`.
struct SweepRuns {
  const Scenario& scenario;
  const std::vector<Point>& points;
  const std::vector<Result>& results;
  JobOptions options;
};

// Each document refers to what `runs` does.

Document run_document(const SweepRuns& runs);
/// If a size hangs, it has only a notice and pictures.
Document bench_document(const Benchmark& benchmark, const SweepRuns& runs);

}  // namespace weft
