#include "validation/fit/solve.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "sim/parallel.hpp"
#include "sim/random.hpp"
#include "validation/fit/jitter.hpp"
#include "validation/fit/local_model_cache.hpp"
#include "validation/fit/objective.hpp"

namespace weft::fit {
namespace {

// The search is bounded by counts and never by the clock, so that it always ends in the same place.
constexpr int long_descent = 16;
constexpr int short_descent = 5;
constexpr int most_rounds = 3;
constexpr int most_leaps = 3;
constexpr std::size_t few_choices = 3;
constexpr std::size_t random_starts = 24;
/// Where the noise is still above this after the first descent, more restarts are worth their time.
constexpr double poor_fit = 0.08;
constexpr int extra_restarts = 2;

/// Of a step, in log space: a factor of 2.7.
constexpr double widest_radius = 1;
constexpr double narrowest_radius = 0.02;
/// Gains in the objective, which is a log probability, that are worth a step and a fresh descent.
constexpr double worth_a_step = 0.2;
constexpr double worth_a_descent = 1.5;
/// A fall in the noise to this share is worth another descent.
constexpr double narrowing = 0.8;

/// In standard deviations of its prior, how far a cost may stray unquestioned.
constexpr double near_prior = 0.5;
/// The logarithm of the odds by which the data must prefer it further off, or on a bound.
constexpr double stray_reluctance = 0.5;
constexpr double bound_reluctance = 6;
/// What drawing costs back may add to the misfit in all. The odds alone would let a poor fit, which
/// seems to know little, get much poorer.
constexpr double spare_misfit = 0.005;

/// Above this misfit the catalogue is doubted, and given up if that cuts the misfit to this share.
constexpr double gross_misfit = 0.1;
constexpr double clear_gain = 0.6;
/// The narrowest prior while looking for a machine unlike the catalogue's: a factor of 3.
constexpr double loose_spread = 1.1;

/// The mean error, since a median would overlook one wrong plateau.
double misfit(const Trial& trial) {
  const Vector& residuals = trial.residuals;
  double mean = 0;
  for (const double residual : residuals)
    mean += std::abs(residual) / static_cast<double>(residuals.size());
  return mean;
}

Trial simulate(const Problem& problem, Vector x) {
  const std::size_t count = problem.observations.size();
  Trial trial{std::move(x), Vector(count)};
  parallel_for(count, problem.jobs, [&](std::size_t from_end) {
    const std::size_t i = count - 1 - from_end;
    trial.residuals[i] = problem.residual(trial.x, i);
  });
  return trial;
}

double distance(const Vector& a, const Vector& b) {
  double longest = 0;
  for (std::size_t j = 0; j < a.size(); ++j) longest = std::max(longest, std::abs(a[j] - b[j]));
  return longest;
}

/// How much of an independent observation each one is worth. Where the model is wrong it is wrong
/// at neighbouring sizes alike, and counting those separately would overstate what is known.
double independence(const Problem& problem, const Vector& residuals, double noise) {
  const auto clipped = [&](std::size_t i) {
    return std::clamp(residuals[i], -2 * noise, 2 * noise);
  };
  double products = 0;
  double squares = 0;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    squares += clipped(i) * clipped(i);
    if (i > 0 && problem.observations[i].curve == problem.observations[i - 1].curve) {
      products += clipped(i) * clipped(i - 1);
    }
  }
  const double correlation = squares > 0 ? std::clamp(products / squares, 0.0, 0.8) : 0;
  return (1 - correlation) / (1 + correlation);
}

class Search {
 public:
  Search(Problem problem, Vector start, Trust trust)
      : problem_(std::move(problem)),
        trust_(trust),
        best_(simulate(problem_, std::move(start))),
        objective_(problem_, best_.residuals, trust),
        cache_(problem_) {}

  Solution run() {
    const Vector jitter = measure_jitter(problem_, best_);
    for (std::size_t i = 0; i < jitter.size(); ++i) problem_.observations[i].jitter = jitter[i];
    settle();
    const int restarts = problem_.restarts + (objective_.noise() > poor_fit ? extra_restarts : 0);
    for (int k = 0; k < restarts; ++k) restart(static_cast<std::size_t>(k));
    for (int round = 0; round < most_rounds; ++round) {
      const bool switched = move_thresholds();
      const double before = objective_.at_best_noise(best_);
      if (round == 0 || switched) leap();
      if (!switched && objective_.at_best_noise(best_) > before - worth_a_descent) break;
      settle();
    }
    cache_.refresh(best_);
    settle();
    Solution found = solution();
    const std::set<std::size_t> held = draw_back(found);
    if (!held.empty()) found = solution();
    found.held = held;
    return found;
  }

 private:
  Solution solution() {
    const double noise = objective_.noise();
    const double worth = independence(problem_, best_.residuals, noise);
    return {best_, objective_.linearise(best_, cache_.refresh(best_), worth),
            worth / (noise * noise), brackets_};
  }

  /// A cost on its bound is usually absorbing the model's own error, which spoils what it alone
  /// predicts; and of two limits that tie, one has moved for nothing. Each goes back to the
  /// catalogue's value unless the data object. Returns those that did.
  std::set<std::size_t> draw_back(const Solution& found) {
    const std::vector<Unknown> declared = problem_.unknowns;
    const double worth = found.observation_weight * objective_.noise() * objective_.noise();
    std::set<std::size_t> held;
    const auto try_without = [&](std::size_t j, int steps, double reluctance) {
      problem_.unknowns[j].low = problem_.unknowns[j].high = 0;
      Vector x = best_.x;
      x[j] = 0;
      Trial trial = simulate(problem_, std::move(x));
      if (steps > 0) {
        LocalModelCache cache = cache_;
        trial = descend(std::move(trial), objective_, cache, steps);
      }
      const double loss = objective_.at_best_noise(trial) - objective_.at_best_noise(best_);
      if (worth * loss < reluctance && misfit(trial) < misfit(found.best) + spare_misfit) {
        best_ = std::move(trial);
        held.insert(j);
      } else {
        problem_.unknowns[j] = declared[j];
      }
    };
    for (std::size_t j = 0; j < declared.size(); ++j) {
      // A bound that lies well inside the prior hardly resists, so halfway there counts too.
      const double x = best_.x[j];
      if (declared[j].rests_on_bound(std::abs(x) < declared[j].spread ? 2 * x : x))
        try_without(j, short_descent, bound_reluctance);
    }
    for (std::size_t j = 0; j < declared.size(); ++j) {
      if (!declared[j].is_threshold() && std::abs(best_.x[j]) > near_prior * declared[j].spread)
        try_without(j, 0, stray_reluctance);
    }
    problem_.unknowns = declared;
    return held;
  }

  /// A trust-region descent: minimise the surrogate, try the result, and learn from any surprise.
  Trial descend(Trial here, const Objective& objective, LocalModelCache& cache, int steps) const {
    double radius = widest_radius;
    for (int step = 0; step < steps && radius > narrowest_radius; ++step) {
      const Surrogate surrogate = cache.surrogate_at(here);
      const Trial expected = surrogate.minimise(objective, here.x, radius);
      const double promised = objective(surrogate.predict(here.x)) - objective(expected);
      if (promised < worth_a_step) break;
      Trial actual = simulate(problem_, expected.x);
      const double gained = objective(here) - objective(actual);
      const double length = distance(here.x, actual.x);
      if (gained < promised / 4) radius = length / 2;
      if (gained > promised / 2) radius = std::min(widest_radius, 2 * radius);
      if (gained > 0) {
        here = std::move(actual);
      } else {
        cache.learn_from(actual, expected);
      }
    }
    return here;
  }

  /// Descends until the estimate of the noise stops falling.
  void settle(Trial& trial, Objective& objective, LocalModelCache& cache) const {
    for (double before = HUGE_VAL; objective.noise() < narrowing * before;) {
      before = objective.noise();
      trial = descend(trial, objective, cache, long_descent);
      objective.narrow_to(trial.residuals);
    }
  }

  void settle() { settle(best_, objective_, cache_); }

  /// Descends from elsewhere in the prior. The first place is the one where all is quick, since no
  /// cost is hidden there behind a wait that is too long.
  void restart(std::size_t index) {
    Vector x = scattered(Vector(best_.x.size()), random_starts + index, 1);
    for (std::size_t j = 0; j < x.size() && index == 0; ++j) {
      const Unknown& unknown = problem_.unknowns[j];
      x[j] = std::clamp(-unknown.slower * unknown.spread, std::min(unknown.low, 0.0),
                        std::max(unknown.high, 0.0));
    }
    Trial trial = simulate(problem_, std::move(x));
    Objective objective(problem_, trial.residuals, trust_);
    LocalModelCache cache = cache_;
    settle(trial, objective, cache);
    if (adopt_if_better(std::move(trial))) cache_ = std::move(cache);
  }

  bool adopt_if_better(Trial trial) {
    if (objective_.at_best_noise(trial) > objective_.at_best_noise(best_) - worth_a_step)
      return false;
    best_ = std::move(trial);
    objective_.narrow_to(best_.residuals);
    return true;
  }

  /// Looks for a better valley, in which some other resource is the bottleneck.
  void leap() {
    std::vector<std::size_t> too_fast;
    for (std::size_t i = 0; i < best_.residuals.size(); ++i) {
      if (best_.residuals[i] < -objective_.noise()) too_fast.push_back(i);
    }
    std::vector<Vector> starts = cache_.explore(best_, too_fast);
    for (std::size_t k = 0; k < random_starts; ++k) starts.push_back(scattered(best_.x, k, 1.5));

    for (int attempt = 0; attempt < most_leaps; ++attempt) {
      const Surrogate surrogate = cache_.surrogate_at(best_);
      std::vector<Trial> ends(starts.size());
      parallel_for(starts.size(), problem_.jobs, [&](std::size_t k) {
        ends[k] = surrogate.minimise(objective_, starts[k], HUGE_VAL);
      });
      const auto lowest = std::ranges::min_element(ends, {}, std::cref(objective_));
      if (objective_(*lowest) > objective_(best_) - worth_a_descent) break;
      adopt_if_better(descend(simulate(problem_, lowest->x), objective_, cache_, short_descent));
      starts.erase(starts.begin() + (lowest - ends.begin()));
    }
  }

  /// Moves each cost by up to `reach` standard deviations of its prior.
  [[nodiscard]] Vector scattered(Vector x, std::size_t seed, double reach) const {
    Random random(1, seed);
    for (std::size_t j = 0; j < x.size(); ++j) {
      const Unknown& unknown = problem_.unknowns[j];
      const double move = (2 * random.uniform() - 1) * reach * unknown.spread;
      if (!unknown.is_threshold()) x[j] = std::clamp(x[j] + move, unknown.low, unknown.high);
    }
    return x;
  }

  bool move_thresholds() {
    bool moved = false;
    for (std::size_t j = 0; j < problem_.unknowns.size(); ++j) {
      if (!problem_.unknowns[j].is_threshold()) continue;
      const ThresholdScan scan(problem_, best_, j);
      moved |= move_threshold(scan, scan.choice_of(best_.x[j]));
      brackets_[j] = scan.bracket(scan.choice_of(best_.x[j]));
    }
    return moved;
  }

  /// The costs were fitted round the present choice, so a rival is judged only after a refit.
  bool move_threshold(const ThresholdScan& scan, std::size_t present) {
    double to_beat = objective_.at_best_noise(best_) - worth_a_descent;
    std::optional<std::pair<Vector, LocalModelCache>> winner;
    for (const std::size_t choice : rivals(scan, present)) {
      const Trial& trial = scan.trials()[choice];
      LocalModelCache cache = cache_;
      for (const std::size_t i : scan.differences(present, choice)) cache.forget(i);
      const Surrogate surrogate = cache.surrogate_at(trial);
      Trial refitted = surrogate.minimise(objective_, trial.x, widest_radius);
      Objective narrower = objective_;
      narrower.narrow_to(refitted.residuals);
      if (narrower.noise() < narrowing * objective_.noise()) {
        refitted = surrogate.minimise(narrower, refitted.x, widest_radius);
      }
      const double value = objective_.at_best_noise(refitted);
      if (value >= to_beat) continue;
      to_beat = value;
      winner.emplace(std::move(refitted.x), std::move(cache));
    }
    if (!winner) return false;
    auto& [x, cache] = *winner;
    Trial trial = simulate(problem_, x);
    Objective objective = objective_;
    settle(trial, objective, cache);
    if (!adopt_if_better(std::move(trial))) return false;
    cache_ = std::move(cache);
    return true;
  }

  /// The neighbouring intervals, the catalogue's value and whichever choice fits best as it is; or
  /// all, if there are few.
  [[nodiscard]] std::set<std::size_t> rivals(const ThresholdScan& scan, std::size_t present) const {
    const auto& trials = scan.trials();
    const auto lowest = std::ranges::min_element(trials, {}, std::cref(objective_));
    std::set<std::size_t> result{static_cast<std::size_t>(lowest - trials.begin()),
                                 scan.choice_of(0)};
    for (std::size_t k = 0; k < trials.size() && trials.size() <= few_choices; ++k) {
      if (!scan.differences(present, k).empty()) result.insert(k);
    }
    for (const int way : {-1, 1}) {
      if (const auto neighbour = scan.next_distinct(present, way)) result.insert(*neighbour);
    }
    result.erase(present);
    return result;
  }

  Problem problem_;
  Trust trust_;
  Trial best_;
  Objective objective_;
  LocalModelCache cache_;
  std::map<std::size_t, Bracket> brackets_;
};

/// Reaches the data under loose priors, and lets the declared ones draw back what need not have
/// moved.
Solution solve_far_from_catalogue(Problem problem) {
  problem.restarts = std::min(problem.restarts, 1);
  Problem loose = problem;
  for (Unknown& unknown : loose.unknowns) {
    if (!unknown.is_threshold() && !unknown.firm)
      unknown.spread = std::max(unknown.spread, loose_spread);
  }
  Vector reached =
      Search(std::move(loose), Vector(problem.unknowns.size()), Trust::data).run().best.x;
  return Search(std::move(problem), std::move(reached), Trust::data).run();
}

}  // namespace

Solution solve(const Problem& problem) {
  Solution usual = Search(problem, Vector(problem.unknowns.size()), Trust::catalogue).run();
  if (misfit(usual.best) <= gross_misfit) return usual;
  Solution distant = solve_far_from_catalogue(problem);
  if (misfit(distant.best) < clear_gain * misfit(usual.best)) return distant;
  return usual;
}

}  // namespace weft::fit
