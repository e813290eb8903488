#pragma once

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// No choice of algorithm makes a long call take less than this share of its expected time.
inline constexpr double quickest_nccl_share = 0.45;
/// NCCL is held against the platform at its longest sizes, since only those fill every rail.
inline constexpr std::size_t nccl_sizes_judged = 3;

/// Holds the runs of NCCL that are no pairs against the platform, and those of one node against
/// their like. A node is named if it is slow where another is not.
void judge_gpu_jobs(const Delivery& delivery, const Platform& platform, Acceptance& acceptance);

}  // namespace weft
