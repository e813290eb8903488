#pragma once

#include "analysis/study/study.hpp"

namespace weft {

/// A time of computing holds for one kind of node. Where the candidates' nodes differ, and a
/// workload does not say which it means, this gives it the first candidate's.
void anchor_computing(Study& study);

}  // namespace weft
