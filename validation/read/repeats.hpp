#pragma once

#include <vector>

#include "validation/read/log.hpp"

// What tells a log's repeats from its different experiments.
namespace weft::reading {

/// Keeps a parameter that has its usual value only where another run of the benchmark differs.
void drop_usual_parameters(std::vector<MeasuredTable>& tables);

/// Numbers the runs of a benchmark that are introduced or set up differently and also come out
/// differently, as in "before: ... and after: ...", so that they are not taken for repeats.
void number_experiments(std::vector<MeasuredTable>& tables, const Log& log);

}  // namespace weft::reading
