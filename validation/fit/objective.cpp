#include "validation/fit/objective.hpp"

#include <algorithm>
#include <cmath>

#include "validation/statistics.hpp"

namespace weft::fit {
namespace {

constexpr double degrees_of_freedom = 4;
/// No model of a real machine is trusted more closely than this, however well it happens to fit.
constexpr double least_noise = 0.02;
/// No benchmark that is worth fitting scatters by more than this.
constexpr double most_trusted_noise = 0.15;

double noise_in(Vector residuals) {
  for (double& residual : residuals) residual = std::abs(residual);
  return std::max(least_noise, robust_deviation(std::move(residuals)));
}

}  // namespace

Objective::Objective(const Problem& problem, const Vector& residuals, Trust trust)
    : problem_(&problem), trust_(trust), noise_(noise_in(residuals)) {
  if (trust == Trust::data) noise_ = std::min(noise_, most_trusted_noise);
}

void Objective::narrow_to(const Vector& residuals) {
  noise_ = std::min(noise_, noise_in(residuals));
}

double Objective::variance(std::size_t observation) const {
  const Observation& own = problem_->observations[observation];
  return noise_ * noise_ + own.noise * own.noise + own.jitter * own.jitter;
}

double Objective::operator()(const Trial& trial) const {
  double sum = 0;
  for (std::size_t i = 0; i < trial.residuals.size(); ++i) {
    const double squared = trial.residuals[i] * trial.residuals[i] / variance(i);
    sum += (degrees_of_freedom + 1) / 2 * std::log1p(squared / degrees_of_freedom);
  }
  for (std::size_t j = 0; j < trial.x.size(); ++j) {
    const Unknown& unknown = problem_->unknowns[j];
    const double distance = trial.x[j] / unknown.spread;
    const double squared = distance * distance;
    sum += trust_ == Trust::data && !unknown.firm
               ? degrees_of_freedom / 2 * std::log1p(squared / degrees_of_freedom)
               : squared / 2;
    if (trial.x[j] != 0) sum += unknown.reluctance;
  }
  return sum;
}

double Objective::at_best_noise(const Trial& trial) const {
  constexpr int scales = 40;
  constexpr double ratio = 1.12;
  double lowest = HUGE_VAL;
  Objective scaled = *this;
  scaled.noise_ = least_noise;
  for (int k = 0; k < scales; ++k, scaled.noise_ *= ratio) {
    double sum = scaled(trial);
    for (std::size_t i = 0; i < trial.residuals.size(); ++i)
      sum += std::log(scaled.variance(i)) / 2;
    lowest = std::min(lowest, sum);
  }
  return lowest;
}

NormalEquations Objective::linearise(const Trial& trial, const std::vector<Slopes>& slopes,
                                     double worth) const {
  NormalEquations equations(trial.x.size());
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const double residual = trial.residuals[i];
    const double weight =
        (degrees_of_freedom + 1) / (degrees_of_freedom * variance(i) + residual * residual);
    equations.add(slopes[i], residual, worth * weight);
  }
  for (std::size_t j = 0; j < trial.x.size(); ++j) {
    const double spread = problem_->unknowns[j].spread;
    const bool doubted = trust_ == Trust::data && !problem_->unknowns[j].firm;
    const double tail = doubted ? trial.x[j] * trial.x[j] / degrees_of_freedom : 0;
    equations.add({{j, 1}}, trial.x[j], 1 / (spread * spread + tail));
  }
  return equations;
}

}  // namespace weft::fit
