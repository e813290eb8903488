#pragma once

#include <string>

#include "analysis/explain/explanation.hpp"
#include "report/table.hpp"

namespace weft {

/// The answer first, then the runs, then the account of each finding.
std::string explanation_text(const Explanation& explanation);

/// A row for each run, with a column for each part of the critical path.
Table explanation_csv(const Explanation& explanation);

}  // namespace weft
