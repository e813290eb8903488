#include "validation/score.hpp"

#include <utility>

#include "scenarios/result.hpp"
#include "sim/parallel.hpp"
#include "validation/statistics.hpp"

namespace weft {
namespace {

/// Good enough to order runs that are mostly too short to repay a forecast.
double rough_seconds(const Measurement& measurement, Bytes size) {
  return 1e-4 * measurement.shape.ranks * (1 + ratio(size, 64_KiB));
}

}  // namespace

std::vector<double> Score::errors() const {
  std::vector<double> result;
  result.reserve(predicted.size());
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    result.push_back(relative_error(predicted[i], measurement.points[i].value));
  }
  return result;
}

std::vector<Score> score(const Platform& platform, const std::vector<Measurement>& measurements,
                         int jobs, const std::function<void(double)>& progress,
                         const Engine* engine) {
  std::vector<Score> scores;
  std::vector<Platform> platforms;
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  std::vector<double> seconds;
  for (const Measurement& measurement : measurements) {
    for (std::size_t i = 0; i < measurement.points.size(); ++i) {
      runs.emplace_back(scores.size(), i);
      seconds.push_back(rough_seconds(measurement, measurement.points[i].size));
    }
    Score& added = scores.emplace_back(Score{measurement});
    added.predicted.resize(measurement.points.size());
    added.ranges.resize(measurement.points.size());
    added.circumstances.resize(measurement.points.size());
    platforms.push_back(platform.with(measurement.settings).for_job(measurement.shape.ranks));
  }
  longest_first(seconds, jobs, progress, [&](std::size_t run, const auto& /*progress*/) {
    const auto [curve, point] = runs[run];
    const Measurement& measurement = measurements[curve];
    try {
      const Result result = measurement.benchmark.run(platforms[curve], measurement.shape,
                                                      measurement.points[point].size,
                                                      measurement.parameters, engine, true);
      const double figure = scores[curve].predicted[point] = measurement.benchmark.figure(result);
      scores[curve].ranges[point] = result.metrics.front().range.value_or(Range{figure, figure});
      scores[curve].circumstances[point] = result.circumstances;
    } catch (const InputError& error) {
      measurement.refuse(error);
    }
  });
  return scores;
}

ErrorSummary summarise(const std::vector<double>& errors) {
  return {errors.size(), median(errors), quantile(errors, 0.9), quantile(errors, 0.75)};
}

std::optional<ErrorSummary> summarise(const std::vector<Score>& scores, ErrorClass error_class) {
  std::vector<double> errors;
  for (const Score& one : scores) {
    if (one.measurement.error_class() != error_class) continue;
    for (const double error : one.errors()) errors.push_back(error);
  }
  if (errors.empty()) return std::nullopt;
  return summarise(errors);
}

}  // namespace weft
