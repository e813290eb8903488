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
  /// Every entry as a prediction from before the calibration, if that was asked for.
  std::vector<Score> uncalibrated;
  /// What the catalogue learnt from the case, and was made to forget.
  std::vector<Lesson> left_out;
};

struct JudgingOptions {
  int jobs = 0;
  std::function<void(double)> progress;
  /// Only the scoring runs on it, since calibration takes thousands of runs.
  const Engine* engine = nullptr;
  bool also_uncalibrated = false;
};

/// Calibrates on the `fit` entries, if there are any, and scores every entry, both without the
/// case's lessons.
Verdict calibrate_and_judge(const Platform& platform, const Case& measured,
                            const JudgingOptions& options);
/// Scores without calibrating. An entry counts as fitted only if the platform's record says so.
Verdict judge_as_it_is(const Platform& platform, const Case& measured,
                       const JudgingOptions& options);

/// Its own, or else 10%.
double tolerance_of(const Measurement& measurement);
/// Whether its median error is within its tolerance.
bool passes(const Score& score);

/// The mean, over the cases that have the class, of each one's median and 90th percentile. A case
/// counts once, however many curves it has.
std::optional<ErrorSummary> mean_errors(const std::vector<Verdict>& verdicts,
                                        ErrorClass error_class);

}  // namespace weft
