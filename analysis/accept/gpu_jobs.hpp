#pragma once

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// No choice of algorithm makes a long call take less than this share of its expected time.
inline constexpr double quickest_nccl_share = 0.45;

/// Holds the runs of NCCL that are no pairs against the platform, and those of one node against
/// their like. A node is named if it is slow where another is not.
void judge_gpu_jobs(const Delivery& delivery, const Platform& platform, Acceptance& acceptance);

}  // namespace weft
