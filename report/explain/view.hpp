#pragma once

#include "analysis/explain/explanation.hpp"
#include "report/document.hpp"

namespace weft {

/// The answer first, then the runs, then the account of each finding. It refers to `explanation`,
/// whose runs it repeats under `options` for any picture.
Document explanation_document(const Explanation& explanation, const JobOptions& options);

}  // namespace weft
