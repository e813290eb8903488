#include "validation/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "platforms/schema.hpp"
#include "scenarios/scenario.hpp"
#include "validation/advice.hpp"
#include "validation/fit/solve.hpp"
#include "validation/record.hpp"
#include "validation/thinning.hpp"
#include "validation/tuning.hpp"

namespace weft {
namespace {

/// About how often a search runs each point, for the progress bar.
constexpr double usual_runs = 60;
/// A fitted cost this many of its prior's standard deviations away draws a notice.
constexpr double surprising_distance = 3;

std::vector<Measurement> curves_to_fit(const std::vector<Measurement>& measurements) {
  std::vector<Measurement> curves;
  for (const Measurement& curve : measurements) {
    if (curve.use == Use::fit) curves.emplace_back(curve).points = distinct_sizes(curve.points);
  }
  if (curves.empty()) {
    throw InputError(measurements.empty() ? Location{} : measurements.front().where,
                     "there is nothing to fit; calibration needs curves such as osu_latency and "
                     "osu_bw on two ranks, with 'use: fit' if they are in a case");
  }
  return curves;
}

/// The costs of another transport are no part of the platform, and so cannot be fitted.
void refuse_other_transports(const Platform& platform, const std::vector<Measurement>& curves) {
  for (const Measurement& curve : curves) {
    if (curve.benchmark.uses_mpi()) continue;
    const Platform own = platform.with(curve.settings);
    Transport used;
    try {
      used = curve.benchmark.scenario().view_of(own).params().transport;
    } catch (const InputError& error) {
      curve.refuse(error);
    }
    if (used == own.params().transport) continue;
    throw InputError(curve.where,
                     fmt::format("{0} runs over {1}, and so says nothing of the {2} of {3}; fit it "
                                 "apart with --set {4}={5}, or leave it out with --skip {0}",
                                 curve.benchmark.name(), used->title, own.params().transport->title,
                                 platform.name(), keys::transport, used->name));
  }
}

/// Four figures are more than any measurement holds, and keep the fitted file readable.
double rounded(double value) {
  return std::stod(fmt::format("{:.4g}", value));
}

/// An earlier fit's costs are the priors of the next. The catalogue's serve instead where one is on
/// a bound, and where that fit saw nothing but these measurements, which would else count twice.
Platform with_sound_priors(const Platform& platform, const std::vector<Measurement>& measurements) {
  const Yaml file = platform.to_file();
  const Yaml record = file.find("fitted_to");
  const auto seen = std::ranges::count_if(
      measurements, [&](const Measurement& one) { return was_fitted_to(record, one); });
  const bool repeats = seen > 0 && seen >= std::ssize(record.find("measurements").items());
  std::vector<Yaml::Entry> entries = file.entries();
  const auto fits = std::erase_if(entries, [](const auto& entry) { return entry.key == "fitted"; });
  const Platform unfitted = fits > 0 ? Platform::load(Yaml::map(std::move(entries))) : platform;
  std::vector<FittedValue> priors;
  for (const Tunable& tunable : platform.tunables()) {
    const bool bounded = tunable.value <= tunable.min || tunable.value >= tunable.max;
    if (!tunable.threshold && (repeats || bounded))
      priors.push_back({tunable.key, unfitted.number(tunable.key)});
  }
  // A cost that only the fit gave the platform has no value in the catalogue.
  std::erase_if(priors,
                [](const FittedValue& one) { return one.value == 0 || std::isinf(one.value); });
  return platform.with_fitted(priors);
}

Estimate estimate_cost(const Tuning& tuning, std::size_t unknown, const fit::Solution& solution,
                       double deviation) {
  const Tunable& prior = tuning.tunables()[unknown];
  const fit::Unknown& declared = tuning.unknown(unknown);
  const double x = solution.best.x[unknown];
  Estimate estimate{.prior = prior, .value = prior.value, .on_bound = declared.rests_on_bound(x)};
  // A poor fit narrows nothing by much, which does not mean that no point depends on it.
  const double least_narrowing = 0.001 * std::min(1.0, solution.observation_weight / 25);
  if (deviation / declared.spread < 1 - least_narrowing || std::abs(x) > 0.01) {
    const double value = tuning.value(unknown, x);
    estimate.value = prior.dimension == Dimension::size
                         ? value
                         : std::clamp(rounded(value), prior.min, prior.max);
    const bool determined = deviation < declared.spread / 2 && !solution.held.contains(unknown);
    estimate.evidence = determined ? Evidence::strong : Evidence::weak;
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

fit::Solution solve_with_progress(const Tuning& tuning, const CalibrationOptions& options) {
  fit::Problem problem = tuning.problem(options.jobs);
  std::atomic<int> runs = 0;
  if (options.progress) {
    const double usual = usual_runs * static_cast<double>(problem.observations.size());
    problem.residual = [&, usual, residual = problem.residual](const fit::Vector& x,
                                                               std::size_t i) {
      options.progress(-std::expm1(-++runs / usual));
      return residual(x, i);
    };
  }
  return fit::solve(problem);
}

}  // namespace

double Estimate::uncertainty() const {
  return prior.threshold ? (high - low) / 2 : value * std::log(high / low) / 2;
}

Calibration calibrate(const Platform& platform, const std::vector<Measurement>& measurements,
                      const CalibrationOptions& options) {
  Calibration result{.platform = platform};
  const std::vector<Measurement> curves = curves_to_fit(measurements);
  refuse_other_transports(platform, curves);
  if (std::ranges::none_of(curves, &Benchmark::uses_mpi, &Measurement::benchmark)) {
    result.notices.emplace_back(
        "no run used MPI, so the library is not fitted, and what the tools themselves cost beyond "
        "their profiles is taken for the hardware's; add an OSU log before predicting MPI");
  }
  const Platform start = with_sound_priors(platform, measurements);
  const Tuning tuning(start, curves, options.jobs);
  if (tuning.points_left_out() > 0) {
    result.notices.push_back(
        fmt::format("to save time, {} points of the longest runs are scored but not fitted",
                    tuning.points_left_out()));
  }
  const fit::Solution solution = solve_with_progress(tuning, options);
  const fit::Vector deviations = solution.posterior.deviations();
  std::vector<FittedValue> fitted;
  for (std::size_t j = 0; j < tuning.tunables().size(); ++j) {
    const double x = solution.best.x[j];
    const Estimate& estimate = result.estimates.emplace_back(
        tuning.tunables()[j].threshold ? estimate_threshold(tuning, j, x, solution.brackets.at(j))
                                       : estimate_cost(tuning, j, solution, deviations[j]));
    const bool kept = estimate.prior.threshold ? x == 0 : estimate.evidence == Evidence::none;
    if (!kept) fitted.push_back({estimate.prior.key, estimate.value});
    const Tunable& prior = estimate.prior;
    if (estimate.on_bound ||
        (!prior.threshold && std::abs(x) > surprising_distance * std::log(prior.spread))) {
      result.notices.push_back(
          fmt::format("{} is fitted as {}, {} the expected {}; it may be standing in for "
                      "a link, bus, adapter or transport other than the one stated",
                      prior.key, quantity_text(estimate.value, prior.dimension),
                      estimate.on_bound ? "which is its bound, against" : "far from",
                      quantity_text(prior.value, prior.dimension)));
    }
  }
  for (const FittedValue& protocol : tuning.protocols_changed(solution.best.x)) {
    const Parameter& parameter = Schema::get().at(protocol.key);
    result.protocols.push_back({protocol.key, parameter.text_of(platform.number(protocol.key)),
                                parameter.text_of(protocol.value)});
    fitted.push_back(protocol);
  }
  result.platform = platform.with_fitted(fitted);
  std::vector<bool> varies;
  for (const Estimate& estimate : result.estimates) varies.push_back(estimate.varies());
  result.directions = solution.posterior.directions(varies);
  if (options.advise) result.advice = advise(start, curves, solution, options.jobs);
  return result;
}

}  // namespace weft
