#include "analysis/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/draws.hpp"
#include "analysis/explain/eager_advice.hpp"
#include "analysis/explain/sightings.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The strongest of a sweep's anomalies are looked into.
constexpr std::size_t most_questions = 16;

/// With the runs, and nothing yet found in them but changes in their plain metrics.
Explanation examined(const ExperimentRunner& runner, const Scenario& scenario,
                     const std::vector<Point>& points) {
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  std::vector<Subject> subjects;
  subjects.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    subjects.push_back({platforms[i], scenario, points[i]});
  Explanation explanation{scenario.name(), std::string(trim(scenario.about())),
                          runner.examine(subjects)};
  explanation.other_metrics = changes_in_other_metrics(explanation.runs);
  return explanation;
}

/// With long runs, a cause that was found for time lost in the same way is tried before any other.
Causes find_causes(const ExperimentRunner& runner, const Question& question,
                   const ProfiledRuns& runs, double allowance,
                   const std::vector<Finding>& earlier) {
  for (const Finding& one : earlier) {
    if (!one.causes.best || one.slow.subject.metric > 0 ||
        is_short(runs[question.slow], allowance) ||
        shares_in_question(question, runs).largest() !=
            shares_in_question(one.question, runs).largest()) {
      continue;
    }
    Experiment cause = *one.causes.best;
    if (!retest(runner, question, runs, cause) || cause.removed < 0.9) break;
    return {std::move(cause)};
  }
  return investigate(runner, question, runs, allowance);
}

std::string cause_key_of(const Finding& finding) {
  return finding.causes.best ? finding.causes.best->key : "";
}

std::vector<std::string> draws_of(const ProfiledRun& profiled) {
  const Subject& subject = profiled.subject;
  return random_draws(subject.platform, subject.scenario, subject.point, profiled.result().report);
}

/// Nothing if the gap is there with every other seed, or if nothing is left to the seed.
std::optional<Luck> luck_in(const ExperimentRunner& runner, const Question& question,
                            const ProfiledRuns& runs) {
  const ProfiledRun& slow = runs[question.slow];
  const ProfiledRun& reference = runs[question.reference];
  const auto draws = draws_of(slow).empty() ? draws_of(reference) : draws_of(slow);
  if (draws.empty() || question.kind == Question::Kind::hang) return std::nullopt;
  const std::vector<Figure> slower = runner.with_other_seeds(slow);
  const std::vector<Figure> others = runner.with_other_seeds(reference);
  if (slower.empty() || others.empty()) return Luck{draws};
  const double gap = slow.cost() / reference.cost();
  const double excess = question.kind == Question::Kind::difference ? gap : question.excess;
  std::size_t shows = 0;
  for (std::size_t k = 0; k < slower.size(); ++k) {
    if (slower[k].cost() / others[k].cost() >= gap / std::sqrt(excess)) ++shows;
  }
  if (shows == slower.size()) return std::nullopt;
  return Luck{draws, slower.size(), shows};
}

/// How far a lone run's figure moves with the seed; nothing if hardly at all.
std::optional<Luck> luck_in(const ExperimentRunner& runner, const ProfiledRun& profiled) {
  constexpr double least_spread = 1.05;
  const std::vector<std::string> draws = draws_of(profiled);
  if (draws.empty() || profiled.figure.hung) return std::nullopt;
  std::vector<Figure> figures = runner.with_other_seeds(profiled);
  if (figures.empty()) return Luck{draws};
  figures.push_back(profiled.figure);
  const auto [best, worst] = std::ranges::minmax(figures, {}, &Figure::cost);
  if (worst.cost() <= least_spread * best.cost()) return std::nullopt;
  return Luck{.draws = draws, .seeds = figures.size(), .range = {best, worst}};
}

Finding answer(const ExperimentRunner& runner, const Question& question, const ProfiledRuns& runs,
               double allowance, const std::vector<Finding>& earlier = {}) {
  Finding finding{question, runs[question.slow], runs[question.reference],
                  shares_in_question(question, runs),
                  find_causes(runner, question, runs, allowance, earlier)};
  finding.spreads = finding.slow.share_held() > 2 * finding.reference.share_held();
  if (auto& cause = finding.causes.best;
      finding.spreads && cause &&
      (cause->key.starts_with("network.topology") || cause->key == "network.routing")) {
    cause->mechanism = {Mechanism::Kind::path_shared_with_congestion};
  }
  finding.luck = luck_in(runner, question, runs);
  return finding;
}

void explain_pair(const ExperimentRunner& runner, const std::string& key,
                  Explanation& explanation) {
  const ProfiledRuns& runs = explanation.runs;
  const Views views = views_by_metric(runs);
  for (std::size_t view = 0; view < views.size(); ++view) {
    const auto question = question_between(runner, key, views[view]);
    if (question && is_news(*question, view, views))
      explanation.findings.push_back(answer(runner, *question, views[view], runner.allowance()));
  }
}

SweepExtent extent_of(const Finding& finding, const Sighting& sighting,
                      const std::vector<Slice>& slices, const ProfiledRuns& runs) {
  const Question& question = finding.question;
  SweepExtent extent;
  for (const Sighting& other : sighting.alike)
    extent.present.emplace_back(slices[other.slice].others, other.question.excess);
  if (question.kind == Question::Kind::difference || sighting.is_gap) return extent;
  const auto is_same = [&](const Question& other) { return same_place(other, question, runs); };
  const auto suffers = [&](std::size_t run) {
    return runs[run].breakdown.path().share(finding.shares.largest()) > 0.5;
  };
  extent.all_suffer = !suffers(question.reference);
  for (const Slice& slice : slices) {
    if (slice.key != question.key || std::ranges::any_of(questions_in(slice, runs), is_same))
      continue;
    extent.absent.push_back(slice.others);
    extent.all_suffer = extent.all_suffer && std::ranges::all_of(slice.runs, suffers);
  }
  return extent;
}

void explain_sweep(const ExperimentRunner& runner, Explanation& explanation) {
  const ProfiledRuns& runs = explanation.runs;
  const std::vector<Slice> slices = slices_of(runs);
  const Views views = views_by_metric(runs);
  std::vector<Finding>& findings = explanation.findings;
  std::vector<Sighting> reported;  // for each finding
  std::size_t asked = 0;
  for (const Sighting& sighting : sightings_in(slices, views)) {
    // The gaps are few, and no crowd of small steps may push them out.
    if (!sighting.is_gap && asked >= most_questions) {
      ++explanation.passed_over;
      continue;
    }
    // The first has the whole allowance, the second a quarter as much, and so on.
    ++asked;
    const double allowance = runner.allowance() / static_cast<double>(asked * asked);
    Finding finding = answer(runner, sighting.question, views[sighting.view], allowance, findings);
    const auto same = std::ranges::find_if(findings, [&](const Finding& one) {
      return one.slow.subject.metric == finding.slow.subject.metric &&
             same_place(one.question, finding.question, runs) &&
             cause_key_of(one) == cause_key_of(finding);
    });
    if (same != findings.end()) {
      reported[static_cast<std::size_t>(same - findings.begin())].alike.push_back(sighting);
    } else {
      findings.push_back(std::move(finding));
      reported.push_back(sighting);
    }
  }
  for (std::size_t i = 0; i < findings.size(); ++i)
    findings[i].extent = extent_of(findings[i], reported[i], slices, views[reported[i].view]);
}

/// The one swept key in which two points differ.
std::string differing_key(const Point& first, const Point& second) {
  for (std::size_t i = 0; i < first.swept.size(); ++i) {
    if (first.swept[i].value.dump_line() != second.swept[i].value.dump_line())
      return first.swept[i].key;
  }
  return "";
}

}  // namespace

Explanation explain(const Scenario& scenario, const std::vector<Point>& points,
                    const ExplainOptions& options) {
  const ExperimentRunner runner(options);
  Explanation explanation = examined(runner, scenario, points);
  ProfiledRuns& runs = explanation.runs;
  if (runs.size() == 1) {
    measure_gains(runner, runs.front());
    explanation.remedies = find_remedies(runner, runs.front());
    explanation.luck = luck_in(runner, runs.front());
  } else if (runs.size() == 2) {
    explain_pair(runner, differing_key(points[0], points[1]), explanation);
  } else {
    explain_sweep(runner, explanation);
  }
  explanation.eager_limits = advise_eager_limits(runner, runs);
  return explanation;
}

Explanation explain_between(const Scenario& scenario, const std::vector<Setting>& overrides,
                            const std::string& key, const std::array<Yaml, 2>& values,
                            const ExplainOptions& options) {
  std::vector<Point> points;
  for (const Yaml& value : values) {
    std::vector<Setting> settings = overrides;
    std::erase_if(settings, [&](const Setting& setting) { return setting.key == key; });
    settings.push_back({key, value});
    const std::vector<Point> open = scenario.points(settings);
    if (open.size() > 1) {
      const std::string other = differing_key(open[0], open[1]);
      value.refuse(other == key || other.empty()
                       ? fmt::format("give two single values, as in {}=A,B", key)
                       : fmt::format("{} also sweeps '{}'; fix that, as in --set {}={}",
                                     scenario.name(), other, other,
                                     open[0].find(other).dump_line()));
    }
    points.push_back(open.front());
  }
  const ExperimentRunner runner(options);
  Explanation explanation = examined(runner, scenario, points);
  ProfiledRuns& runs = explanation.runs;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::string text = values.at(i).dump_line();
    std::ranges::replace(text, ',', ';');  // commas part the items of a label
    runs[i].label = fmt::format("{}={}", key, text);
  }
  explain_pair(runner, key, explanation);
  for (ProfiledRun& profiled : runs) {
    if (profiled.effort() * 16 < runner.allowance()) measure_gains(runner, profiled);
  }
  return explanation;
}

}  // namespace weft
