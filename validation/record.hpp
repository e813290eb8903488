#pragma once

#include <string>
#include <vector>

#include "validation/calibration.hpp"
#include "validation/score.hpp"

namespace weft {

/// What a fitted platform file keeps under `fitted_to`: the measurements, how well they were
/// matched, and how sure each value is. `scores` are those of the fitted measurements.
Yaml calibration_record(const Calibration& calibration, const std::vector<Score>& scores,
                        const std::string& source);

/// Whether the platform whose record this is was fitted to these very figures. The record may be
/// absent.
bool was_fitted_to(const Yaml& record, const Measurement& measurement);

/// A threshold's place among the measured sizes: "between 8 KiB and 16 KiB", "above 4 MiB" or "".
std::string bracket_text(const Estimate& estimate);

}  // namespace weft
