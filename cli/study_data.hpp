#pragma once

#include <string>

#include "analysis/study/comparison.hpp"
#include "input/json.hpp"
#include "report/table.hpp"

namespace weft {

Json comparison_json(const Comparison& comparison);
/// The JSON's `results`: a row for each workload on each cluster.
Table comparison_csv(const Comparison& comparison);

}  // namespace weft
