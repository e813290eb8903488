#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/pictures/run_view.hpp"
#include "validation/score.hpp"

namespace weft {

/// For each of the first few metrics, or else for the time: its values against the main swept key,
/// with a curve for each setting of the others and any measured figures. None without a sweep.
/// Thresholds that all of `views` share are marked, and `labels` go beside the results with
/// their indices.
std::vector<Chart> sweep_charts(const std::vector<Result>& results,
                                const std::vector<RunView>& views,
                                const std::map<std::size_t, std::string>& labels = {});

/// The parts of each view's critical path, stacked.
Chart path_chart(const std::vector<RunView>& views);

/// None for a curve that was fitted, which is no prediction.
std::optional<Range> predicted_range(const Score& score, std::size_t point);
ChartPoint predicted_point(const Score& score, std::size_t point);

/// The measured points over the predicted line, and under it a strip of their differences. None for
/// a benchmark without sizes. `platform` is the one that was scored.
std::vector<Chart> score_charts(const Score& score, const Platform& platform);

}  // namespace weft
