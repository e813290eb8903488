#include "validation/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "validation/advice.hpp"
#include "validation/fit/solve.hpp"
#include "validation/score.hpp"
#include "validation/tuning.hpp"

namespace weft {
namespace {

constexpr std::size_t most_points = 1000;
/// Of ranks x ranks x size, which bounds the work of one run: 4 MiB on 4 ranks, 16 KiB on 64.
constexpr double most_traffic = 64.0 * 1024 * 1024;
/// Closer sizes, such as NetPIPE's 3 bytes either side of each, would count one fact several times.
constexpr double least_size_ratio = 1.18;

/// The power of two in `size`: 4096 is rounder than 4093 and 4099.
std::int64_t roundness(Bytes size) {
  return size.count() & -size.count();
}

std::vector<MeasuredPoint> thinned(const std::vector<MeasuredPoint>& points) {
  std::vector<MeasuredPoint> kept;
  Bytes group;
  for (const MeasuredPoint& point : points) {
    if (kept.empty() || point.size > group.scaled(least_size_ratio)) {
      group = point.size;
      kept.push_back(point);
    } else if (roundness(point.size) > roundness(kept.back().size)) {
      group = point.size;
      kept.back() = point;
    }
  }
  return kept;
}

/// The `fit` measurements, less the points that would add only to the time that it takes.
std::vector<Measurement> curves_to_fit(const std::vector<Measurement>& measurements,
                                       std::vector<std::string>& notices) {
  std::vector<Measurement> curves;
  std::size_t points = 0;
  for (Measurement curve : measurements) {
    if (curve.use != Use::fit) continue;
    curve.points = thinned(curve.points);
    const double ranks = curve.shape.ranks;
    const Bytes largest(static_cast<std::int64_t>(most_traffic / (ranks * ranks)));
    if (std::erase_if(curve.points,
                      [&](const MeasuredPoint& point) { return point.size > largest; }) > 0) {
      notices.push_back(fmt::format("sizes above {} in {} are scored but not fitted, to save time",
                                    to_text(largest), curve.label()));
    }
    points += curve.points.size();
    if (points > most_points) {
      throw InputError(curve.where, fmt::format("calibration has a limit of {} points; fit fewer "
                                                "measurements and predict the rest",
                                                most_points));
    }
    if (!curve.points.empty()) curves.push_back(std::move(curve));
  }
  if (curves.empty()) {
    throw InputError(measurements.empty() ? Location{} : measurements.front().where,
                     "there is nothing to fit; calibration needs a measurement with 'use: fit', "
                     "such as osu_latency and osu_bw on two ranks");
  }
  return curves;
}

/// Four figures are more than any measurement holds, and keep the fitted file readable.
double rounded(double value) {
  return std::stod(fmt::format("{:.4g}", value));
}

Estimate estimate_cost(const Tuning& tuning, std::size_t unknown, double x, double deviation) {
  const Tunable& prior = tuning.tunables()[unknown];
  const double left = deviation / std::log(prior.spread);
  Estimate estimate{.prior = prior, .value = prior.value, .evidence = Evidence::none};
  if (left < 0.999 || std::abs(x) > 0.01) {
    const double value = tuning.value(unknown, x);
    estimate.value = prior.dimension == Dimension::size
                         ? value
                         : std::clamp(rounded(value), prior.min, prior.max);
    estimate.evidence = left < 0.5 ? Evidence::strong : Evidence::weak;
  }
  estimate.low = tuning.value(unknown, x - deviation);
  estimate.high = tuning.value(unknown, x + deviation);
  return estimate;
}

Estimate estimate_threshold(const Tuning& tuning, std::size_t unknown, double x,
                            const fit::Bracket& bracket) {
  Estimate estimate{.prior = tuning.tunables()[unknown],
                    .value = tuning.value(unknown, x),
                    .low = tuning.value(unknown, bracket.low),
                    .high = tuning.value(unknown, bracket.high)};
  if (bracket.below) estimate.size_below = tuning.size_of(*bracket.below);
  if (bracket.above) estimate.size_above = tuning.size_of(*bracket.above);
  // A limit that falls below the size of an acknowledgement shows in messages of any size.
  if (estimate.size_below > Bytes(std::llround(estimate.value))) estimate.size_below.reset();
  if (estimate.size_below || estimate.size_above) estimate.evidence = Evidence::weak;
  if (estimate.size_below && estimate.size_above) estimate.evidence = Evidence::strong;
  return estimate;
}

}  // namespace

double Estimate::uncertainty() const {
  return prior.threshold ? (high - low) / 2 : value * std::log(high / low) / 2;
}

Calibration calibrate(const Platform& platform, const std::vector<Measurement>& measurements,
                      const CalibrationOptions& options) {
  Calibration result{.platform = platform};
  const std::vector<Measurement> curves = curves_to_fit(measurements, result.notices);
  // A run that cannot be simulated at all is reported here, not taken for a bad trial.
  score(platform, curves, options.jobs);

  const Tuning tuning(platform, curves, options.jobs);
  const fit::Solution solution = fit::solve(tuning.problem(options.jobs));
  const fit::Vector deviations = solution.posterior.deviations();
  std::vector<FittedValue> fitted;
  for (std::size_t j = 0; j < deviations.size(); ++j) {
    const double x = solution.best.x[j];
    const Estimate& estimate = result.estimates.emplace_back(
        tuning.tunables()[j].threshold ? estimate_threshold(tuning, j, x, solution.brackets.at(j))
                                       : estimate_cost(tuning, j, x, deviations[j]));
    const bool kept = estimate.prior.threshold ? x == 0 : estimate.evidence == Evidence::none;
    if (!kept) fitted.push_back({estimate.prior.key, estimate.value});
  }
  result.platform = platform.with_fitted(fitted);
  std::vector<bool> varies;
  for (const Estimate& estimate : result.estimates) varies.push_back(estimate.varies());
  result.directions = solution.posterior.directions(varies);
  if (options.advise) result.advice = advise(platform, curves, solution, options.jobs);
  return result;
}

}  // namespace weft
