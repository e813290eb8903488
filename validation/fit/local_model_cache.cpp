#include "validation/fit/local_model_cache.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "sim/parallel.hpp"

namespace weft::fit {
namespace {

constexpr double least_tolerance = 0.005;
constexpr std::size_t most_local_models = 10;
/// One in this many new observations is differentiated first, to guide the next few.
constexpr std::size_t scout_interval = 4;
/// How far `explore` moves an unknown, in standard deviations of its prior.
constexpr double reach = 2;

/// The local models that do not contradict `residual`, lowered to meet it where they are a little
/// above. The latest that passes through it is made exact. Empty if there is no such local model.
std::vector<LocalModel> anchor(const std::vector<LocalModel>& local_models, const Multiples& at,
                               double residual, double tolerance) {
  std::vector<LocalModel> result;
  bool anchored = false;
  for (auto local_model = local_models.rbegin(); local_model != local_models.rend();
       ++local_model) {
    const double excess = local_model->residual(at) - residual;
    if (excess > tolerance) continue;
    const bool first_through = !anchored && excess >= -tolerance;
    result.push_back(*local_model);
    if (first_through || excess > 0) result.back().shift(-excess);
    anchored = anchored || first_through;
  }
  if (!anchored) result.clear();
  return result;
}

/// The far values worth trying, for each unknown that has next to no effect in `slopes`.
Slopes far_moves(const Problem& problem, const Vector& x, const Slopes& slopes) {
  Vector share(x.size());
  for (const Slope& slope : slopes) share[slope.unknown] = std::abs(slope.value);
  Slopes moves;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const Unknown& unknown = problem.unknowns[j];
    if (unknown.is_threshold() || share[j] > 0.05) continue;
    const double way = unknown.slower > 0 ? 1 : -1;
    const double far = way * (std::max(way * x[j], 0.0) + reach * unknown.spread);
    moves.push_back({j, std::clamp(far, unknown.low, unknown.high)});
  }
  return moves;
}

}  // namespace

LocalModelCache::LocalModelCache(const Problem& problem)
    : problem_(&problem),
      local_models_(problem.observations.size()),
      likely_(problem.observations.size(), std::vector<bool>(problem.unknowns.size())),
      involved_(likely_) {}

double LocalModelCache::tolerance(std::size_t observation) const {
  return least_tolerance + 4 * problem_->observations[observation].jitter;
}

void LocalModelCache::add_local_model(std::size_t observation, const Vector& x, double residual) {
  std::vector<LocalModel>& local_models = local_models_[observation];
  std::vector<bool>& likely = likely_[observation];
  if (local_models.size() == most_local_models) local_models.erase(local_models.begin());
  std::vector<bool>& involved = involved_[observation];
  if (problem_->observations[observation].jitter > 0) {
    if (std::ranges::count(involved, true) == 0) {
      LocalModel(*problem_, observation, x, residual, likely).mark_unknowns(involved);
    }
    local_models.push_back(LocalModel::trend(*problem_, observation, x, residual, involved));
  } else {
    local_models.emplace_back(*problem_, observation, x, residual, likely);
  }
  likely.assign(likely.size(), false);
  local_models.back().mark_unknowns(likely);
}

void LocalModelCache::measure(const Trial& trial, const std::vector<std::size_t>& observations) {
  std::vector<std::size_t> scouts;
  std::vector<std::size_t> followers;
  // Backwards, since the largest sizes take longest and should not be left to the end.
  for (auto i = observations.rbegin(); i != observations.rend(); ++i) {
    const bool guided = *i % scout_interval != 0 && local_models_[*i].empty();
    (guided ? followers : scouts).push_back(*i);
  }
  const auto differentiate = [&](const std::vector<std::size_t>& which) {
    parallel_for(which.size(), problem_->jobs, [&](std::size_t k) {
      add_local_model(which[k], trial.x, trial.residuals[which[k]]);
    });
  };
  differentiate(scouts);
  for (const std::size_t i : followers) likely_[i] = likely_[i - i % scout_interval];
  differentiate(followers);
}

Surrogate LocalModelCache::surrogate_at(const Trial& centre) {
  const Multiples at(centre.x);
  std::vector<std::vector<LocalModel>> anchored;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < local_models_.size(); ++i) {
    anchored.push_back(anchor(local_models_[i], at, centre.residuals[i], tolerance(i)));
    if (anchored.back().empty()) missing.push_back(i);
  }
  measure(centre, missing);
  for (const std::size_t i : missing) {
    anchored[i] = anchor(local_models_[i], at, centre.residuals[i], tolerance(i));
    // A model that cannot run here has no local model that passes through it.
    if (anchored[i].empty()) anchored[i].push_back(local_models_[i].back());
  }
  return {*problem_, std::move(anchored)};
}

void LocalModelCache::learn_from(const Trial& actual, const Trial& expected) {
  std::vector<std::size_t> slower;
  for (std::size_t i = 0; i < local_models_.size(); ++i) {
    if (actual.residuals[i] > expected.residuals[i] + tolerance(i) + least_tolerance)
      slower.push_back(i);
  }
  measure(actual, slower);
}

void LocalModelCache::probe(std::size_t observation, const Trial& centre, const Slopes& moves,
                            Slopes& found) {
  if (moves.empty()) return;
  Vector x = centre.x;
  for (const Slope& move : moves) x[move.unknown] = move.value;
  const double actual = problem_->residual(x, observation);
  const Multiples at(x);
  const double slack = tolerance(observation) + 3 * least_tolerance;
  const auto explains = [&](const LocalModel& local_model) {
    return std::abs(local_model.residual(at) - actual) < slack;
  };
  if (actual < centre.residuals[observation] + slack) return;
  if (moves.size() > 1) {
    if (std::ranges::any_of(local_models_[observation], explains)) return;
    const auto middle = moves.begin() + static_cast<std::ptrdiff_t>(moves.size() / 2);
    probe(observation, centre, {moves.begin(), middle}, found);
    probe(observation, centre, {middle, moves.end()}, found);
    return;
  }
  if (std::ranges::none_of(local_models_[observation], explains))
    add_local_model(observation, x, actual);
  found.push_back(moves.front());
}

std::vector<Vector> LocalModelCache::explore(const Trial& centre,
                                             const std::vector<std::size_t>& too_fast) {
  const Multiples at(centre.x);
  std::vector<Slopes> found(too_fast.size());
  parallel_for(too_fast.size(), problem_->jobs, [&](std::size_t k) {
    const std::size_t i = too_fast[k];
    const auto nearest =
        std::ranges::min_element(local_models_[i], {}, [&](const LocalModel& local_model) {
          return std::abs(local_model.residual(at) - centre.residuals[i]);
        });
    probe(i, centre, far_moves(*problem_, centre.x, nearest->slopes(at)), found[k]);
  });
  std::set<Vector> places;
  for (const Slopes& moves : found) {
    for (const Slope& move : moves) {
      Vector x = centre.x;
      x[move.unknown] = move.value;
      places.insert(std::move(x));
    }
  }
  return {places.begin(), places.end()};
}

std::vector<Slopes> LocalModelCache::refresh(const Trial& centre) {
  const Multiples at(centre.x);
  std::vector<std::size_t> all(local_models_.size());
  std::iota(all.begin(), all.end(), 0);
  measure(centre, all);
  std::vector<Slopes> slopes;
  for (const std::size_t i : all) {
    LocalModel fresh = std::move(local_models_[i].back());
    local_models_[i].pop_back();
    std::erase_if(local_models_[i], [&](const LocalModel& local_model) {
      return local_model.residual(at) > centre.residuals[i] - tolerance(i);
    });
    slopes.push_back(fresh.slopes(at));
    local_models_[i].push_back(std::move(fresh));
  }
  return slopes;
}

void LocalModelCache::forget(std::size_t observation) {
  local_models_[observation].clear();
}

}  // namespace weft::fit
