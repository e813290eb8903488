#pragma once

#include <vector>

#include "report/document.hpp"
#include "validation/verdict.hpp"

namespace weft {

// What the views of `validate` and `calibrate` share.

inline constexpr const char* how_to_read_scores =
    "The error of a point is the larger of the two figures over the smaller, less one. Under each "
    "curve it is drawn above zero where the simulated figure is the larger, between dashed lines "
    "at the tolerance for the median. A bar on a measured point is the spread of its repeats, "
    "and shading is the range that a prediction should hold four times in five.";

/// The measurement, its errors and its points.
Json score_json(const Score& score, const Score* uncalibrated = nullptr);
/// For each score, its predicted figures beside the measured and each point's error: in a fold on a
/// page, and with a plot in text unless that is to be `brief`.
Document score_points(const std::vector<Score>& scores, bool brief);
/// A curve and a strip of errors for each score.
std::vector<Chart> verdict_charts(const Verdict& verdict, bool name_case = false);

}  // namespace weft
