#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/calibration.hpp"
#include "validation/fit/solve.hpp"

namespace weft {

/// The start of a command that places ranks so. It is Slurm's, since each library's own launcher
/// has other words for it.
std::string launcher_for(int nodes, int per_node, MapBy map_by = MapBy::core);

/// Of the standard measurements that the cluster can run less the sizes that are `done`, the one
/// that would shrink the volume of the uncertainty most (a D-optimal design). `solution` is the fit
/// of `platform` to `done`.
std::optional<Advice> advise(const Platform& platform, const std::vector<Measurement>& done,
                             const fit::Solution& solution, int jobs);

}  // namespace weft
