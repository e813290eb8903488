#include "analysis/explain/diagnosis/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "validation/measurement.hpp"

namespace weft {
namespace {

using Points = std::vector<std::size_t>;

constexpr std::size_t most_finalists = 10;
/// For each curve, and for all together.
constexpr std::size_t usual_sample = 8;
constexpr std::size_t largest_sample = 24;
/// A fault that changes no time by this much explains nothing.
constexpr double least_change = 0.05;
constexpr double hopeless = 10;

double error_of(const Observation& seen, const Figure& simulated) {
  if (simulated.hung) return -hopeless;
  return std::log(seen.run.measured_figure().cost() /
                  std::max(simulated.cost(), seen.launch_floor()));
}

/// The order in which to simulate points: each curve's worst and its ends, and then always the one
/// that a line between those already taken misses by most.
Points by_interest(const Residuals& sound) {
  Points order;
  std::vector<bool> taken(sound.size());
  const auto nearest_taken = [&](std::size_t from, int step) -> const Residual* {
    for (std::size_t i = from; i < sound.size() && sound[i].curve == sound[from].curve;
         i += static_cast<std::size_t>(step)) {
      if (taken[i]) return &sound[i];
    }
    return nullptr;
  };
  const auto interest = [&](std::size_t i) {
    const Residual* before = nearest_taken(i, -1);
    const Residual* after = nearest_taken(i, 1);
    if (before == nullptr && after == nullptr) return 2 * hopeless + std::abs(sound[i].error);
    if (before == nullptr || after == nullptr)
      return hopeless + static_cast<double>(std::abs((before ? before : after) - &sound[i])) / 1e3;
    const auto width = static_cast<double>(after - before);
    const double share = static_cast<double>(&sound[i] - before) / width;
    return std::abs(sound[i].error - std::lerp(before->error, after->error, share)) +
           0.03 * width * std::min(share, 1 - share);
  };
  const std::size_t curves = sound.back().curve + 1;
  while (order.size() < std::min({sound.size(), usual_sample * curves, largest_sample})) {
    std::pair<double, std::size_t> best{-1, 0};
    for (std::size_t i = 0; i < sound.size(); ++i) {
      if (!taken[i]) best = std::max(best, {interest(i), i});
    }
    taken[best.second] = true;
    order.push_back(best.second);
  }
  for (std::size_t i = 0; i < sound.size(); ++i) {
    if (!taken[i]) order.push_back(i);
  }
  return order;
}

/// Of the first `most` in `order`, the first few and whatever else fits in `allowance`.
Points affordable(const Observations& observations, const Points& order, std::size_t most,
                  double allowance) {
  constexpr std::size_t always = 3;
  Points points;
  for (std::size_t i = 0; i < std::min(most, order.size()); ++i) {
    const double effort = observations[order[i]].run.effort();
    if (i >= always && effort > allowance) continue;
    allowance -= effort;
    points.push_back(order[i]);
  }
  std::ranges::sort(points);
  return points;
}

double odds_of(const PossibleFault& fault) {
  return prior_of(fault.hypothesis).odds * fault.weight;
}

bool is_algorithm(const PossibleFault& fault) {
  return fault.hypothesis == Hypothesis::algorithm || fault.hypothesis == Hypothesis::nccl_choice;
}

/// A library that chooses badly mostly does so for some sizes only. Keeps the algorithm to those
/// for which it fits best.
void confine(FaultTrial& trial, const Residuals& sound) {
  std::vector<Bytes> sizes;
  for (const Residual& residual : sound) sizes.push_back(residual.size);
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  // Sizes so freely chosen fit more by chance.
  const double freedom = std::log(static_cast<double>(sizes.size()));
  const FaultTrial whole = trial;
  double best = log_likelihood(whole.residuals) + freedom;
  const std::size_t stride = 1 + sizes.size() / 40;
  for (std::size_t low = 0; low < sizes.size(); low += stride) {
    for (std::size_t high = low; high < sizes.size(); high += stride) {
      const auto inside = [from = sizes[low], to = sizes[high]](Bytes size) {
        return size >= from && size <= to;
      };
      Residuals mixed = sound;
      for (std::size_t i = 0; i < mixed.size(); ++i) {
        if (inside(mixed[i].size)) mixed[i].error = whole.residuals[i].error;
      }
      if (log_likelihood(mixed) <= best) continue;
      best = log_likelihood(mixed);
      trial = {whole.fault, mixed};
      trial.fault.weight /= static_cast<double>(sizes.size());
      trial.fault.names.back() =
          low == high ? fmt::format(" at {}", to_text(sizes[low]))
                      : fmt::format(" from {} to {}", to_text(sizes[low]), to_text(sizes[high]));
      trial.fault.settings = [inside, settings = whole.fault.settings](const Observation& seen) {
        return inside(seen.size) ? settings(seen) : std::vector<Setting>();
      };
    }
  }
}

/// Whether the fault costs time or may save it, closes much of the gaps, and fits better than none.
bool explains_something(const FaultTrial& trial, const Residuals& sound) {
  double cost = 0;
  double saving = 0;
  double gap = 0;
  double closed = 0;
  for (std::size_t i = 0; i < sound.size(); ++i) {
    const double weight = std::pow(sound[i].excess(), 4);
    gap += weight * std::abs(sound[i].error);
    const bool is_within = std::abs(trial.residuals[i].excess()) < 1;
    closed +=
        weight * (std::abs(sound[i].error) - (is_within ? 0 : std::abs(trial.residuals[i].error)));
    cost = std::max(cost, sound[i].error - trial.residuals[i].error);
    saving = std::max(saving, trial.residuals[i].error - sound[i].error);
  }
  const bool counts = prior_of(trial.fault.hypothesis).may_speed_up
                          ? std::max(cost, saving) > least_change
                          : cost > std::max(least_change, saving / 2);
  return counts && closed > gap / 3 && log_likelihood(trial.residuals) > log_likelihood(sound);
}

class Trier {
 public:
  Trier(const ExperimentRunner& runner, const Observations& observations, const Residuals& sound,
        Points points)
      : runner_(runner),
        observations_(observations),
        points_(std::move(points)),
        sound_(residuals_at(sound, points_)) {}

  /// The likeliest first. Only `in_full` does a fault bring its own leeways, which takes longer.
  [[nodiscard]] std::vector<FaultTrial> trials(const std::vector<PossibleFault>& faults,
                                               bool in_full) const {
    std::vector<FaultTrial> found;
    for (const PossibleFault& fault : faults) {
      FaultTrial trial{fault, sound_};
      if (!simulate_into(trial, in_full)) continue;
      if (is_algorithm(fault) && fault.names.back().empty()) confine(trial, sound_);
      // Within a node the leeways are far wider, so that cannot be judged without them.
      const bool waits = !in_full && fault.hypothesis == Hypothesis::one_node;
      if (!waits && !explains_something(trial, sound_)) continue;
      trial.evidence =
          log_likelihood(trial.residuals) - log_likelihood(sound_) + std::log(odds_of(trial.fault));
      // The sizes are chosen again where all are simulated.
      if (!in_full) trial.fault = fault;
      found.push_back(std::move(trial));
    }
    std::ranges::stable_sort(found, std::greater(), &FaultTrial::evidence);
    return found;
  }

 private:
  /// False if the platform refuses the fault.
  bool simulate_into(FaultTrial& trial, bool in_full) const {
    std::vector<Subject> subjects;
    Points changed;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const Observation& seen = observations_[points_[i]];
      const std::vector<Setting> settings = trial.fault.settings_for(seen);
      if (settings.empty()) continue;
      subjects.push_back(seen.run.subject.with(settings));
      changed.push_back(i);
    }
    const auto note = [&](std::size_t k, const Figure& figure) -> Residual& {
      Residual& residual = trial.residuals[changed[k]];
      residual.error = error_of(observations_[points_[changed[k]]], figure);
      return residual;
    };
    if (!in_full) {
      const auto repeats = runner_.repeat(subjects);
      for (std::size_t k = 0; k < repeats.size(); ++k) {
        const std::optional<Repeat>& repeat = repeats[k];
        if (!repeat) return false;
        note(k, repeat->figure);
      }
      return true;
    }
    try {
      const ProfiledRuns runs = runner_.examine(subjects);
      for (std::size_t k = 0; k < runs.size(); ++k)
        note(k, runs[k].figure).leeway = leeway_of(runs[k]);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  const ExperimentRunner& runner_;
  const Observations& observations_;
  Points points_;
  Residuals sound_;
};

/// The first `each` of every hypothesis.
std::vector<FaultTrial> leaders(std::vector<FaultTrial> trials, int each) {
  std::map<Hypothesis, int> seen;
  std::erase_if(trials, [&](const auto& trial) { return ++seen[trial.fault.hypothesis] > each; });
  return trials;
}

/// Leaves `most`: one of each hypothesis first. Its severities are those nearest to the `error` of
/// the longest messages, or else evenly spread.
void thin(std::vector<PossibleFault>& faults, std::size_t most, double error) {
  std::ranges::stable_sort(faults, {}, [&](const PossibleFault& fault) {
    return fault.cut > 0 ? std::abs(std::log(fault.cut) - error) : hopeless;
  });
  std::map<Hypothesis, unsigned> seen;
  std::vector<std::pair<double, PossibleFault>> ranked;
  for (PossibleFault& fault : faults) {
    const unsigned index = seen[fault.hypothesis]++;
    const double turn = is_algorithm(fault) || index == 0 ? 1
                        : fault.cut > 0                   ? 4 * index
                                                          : 4 + 16.0 / (index & (~index + 1));
    ranked.emplace_back(turn / prior_of(fault.hypothesis).odds, std::move(fault));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
  faults.clear();
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i)
    faults.push_back(std::move(ranked[i].second));
}

}  // namespace

Residuals residuals_of(const Observations& observations) {
  Residuals residuals;
  for (const Observation& seen : observations)
    residuals.push_back({seen.curve, seen.size, error_of(seen, seen.run.figure),
                         leeway_of(seen.run), seen.is_on_gpus()});
  return residuals;
}

Residuals residuals_at(const Residuals& residuals, const std::vector<std::size_t>& points) {
  Residuals chosen;
  for (const std::size_t point : points) chosen.push_back(residuals[point]);
  return chosen;
}

FaultTrials try_faults(const ExperimentRunner& runner, const Observations& observations,
                       const Residuals& sound) {
  constexpr double fewest_faults = 24;
  const double allowance = runner.allowance();
  std::vector<PossibleFault> faults = possible_faults(observations);
  const auto count = static_cast<double>(faults.size());
  const Points order = by_interest(sound);
  const Points sample = affordable(
      observations, order, std::min(largest_sample, usual_sample * (sound.back().curve + 1)),
      allowance / count);
  double effort = 0;
  for (const std::size_t point : sample) effort += observations[point].run.effort();
  FaultTrials result{
      affordable(observations, order, order.size(), allowance / most_finalists), {}, faults.size()};
  if (const double most = std::max(fewest_faults, allowance / effort); most < count) {
    thin(faults, static_cast<std::size_t>(most),
         std::ranges::max_element(sound, {}, &Residual::size)->error);
    result.untried = result.tried - faults.size();
    result.tried = faults.size();
  }

  const std::vector<FaultTrial> screened =
      Trier(runner, observations, sound, sample).trials(faults, false);
  std::vector<PossibleFault> finalists;
  for (const FaultTrial& trial : leaders(screened, 1)) {
    if (finalists.size() < most_finalists / (result.untried > 0 ? 2 : 1))
      finalists.push_back(trial.fault);
  }
  // The sample may miss the one size that tells two severities apart.
  const std::vector<FaultTrial> pairs = leaders(screened, 2);
  std::map<Hypothesis, int> met;
  for (std::size_t i = 0; i < std::min<std::size_t>(pairs.size(), 6); ++i) {
    if (++met[pairs[i].fault.hypothesis] == 2) finalists.push_back(pairs[i].fault);
  }
  result.best =
      leaders(Trier(runner, observations, sound, result.points).trials(finalists, true), 1);
  return result;
}

}  // namespace weft
