#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/table.hpp"
#include "validation/score.hpp"

namespace weft {

namespace flags {
Option brief();
}  // namespace flags

/// 0.032, shown as "3.2%".
Cell percent_cell(double share);
/// A benchmark's figure, shown with the decimals that its tool prints.
Cell measured_cell(double value);

/// A row for each point.
Table points_table(const Score& score);
/// A row for each score, with its errors and its tolerance.
Table errors_table(const std::vector<Score>& scores);

/// For each score, its predicted figures beside the measured, each point's error, and a plot.
std::string curves_text(const std::vector<Score>& scores);

/// The measurement, its errors and its points.
Json score_json(const Score& score);

}  // namespace weft
