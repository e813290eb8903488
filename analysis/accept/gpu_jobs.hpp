#pragma once

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// Holds the runs of NCCL that are no pairs against the platform, and those of one node against
/// their like. A node is named if it is slow where another is not.
void judge_gpu_jobs(const Delivery& delivery, const Platform& platform, Acceptance& acceptance);

}  // namespace weft
