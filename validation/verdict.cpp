#include "validation/verdict.hpp"

#include <algorithm>

#include "validation/calibration.hpp"
#include "validation/contradictions.hpp"
#include "validation/record.hpp"

namespace weft {

Verdict calibrate_and_judge(const Platform& platform, const Case& measured,
                            const JudgingOptions& options) {
  const Platform blind = measured.lessons.empty() ? platform : platform.blind_to(measured.name);
  // A mistake in a run's settings is refused now, and not after the calibration.
  for (const Measurement& run : measured.measurements) (void)blind.with(run.settings);
  Verdict verdict{.name = measured.name,
                  .notices = contradictions(blind, measured.measurements),
                  .platform = blind,
                  .left_out = measured.lessons};
  const bool fits = std::ranges::count(measured.measurements, Use::fit, &Measurement::use) > 0;
  const double stages = !fits ? 1 : options.also_uncalibrated ? 3 : 2;
  const auto stage = [&](double index) {
    return [&, index](double done) {
      if (options.progress) options.progress((index + done) / stages);
    };
  };
  if (fits) {
    const Calibration calibration =
        calibrate(blind, measured.measurements, {.jobs = options.jobs, .progress = stage(0)});
    std::ranges::copy(calibration.notices, std::back_inserter(verdict.notices));
    // The ranges go by the record of the fit.
    std::vector<Measurement> fitted = measured.measurements;
    std::erase_if(fitted, [](const Measurement& one) { return one.use != Use::fit; });
    verdict.platform = calibration.platform.with_record(calibration_record(
        calibration, score(calibration.platform, fitted, options.jobs), measured.name));
    verdict.scores =
        score(verdict.platform, measured.measurements, options.jobs, stage(1), options.engine);
    if (!options.also_uncalibrated) return verdict;
  }
  std::vector<Measurement> predictions = measured.measurements;
  for (Measurement& measurement : predictions) {
    measurement.use = Use::predict;
    measurement.unfitted = !blind.fitted_to();
  }
  verdict.uncalibrated = score(blind, predictions, options.jobs, stage(stages - 1), options.engine);
  if (!fits) verdict.scores = verdict.uncalibrated;
  if (!options.also_uncalibrated) verdict.uncalibrated.clear();
  return verdict;
}

Verdict judge_as_it_is(const Platform& platform, const Case& measured,
                       const JudgingOptions& options) {
  std::vector<Measurement> measurements = measured.measurements;
  for (Measurement& measurement : measurements) {
    measurement.use = was_fitted_to(platform.fitted_to(), measurement) ? Use::fit : Use::predict;
  }
  Verdict verdict{measured.name,
                  score(platform, measurements, options.jobs, options.progress, options.engine),
                  contradictions(platform, measurements), platform};
  if (!measured.lessons.empty()) {
    verdict.notices.push_back("the catalogue learnt values from " + measured.name +
                              " and the platform is scored with them, so this is no blind test");
  }
  return verdict;
}

double tolerance_of(const Measurement& measurement) {
  return measurement.tolerance.value_or(0.1);
}

bool passes(const Score& score) {
  return summarise(score.errors()).median <= tolerance_of(score.measurement);
}

std::optional<ErrorSummary> mean_errors(const std::vector<Verdict>& verdicts,
                                        ErrorClass error_class) {
  ErrorSummary sum;
  double cases = 0;
  for (const Verdict& verdict : verdicts) {
    if (const auto errors = summarise(verdict.scores, error_class)) {
      sum = {sum.points + errors->points, sum.median + errors->median, sum.p90 + errors->p90};
      ++cases;
    }
  }
  if (cases == 0) return std::nullopt;
  return ErrorSummary{sum.points, sum.median / cases, sum.p90 / cases};
}

}  // namespace weft
