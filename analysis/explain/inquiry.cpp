#include "analysis/explain/inquiry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace weft {
namespace {

/// However long the runs are.
constexpr std::size_t fewest_trials = 5;
/// Settings that helped the slow run, and are then tried on the other too.
constexpr std::size_t most_confirmed = 5;
/// As a share of the difference.
constexpr double least_effect = 0.1;
/// As a share of a lone run's time.
constexpr double least_remedy = 0.03;

/// A suspect, and what became of the slow run under it.
struct Screened {
  Suspect suspect;
  Figure figure;
  double effect = 0;

  /// Among changes that do about as much, the one that the critical path points to comes first.
  [[nodiscard]] double merit() const {
    return std::min(effect, 1.0) * suspect.weight() * (1 + 0.25 * suspect.evidence);
  }
};

void add_once(const Suspect& suspect, std::vector<Suspect>& suspects) {
  const bool seen = std::ranges::any_of(suspects, [&](const Suspect& other) {
    return other.key == suspect.key &&
           other.settings.front().value.dump_line() == suspect.settings.front().value.dump_line();
  });
  if (!seen) suspects.push_back(suspect);
}

/// Drops repeats, and those that `allowance` does not reach; returns how many of those there were.
std::size_t shortlist(std::vector<Suspect>& suspects, double effort, double allowance) {
  std::ranges::stable_sort(suspects, std::greater(),
                           [](const Suspect& one) { return one.weight() * one.evidence; });
  std::vector<Suspect> distinct;
  for (const Suspect& suspect : suspects) add_once(suspect, distinct);
  suspects = std::move(distinct);
  const auto all = static_cast<double>(suspects.size());
  const auto affordable = static_cast<std::size_t>(std::min(allowance / effort, all));
  const std::size_t kept = std::min(suspects.size(), std::max(fewest_trials, affordable));
  const std::size_t dropped = suspects.size() - kept;
  suspects.resize(kept);
  return dropped;
}

/// The remedies to try at full size. Where not all can be, they come in turn from a small job and
/// from the critical path, which alone shows what only a large job meets, such as thin uplinks.
std::vector<Suspect> remedies_to_try(const ExperimentRunner& runner, const ProfiledRun& profiled,
                                     const std::vector<Suspect>& all) {
  constexpr double scouts_share = 0.3;
  const double allowance = runner.allowance();
  std::vector<Suspect> likely = all;
  if (shortlist(likely, profiled.effort(), allowance) == 0) return likely;
  const auto scouted = scout_remedies(runner, profiled, all, allowance * scouts_share);
  if (!scouted) return likely;

  likely = all;
  std::erase_if(likely, [](const Suspect& one) {
    return one.mechanism.kind == Mechanism::Kind::algorithm_in_use;
  });
  shortlist(likely, profiled.effort(), allowance);
  const std::size_t trials =
      std::max(fewest_trials + 1,
               static_cast<std::size_t>(allowance * (1 - scouts_share) / profiled.effort()));
  std::vector<Suspect> chosen;
  for (std::size_t turn = 0; turn < all.size(); ++turn) {
    for (const std::vector<Suspect>* list : {&*scouted, &std::as_const(likely)}) {
      if (turn < list->size() && chosen.size() < trials) add_once((*list)[turn], chosen);
    }
  }
  return chosen;
}

/// Repeats `profiled` under each suspect. `effect_of` judges its new cost. The best come first.
std::vector<Screened> screen(const ExperimentRunner& runner, const ProfiledRun& profiled,
                             const std::vector<Suspect>& suspects,
                             const std::function<double(double)>& effect_of) {
  std::vector<Subject> subjects;
  subjects.reserve(suspects.size());
  for (const Suspect& suspect : suspects)
    subjects.push_back(profiled.subject.with(suspect.settings));
  const auto repeats = runner.repeat(subjects);
  std::vector<Screened> screened;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const std::optional<Repeat>& repeat = repeats[i];
    if (!repeat) continue;
    const Figure& figure = repeat->figure;
    screened.push_back({suspects[i], figure, figure.hung ? 0 : effect_of(figure.cost())});
  }
  std::ranges::stable_sort(screened, std::greater(), &Screened::merit);
  return screened;
}

void keep_best_of_each_key(std::vector<Screened>& screened) {
  std::vector<Screened> best;
  for (Screened& one : screened) {
    const auto same = [&](const Screened& other) { return other.suspect.key == one.suspect.key; };
    if (std::ranges::none_of(best, same)) best.push_back(std::move(one));
  }
  screened = std::move(best);
}

}  // namespace

double share_removed(const Question& question, const ProfiledRuns& runs, double slow,
                     double reference) {
  if (question.kind == Question::Kind::hang) return 1;
  const double slow_before = runs[question.slow].cost();
  const double reference_before = runs[question.reference].cost();
  if (question.kind == Question::Kind::difference)
    return 1 - (slow - reference) / (slow_before - reference_before);
  return std::log(slow_before / slow * reference / reference_before) / std::log(question.excess);
}

double expected_share(const Question& question, const ProfiledRun& slow,
                      const ProfiledRun& reference) {
  return question.kind == Question::Kind::difference ? reference.cost() / slow.cost()
                                                     : 1 / question.excess;
}

PartShares shares_in_question(const Question& question, const ProfiledRuns& runs) {
  const ProfiledRun& slow = runs[question.slow];
  const ProfiledRun& reference = runs[question.reference];
  const double expected = expected_share(question, slow, reference);
  PartShares shares;
  for (const PathPart part : slow.breakdown.path().ranked()) {
    shares[part] = std::max(
        0.0, slow.breakdown.path().share(part) - expected * reference.breakdown.path().share(part));
  }
  const double sum = std::accumulate(shares.shares.begin(), shares.shares.end(), 0.0);
  for (double& share : shares.shares) share = sum > 0 ? share / sum : 0;
  return shares;
}

Causes try_suspects(const ExperimentRunner& runner, const Question& question,
                    const ProfiledRuns& runs, double allowance) {
  constexpr double hardware_factor = 8;
  const ProfiledRun& slow = runs[question.slow];
  const ProfiledRun& reference = runs[question.reference];
  const PartShares shares = shares_in_question(question, runs);
  std::vector<Suspect> suspects = switches_between(slow, reference, question.key, shares);
  for (Suspect& remedy : remedies_for(slow, shares, hardware_factor))
    suspects.push_back(std::move(remedy));

  Causes causes;
  causes.untried = shortlist(suspects, slow.effort(), allowance * 0.75);
  std::vector<Screened> screened = screen(runner, slow, suspects, [&](double cost) {
    return share_removed(question, runs, cost, reference.cost());
  });
  keep_best_of_each_key(screened);
  for (const Screened& one : screened) {
    if (one.effect < least_effect) causes.ruled_out.push_back(one.suspect.key);
  }
  std::erase_if(screened, [](const Screened& one) { return one.effect < least_effect; });
  const auto affordable =
      std::clamp(allowance * 0.25 / reference.effort(), 3.0, 2.0 * most_confirmed);
  screened.resize(std::min(screened.size(), static_cast<std::size_t>(affordable)));

  std::vector<Subject> subjects;
  subjects.reserve(screened.size());
  for (const Screened& one : screened)
    subjects.push_back(reference.subject.with(one.suspect.settings));
  const auto repeats = runner.repeat(subjects);
  std::vector<std::pair<double, Experiment>> confirmed;
  for (std::size_t i = 0; i < screened.size(); ++i) {
    Screened& one = screened[i];
    const std::optional<Repeat>& repeat = repeats[i];
    if (!repeat || repeat->figure.hung) continue;
    // Slowing the other run down would close the gap too, but is no cure.
    one.effect = std::min(one.effect,
                          share_removed(question, runs, one.figure.cost(), repeat->figure.cost()));
    if (one.effect < least_effect) continue;
    Experiment experiment = one.suspect.experiment(slow);
    experiment.first = question.slow < question.reference ? one.figure : repeat->figure;
    experiment.second = question.slow < question.reference ? repeat->figure : one.figure;
    experiment.removed = std::min(one.effect, 1.0);
    confirmed.emplace_back(one.merit(), std::move(experiment));
  }
  std::ranges::stable_sort(confirmed, std::greater(), &std::pair<double, Experiment>::first);
  confirmed.resize(std::min(confirmed.size(), most_confirmed));
  for (auto& [merit, experiment] : confirmed) {
    if (!causes.best && experiment.removed >= least_cause) {
      causes.best = std::move(experiment);
    } else {
      causes.others.push_back(std::move(experiment));
    }
  }
  return causes;
}

std::vector<Experiment> find_remedies(const ExperimentRunner& runner, const ProfiledRun& profiled) {
  if (profiled.cost() == 0) return {};
  PartShares shares;
  for (const PathPart part : profiled.breakdown.path().ranked())
    shares[part] = profiled.breakdown.path().share(part);
  const std::vector<Suspect> suspects =
      remedies_to_try(runner, profiled, remedies_for(profiled, shares, 2));
  std::vector<Screened> screened =
      screen(runner, profiled, suspects, [&](double cost) { return 1 - cost / profiled.cost(); });
  keep_best_of_each_key(screened);
  std::vector<Experiment> remedies;
  for (const Screened& one : screened) {
    if (one.effect < least_remedy || remedies.size() == most_confirmed) continue;
    Experiment& remedy = remedies.emplace_back(one.suspect.experiment(profiled));
    remedy.first = profiled.figure;
    remedy.second = one.figure;
    remedy.removed = one.effect;
  }
  return remedies;
}

}  // namespace weft
