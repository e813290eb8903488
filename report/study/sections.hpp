#pragma once

#include "analysis/study/comparison.hpp"
#include "report/study/view.hpp"

namespace weft {

/// What each finalist would lose against the best other choice.
Document regret_section(const Comparison& comparison);
/// What to measure or do before the order, ending with `benchmarks`.
Document signing_section(const Comparison& comparison, Document benchmarks);
/// All that it takes to repeat the study.
Document inputs_section(const Comparison& comparison, const Invocation& invocation);

}  // namespace weft
