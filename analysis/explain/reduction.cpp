// Cuts a long pair of runs down to a short one that shows the same.

#include <algorithm>
#include <cmath>

#include "analysis/explain/inquiry.hpp"
#include "analysis/explain/platform_values.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

/// The share of the difference that a smaller job must still show.
constexpr double least_kept = 0.5;
/// A whole number from this up is taken for a count of repeats.
constexpr std::int64_t least_count = 64;

/// A question about two runs that may have been made smaller: the slow one, then the other.
struct Miniature {
  Question question;
  ProfiledRuns pair;
  std::vector<Setting> changes;
};

/// For each key that may make the job smaller, the values to try, the boldest first.
std::vector<std::vector<Setting>> ways_to_shrink(const Question& question,
                                                 const ProfiledRun& slow) {
  std::vector<std::vector<Setting>> ways;
  const Result& result = slow.result();
  const Definition& definition = slow.subject.scenario.definition();
  const auto add = [&](const std::string& key, std::int64_t bold, std::int64_t mild) {
    ways.push_back({setting_of(key, std::to_string(bold))});
    if (mild > bold) ways.back().push_back(setting_of(key, std::to_string(mild)));
  };
  const bool shape_is_free = question.key != "nodes" && question.key != "ranks" &&
                             !definition.trace && !slow.subject.point.find("ranks");
  if (const int nodes = result.shape.nodes; nodes >= 4 && shape_is_free)
    add("nodes", std::max(2, nodes / 8), nodes / 2);
  for (const auto& [name, count] : counts_in(slow.subject, result)) {
    if (name != question.key) add(name, count / 8, count / 3);
  }
  return ways;
}

/// Makes the change if the runs get shorter and keep enough of their `original` gap, in log cost.
bool shrink(const ExperimentRunner& runner, const Setting& change, double original,
            Miniature& miniature) {
  ProfiledRuns& pair = miniature.pair;
  const auto repeats = runner.repeat_both(pair[0], pair[1], {change});
  if (!repeats) return false;
  const auto& [slow, reference] = *repeats;
  const double gain =
      slow.figure.cost() / reference.figure.cost() / (pair[0].cost() / pair[1].cost());
  const double kept = std::log(miniature.question.excess * gain) / original;
  const bool shorter = 4 * slow.result.report.events < 3 * pair[0].result().report.events;
  if (!(kept >= least_kept) || !shorter) return false;

  miniature.question.excess *= gain;
  miniature.changes.push_back(change);
  for (const std::size_t side : {0U, 1U}) {
    pair[side].subject = pair[side].subject.with({change});
    pair[side].figure = repeats->at(side).figure;
    pair[side].breakdown.result = repeats->at(side).result;
  }
  return true;
}

}  // namespace

std::vector<std::pair<std::string, std::int64_t>> counts_in(const Subject& subject,
                                                            const Result& result) {
  std::vector<std::pair<std::string, std::int64_t>> counts;
  for (const ParameterValue& value : result.params) {
    const auto* count = std::get_if<std::int64_t>(&value.value);
    if (count != nullptr && *count >= least_count && value.name != "size" &&
        subject.scenario.definition().is_parameter(value.name)) {
      counts.emplace_back(value.name, *count);
    }
  }
  return counts;
}

bool retest(const ExperimentRunner& runner, const Question& question, const ProfiledRuns& runs,
            Experiment& experiment) {
  const ProfiledRun& before = runs[question.reference];
  const auto repeats = runner.repeat_both(runs[question.slow], before, experiment.settings);
  if (!repeats) return false;
  const auto& [slow, reference] = *repeats;
  const double reference_cost = std::min(reference.figure.cost(), before.cost());
  experiment.removed =
      std::min(1.0, share_removed(question, runs, slow.figure.cost(), reference_cost));
  experiment.first = (question.slow < question.reference ? slow : reference).figure;
  experiment.second = (question.slow < question.reference ? reference : slow).figure;
  return experiment.removed >= least_cause;
}

bool is_short(const ProfiledRun& profiled, double allowance) {
  constexpr double trials_wanted = 16;
  return profiled.effort() * trials_wanted <= allowance;
}

Causes investigate(const ExperimentRunner& runner, const Question& question,
                   const ProfiledRuns& runs, double allowance) {
  const ProfiledRun& slow = runs[question.slow];
  const ProfiledRun& reference = runs[question.reference];
  if (is_short(slow, allowance) || question.kind == Question::Kind::hang)
    return try_suspects(runner, question, runs, allowance);

  Miniature miniature{question, {slow, reference}};
  miniature.question.slow = 0;
  miniature.question.reference = 1;
  if (question.kind == Question::Kind::difference)
    miniature.question.excess = slow.cost() / reference.cost();
  const double original = std::log(miniature.question.excess);
  for (const std::vector<Setting>& way : ways_to_shrink(question, slow)) {
    for (const Setting& change : way) {
      if (is_short(miniature.pair[0], allowance) || shrink(runner, change, original, miniature))
        break;
    }
  }
  if (miniature.changes.empty()) return try_suspects(runner, question, runs, allowance);

  Causes causes = try_suspects(runner, miniature.question, miniature.pair, allowance);
  causes.reduced_to = miniature.changes;
  if (causes.best && !retest(runner, question, runs, *causes.best))
    return try_suspects(runner, question, runs, allowance);
  for (Experiment& other : causes.others) {
    if (question.reference < question.slow) std::swap(other.first, other.second);
  }
  return causes;
}

}  // namespace weft
