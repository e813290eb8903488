#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "validation/case.hpp"
#include "validation/score.hpp"

namespace weft {

/// How well a platform matches a case.
struct Verdict {
  std::string name;
  std::vector<Score> scores;
  std::vector<std::string> notices;
  /// As it was scored, so after any calibration.
  Platform platform;
};

/// Calibrates on the `fit` entries, if there are any, and scores every entry. Only the scoring runs
/// on `engine`, since calibration takes thousands of runs.
Verdict calibrate_and_judge(const Platform& platform, const Case& measured, int jobs,
                            const std::function<void(double)>& progress = {},
                            const Engine* engine = nullptr);
/// Scores without calibrating. An entry counts as fitted only if the platform's record says so.
Verdict judge_as_it_is(const Platform& platform, const Case& measured, int jobs,
                       const std::function<void(double)>& progress = {},
                       const Engine* engine = nullptr);

/// Its own, or else 10%.
double tolerance_of(const Measurement& measurement);
/// Whether its median error is within its tolerance.
bool passes(const Score& score);

/// The mean, over the cases that have the class, of each one's median and 90th percentile. A case
/// counts once, however many curves it has.
std::optional<ErrorSummary> mean_errors(const std::vector<Verdict>& verdicts,
                                        ErrorClass error_class);

}  // namespace weft
