#pragma once

#include <optional>
#include <vector>

#include "validation/calibration.hpp"
#include "validation/fit/solve.hpp"

namespace weft {

/// Of the standard measurements that the cluster can run less the sizes that are `done`, the one
/// that would shrink the volume of the uncertainty most (a D-optimal design). `solution` is the fit
/// of `platform` to `done`.
std::optional<Advice> advise(const Platform& platform, const std::vector<Measurement>& done,
                             const fit::Solution& solution, int jobs);

}  // namespace weft
