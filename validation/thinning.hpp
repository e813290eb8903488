#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "validation/measured_point.hpp"

namespace weft {

/// Keeps the roundest of each group of close sizes. NetPIPE's 3 bytes either side of each size
/// would otherwise count one fact three times.
std::vector<MeasuredPoint> distinct_sizes(const std::vector<MeasuredPoint>& points);

/// For each curve, the indices of the points to keep so that their `costs` add up to `budget` at
/// most. The dearest curve loses every other point until it has few, and then its dearest. The last
/// point of all is kept whatever it costs.
std::vector<std::vector<std::size_t>> within_budget(
    const std::vector<std::vector<std::uint64_t>>& costs, std::uint64_t budget);

}  // namespace weft
