#pragma once

#include "analysis/study/study.hpp"

namespace weft {

/// Settles what a study leaves open about its workloads. Where the candidates' nodes differ, a job
/// fills them, and times of computing are taken to be those on the first real processor.
void settle_workloads(Study& study);

}  // namespace weft
