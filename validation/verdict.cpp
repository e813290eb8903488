#include "validation/verdict.hpp"

#include <algorithm>

#include "validation/calibration.hpp"
#include "validation/contradictions.hpp"
#include "validation/record.hpp"

namespace weft {

Verdict calibrate_and_judge(const Platform& platform, const Case& measured, int jobs,
                            const std::function<void(double)>& progress, const Engine* engine) {
  const std::vector<Measurement>& measurements = measured.measurements;
  Verdict verdict{.name = measured.name, .notices = contradictions(platform, measurements)};
  Calibration calibration{.platform = platform};
  const auto half = [&](double start) {
    return [&progress, start](double done) {
      if (progress) progress(start + done / 2);
    };
  };
  if (std::ranges::count(measurements, Use::fit, &Measurement::use) > 0) {
    calibration = calibrate(platform, measurements, {.jobs = jobs, .progress = half(0)});
  }
  verdict.notices.insert(verdict.notices.end(), calibration.notices.begin(),
                         calibration.notices.end());
  verdict.scores = score(calibration.platform, measurements, jobs, half(0.5), engine);
  verdict.platform = calibration.platform;
  return verdict;
}

Verdict judge_as_it_is(const Platform& platform, const Case& measured, int jobs,
                       const std::function<void(double)>& progress, const Engine* engine) {
  std::vector<Measurement> measurements = measured.measurements;
  const Yaml record = platform.to_file().find("fitted_to");
  for (Measurement& measurement : measurements) {
    measurement.use = was_fitted_to(record, measurement) ? Use::fit : Use::predict;
  }
  return {measured.name, score(platform, measurements, jobs, progress, engine),
          contradictions(platform, measurements), platform};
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
