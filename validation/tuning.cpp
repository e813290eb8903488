#include "validation/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace weft {
namespace {

/// Stands for a trial that the platform refuses, such as one limit set above another.
constexpr double refused_residual = 5;
/// How far a threshold is looked for, in standard deviations of its prior.
constexpr double threshold_reach = 3;

/// Round sizes, `per_octave` to each doubling, so that one lies between any two measured sizes.
fit::Vector threshold_choices(const Tunable& tunable, int per_octave) {
  const double reach = std::pow(tunable.spread, threshold_reach);
  const double low = std::max(tunable.min, tunable.value / reach);
  const double high = std::min(tunable.max, tunable.value * reach);
  std::set<double> values{tunable.value};
  for (std::int64_t octave = 1; static_cast<double>(octave) <= high; octave *= 2) {
    for (int step = 0; step < per_octave; ++step) {
      const std::int64_t size = octave + octave * step / per_octave;
      const auto value = static_cast<double>(size);
      if (value >= low && value <= high) values.insert(value);
    }
  }
  fit::Vector choices;
  for (const double value : values) choices.push_back(std::log(value / tunable.value));
  return choices;
}

fit::Unknown unknown_for(const Tunable& tunable, int choices_per_octave) {
  // A logarithm cannot reach a lower bound of zero; a thousandth is as good.
  const double least = std::max(tunable.min, tunable.value / 1000);
  fit::Unknown unknown{.spread = std::log(tunable.spread),
                       .low = std::log(least / tunable.value),
                       .high = std::log(tunable.max / tunable.value)};
  if (tunable.dimension == Dimension::time) unknown.slower = 1;
  if (tunable.dimension == Dimension::rate) unknown.slower = -1;
  if (tunable.threshold) unknown.choices = threshold_choices(tunable, choices_per_octave);
  return unknown;
}

}  // namespace

Tuning::Tuning(const Platform& platform, std::vector<Measurement> measurements)
    : tunables_(platform.tunables()) {
  for (Measurement& measurement : measurements) {
    for (const MeasuredPoint& point : measurement.points)
      places_.push_back({curves_.size(), point});
    const Platform own = platform.with(measurement.settings);
    const std::vector<Tunable> left = own.tunables();
    std::vector<std::size_t> unknowns;
    for (std::size_t j = 0; j < tunables_.size(); ++j) {
      const auto same = std::ranges::find(left, tunables_[j].key, &Tunable::key);
      if (same != left.end() && same->value == tunables_[j].value) unknowns.push_back(j);
    }
    const int ranks = measurement.shape.ranks;
    curves_.push_back({std::move(measurement), own.for_job(ranks), std::move(unknowns)});
  }
}

fit::Problem Tuning::problem(int jobs) const {
  fit::Problem problem{.jobs = jobs};
  bool only_powers_of_two = true;
  for (const auto& [curve, point] : places_) {
    // The error of a median falls with the root of the number of runs.
    const double noise = point.spread / std::sqrt(curves_[curve].measurement.runs);
    problem.observations.push_back({curve, noise});
    only_powers_of_two &= (point.size.count() & (point.size.count() - 1)) == 0;
  }
  for (const Tunable& tunable : tunables_) {
    problem.unknowns.push_back(unknown_for(tunable, only_powers_of_two ? 2 : 4));
  }
  problem.residual = [this](const fit::Vector& x, std::size_t i) { return residual(x, i); };
  return problem;
}

double Tuning::value(std::size_t unknown, double x) const {
  const Tunable& tunable = tunables_[unknown];
  const double value = std::clamp(tunable.value * std::exp(x), tunable.min, tunable.max);
  return tunable.threshold || tunable.dimension == Dimension::size ? std::round(value) : value;
}

Bytes Tuning::size_of(std::size_t observation) const {
  return places_[observation].point.size;
}

double Tuning::residual(const fit::Vector& x, std::size_t observation) const {
  const auto& [index, point] = places_[observation];
  const auto& [measurement, platform, unknowns] = curves_[index];
  std::vector<FittedValue> values;
  for (const std::size_t j : unknowns) {
    if (x[j] != 0) values.push_back({tunables_[j].key, value(j, x[j])});
  }
  try {
    const double predicted = measurement.predict(platform.with_fitted(values), point.size);
    const double slowdown = measurement.slowdown(predicted, point.value);
    return std::isfinite(slowdown) ? slowdown : refused_residual;
  } catch (const InputError&) {
    return refused_residual;
  }
}

}  // namespace weft
