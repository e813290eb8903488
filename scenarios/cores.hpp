#pragma once

#include <string>
#include <vector>

#include "scenarios/shape.hpp"

namespace weft {

/// A list such as `[0, 8]`, or text as taskset takes it: "0,8", "0-3,8", "0-63:4".
std::vector<int> parse_cores(const Yaml& cores);
/// The reverse, with runs of neighbours as ranges.
std::string cores_text(const std::vector<int>& cores);
Yaml core_list(const std::vector<int>& cores, const Location& where = {});

/// The shape of a job on `cores`, which are numbered through the cluster. Where `counts` spread the
/// job over several nodes, the cores may instead be numbered within each rank's node, and be listed
/// for one node to stand for all. Refuses counts that contradict the list.
JobShape shape_on_cores(std::vector<int> cores, const Location& listed_at,
                        const ShapeRequest& counts, const Platform& platform);

}  // namespace weft
