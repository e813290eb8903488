#include "validation/fit/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::fit {
namespace {

/// Local models within about 1% of the highest blend with it. At a sharp corner the descent would
/// stall, seeing only one of two bottlenecks that have to move together.
constexpr double sharpness = 100;
constexpr int most_steps = 60;
constexpr double least_gain = 1e-3;

/// A soft maximum of local models, and its derivative with respect to each.
class Blend {
 public:
  double of(const std::vector<LocalModel>& local_models, const Multiples& at) {
    residuals_.clear();
    weights_.clear();
    for (const LocalModel& local_model : local_models)
      residuals_.push_back(local_model.residual(at));
    const double highest = std::ranges::max(residuals_);
    double sum = 0;
    total_ = 0;
    for (const double residual : residuals_) {
      weights_.push_back(std::exp(sharpness * (residual - highest)));
      total_ += weights_.back();
      sum += weights_.back() * residual;
    }
    return value_ = sum / total_;
  }

  [[nodiscard]] double derivative(std::size_t local_model) const {
    return weights_[local_model] / total_ * (1 + sharpness * (residuals_[local_model] - value_));
  }

 private:
  Vector residuals_;
  Vector weights_;
  double total_ = 0;
  double value_ = 0;
};

}  // namespace

Surrogate::Surrogate(const Problem& problem, std::vector<std::vector<LocalModel>> local_models)
    : problem_(&problem), local_models_(std::move(local_models)) {}

Trial Surrogate::predict(Vector x) const {
  const Multiples at(x);
  Trial trial{std::move(x), {}};
  Blend blend;
  for (const auto& local_models : local_models_)
    trial.residuals.push_back(blend.of(local_models, at));
  return trial;
}

std::vector<Slopes> Surrogate::slopes(const Vector& x) const {
  const Multiples at(x);
  std::vector<Slopes> result;
  Blend blend;
  for (const auto& local_models : local_models_) {
    blend.of(local_models, at);
    Vector sums(x.size());
    for (std::size_t k = 0; k < local_models.size(); ++k) {
      const double share = blend.derivative(k);
      if (std::abs(share) < 1e-4) continue;
      for (const Slope& slope : local_models[k].slopes(at))
        sums[slope.unknown] += share * slope.value;
    }
    Slopes& slopes = result.emplace_back();
    for (std::size_t j = 0; j < sums.size(); ++j) {
      if (sums[j] != 0) slopes.push_back({j, sums[j]});
    }
  }
  return result;
}

Trial Surrogate::minimise(const Objective& objective, const Vector& start, double radius) const {
  Vector low = start;
  Vector high = start;
  for (std::size_t j = 0; j < start.size(); ++j) {
    const Unknown& unknown = problem_->unknowns[j];
    if (unknown.is_threshold()) continue;
    low[j] = std::max(unknown.low, start[j] - radius);
    high[j] = std::min(unknown.high, start[j] + radius);
  }

  Trial best = predict(start);
  double lowest = objective(best);
  double damping = 1;
  NormalEquations equations = objective.linearise(best, slopes(best.x));
  for (int step = 0; step < most_steps; ++step) {
    std::vector<bool> held(start.size());
    for (std::size_t j = 0; j < held.size(); ++j) {
      held[j] = equations.gradient()[j] > 0 ? best.x[j] <= low[j] : best.x[j] >= high[j];
    }
    Vector x = equations.step(damping, held);
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = std::clamp(best.x[j] + x[j], low[j], high[j]);
    Trial next = predict(std::move(x));
    const double gain = lowest - objective(next);
    if (gain < 0) {
      damping *= 5;
      continue;
    }
    best = std::move(next);
    lowest -= gain;
    if (gain < least_gain) break;
    damping /= 3;
    equations = objective.linearise(best, slopes(best.x));
  }
  return best;
}

}  // namespace weft::fit
