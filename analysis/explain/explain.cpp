#include "analysis/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/draws.hpp"
#include "analysis/explain/eager_advice.hpp"
#include "analysis/explain/sightings.hpp"
#include "analysis/explain/wording.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The strongest of a sweep's anomalies are looked into.
constexpr std::size_t most_questions = 16;

std::vector<ProfiledRun> examine_points(const ExperimentRunner& runner, const Scenario& scenario,
                                        const std::vector<Point>& points) {
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  std::vector<Subject> subjects;
  subjects.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    subjects.push_back({platforms[i], scenario, points[i]});
  return runner.examine(subjects);
}

/// A finding, and where in a sweep it was made.
struct Reported {
  Finding finding;
  Sighting sighting;
};

/// With long runs, a cause that was found for time lost in the same way is tried before any other.
Finding find_cause(const ExperimentRunner& runner, const Question& question,
                   const std::vector<ProfiledRun>& profiled_runs, double allowance,
                   const std::vector<Reported>& earlier) {
  for (const Reported& one : earlier) {
    if (!one.finding.cause || one.sighting.view > 0 ||
        is_short(profiled_runs[question.slow], allowance) ||
        part_in_question(question, profiled_runs) !=
            part_in_question(one.sighting.question, profiled_runs)) {
      continue;
    }
    Experiment cause = *one.finding.cause;
    if (!retest(runner, question, profiled_runs, cause) || cause.removed < 0.9) break;
    const auto [first, second] = std::minmax(question.slow, question.reference);
    return {question.kind, question.key, first, second, "", std::move(cause)};
  }
  return investigate(runner, question, profiled_runs, allowance);
}

std::string cause_key_of(const Finding& finding) {
  return finding.cause ? finding.cause->key : "";
}

std::vector<std::string> draws_of(const ProfiledRun& profiled) {
  const Subject& subject = profiled.run.subject;
  return random_draws(subject.platform, subject.scenario, subject.point, profiled.result().report);
}

/// Whether the gap is there with other seeds too. "" if it is, or if nothing is left to the seed.
std::string luck_in(const ExperimentRunner& runner, const Question& question,
                    const std::vector<ProfiledRun>& profiled_runs) {
  const ProfiledRun& slow = profiled_runs[question.slow];
  const ProfiledRun& reference = profiled_runs[question.reference];
  const auto draws = draws_of(slow).empty() ? draws_of(reference) : draws_of(slow);
  if (draws.empty() || question.kind == Finding::Kind::hang) return "";
  const std::vector<Figure> slower = runner.with_other_seeds(slow);
  const std::vector<Figure> others = runner.with_other_seeds(reference);
  if (slower.empty() || others.empty()) {
    return fmt::format("These runs leave {} to the seed; see whether it shows with another --seed.",
                       list_text(draws));
  }
  const double gap = slow.cost() / reference.cost();
  const double excess = question.kind == Finding::Kind::difference ? gap : question.excess;
  std::size_t shows = 0;
  for (std::size_t k = 0; k < slower.size(); ++k) {
    if (slower[k].cost() / others[k].cost() >= gap / std::sqrt(excess)) ++shows;
  }
  if (shows == slower.size()) return "";
  return fmt::format("It turns on {}, and shows with {} of {} other seeds.", list_text(draws, "or"),
                     shows, slower.size());
}

/// How far a lone run's figure moves with the seed; "" if hardly at all.
std::string luck_in(const ExperimentRunner& runner, const ProfiledRun& profiled) {
  constexpr double least_spread = 1.05;
  const std::vector<std::string> draws = draws_of(profiled);
  if (draws.empty() || profiled.run.figure.hung) return "";
  std::vector<Figure> figures = runner.with_other_seeds(profiled);
  if (figures.empty()) return fmt::format("This is one seed's draw of {}.", list_text(draws));
  figures.push_back(profiled.run.figure);
  const auto [best, worst] = std::ranges::minmax(figures, {}, &Figure::cost);
  if (worst.cost() <= least_spread * best.cost()) return "";
  return fmt::format("This is one seed's draw of {}: {} seeds give from {} to {}.",
                     list_text(draws), figures.size(), best.text(), worst.text());
}

Finding answer(const ExperimentRunner& runner, const Question& question,
               const std::vector<ProfiledRun>& profiled_runs, double allowance,
               const std::vector<Reported>& earlier = {}) {
  Finding finding = find_cause(runner, question, profiled_runs, allowance, earlier);
  finding.observation =
      observation_of(question, profiled_runs, profiled_runs[question.slow].run.figure,
                     profiled_runs[question.reference].run.figure);
  finding.spreads = share_held(profiled_runs[question.slow].run) >
                    2 * share_held(profiled_runs[question.reference].run);
  const std::string cause = cause_key_of(finding);
  if (finding.spreads && finding.cause &&
      (cause.starts_with("network.topology") || cause == "network.routing")) {
    finding.cause->mechanism =
        "The victim shares a link with traffic that is bound for the congested one, and stops "
        "whenever that does. On a path of its own it is out of the way.";
  }
  finding.luck = luck_in(runner, question, profiled_runs);
  if (profiled_runs.front().run.subject.metric > 0)
    finding.figures = {profiled_runs[finding.first].run.figure,
                       profiled_runs[finding.second].run.figure};
  const bool cause_is_new = std::ranges::none_of(earlier, [&](const Reported& one) {
    return one.finding.cause && finding.cause &&
           one.finding.cause->mechanism == finding.cause->mechanism;
  });
  finding.account = account_of(finding, question, profiled_runs, cause_is_new);
  return finding;
}

/// Adds what no finding has said: changes in plain metrics, and the worst congestion that spreads.
void add_remarks(const std::vector<ProfiledRun>& profiled_runs, Explanation& explanation) {
  std::vector<std::string>& summary = explanation.summary;
  for (std::string& sentence : changes_in_other_metrics(profiled_runs))
    summary.push_back(std::move(sentence));
  const ExplainedRun& worst =
      std::ranges::max_element(profiled_runs, {}, [](const ProfiledRun& one) {
        return share_held(one.run);
      })->run;
  const bool told = std::ranges::any_of(explanation.findings, &Finding::spreads);
  if (worst.back_pressure.empty() || told) return;
  summary.push_back(back_pressure_text(worst, profiled_runs.size() > 1 ? worst.label : ""));
}

/// For a sweep in which there is nothing to ask about.
std::string smooth_text(const std::vector<ProfiledRun>& profiled_runs) {
  const auto hung = [](const ProfiledRun& one) { return one.run.figure.hung; };
  const auto killed = [](const ProfiledRun& one) { return one.run.figure.killed; };
  if (std::ranges::all_of(profiled_runs, killed)) return "Every run runs out of memory.";
  if (std::ranges::all_of(profiled_runs, hung)) return "No run ends; 'weft check' says why.";
  const auto [best, worst] = std::ranges::minmax_element(profiled_runs, {}, &ProfiledRun::cost);
  return fmt::format(
      "The sweep has no step, dip or inversion: it ranges from {} with {} to {} with {}. To see "
      "why two of its runs differ, name them with --between.",
      best->run.figure.text(), best->run.label, worst->run.figure.text(), worst->run.label);
}

void explain_pair(const ExperimentRunner& runner, const std::string& key,
                  const std::vector<ProfiledRun>& profiled_runs, Explanation& explanation) {
  const Views views = views_by_metric(profiled_runs);
  for (std::size_t view = 0; view < views.size(); ++view) {
    const std::vector<ProfiledRun>& pair = views[view];
    const auto question = question_between(runner, key, pair);
    if (!question || !is_news(*question, view, views)) continue;
    explanation.findings.push_back(answer(runner, *question, pair, runner.allowance()));
    explanation.summary.push_back(verdict_of(explanation.findings.back(), *question, pair));
  }
  if (!explanation.findings.empty()) return;
  const ExplainedRun& first = profiled_runs[0].run;
  const ExplainedRun& second = profiled_runs[1].run;
  if (first.figure.hung && second.figure.hung) {
    explanation.summary.push_back(smooth_text(profiled_runs));
    return;
  }
  const bool comparable = first.figure.unit == second.figure.unit &&
                          (first.figure.cost() == 0) == (second.figure.cost() == 0);
  explanation.summary.push_back(
      fmt::format("{} gives {} and {} gives {}: {}.", first.label, first.figure.text(),
                  second.label, second.figure.text(),
                  comparable ? "there is no difference to explain" : "these cannot be compared"));
}

std::string some_slices(std::vector<std::string> names, const char* last_word) {
  constexpr std::size_t most_named = 5;
  if (const std::size_t count = names.size(); count > most_named) {
    names.resize(most_named - 1);
    names.push_back(fmt::format("{} others", count - names.size()));
  }
  return list_text(names, last_word);
}

/// In which other slices of the sweep the same is seen, and in which not.
std::string extent_text(const Reported& reported, const std::vector<Slice>& slices,
                        const std::vector<ProfiledRun>& profiled_runs) {
  const Question& question = reported.sighting.question;
  const auto shows_in = [&](const Slice& slice) {
    return std::ranges::any_of(questions_in(slice, profiled_runs), [&](const Question& other) {
      return same_place(other, question, profiled_runs);
    });
  };
  std::vector<std::string> with;
  for (const Sighting& other : reported.sighting.alike) {
    const double excess = other.question.excess;
    const std::string& name = slices[other.slice].others;
    with.push_back(other.question.kind == Finding::Kind::hang ? name
                   : excess < 2 ? fmt::format("{} (by {})", name, percent_text(excess - 1))
                                : fmt::format("{} ({:.1f} times)", name, excess));
  }
  // An anomaly can also be absent because both runs suffer alike.
  const PathPart part = part_in_question(question, profiled_runs);
  const auto suffers = [&](std::size_t run) {
    return profiled_runs[run].breakdown().path().share(part) > 0.5;
  };
  bool all_suffer = !suffers(question.reference);
  std::vector<std::string> without;
  for (const Slice& slice : slices) {
    if (slice.key != question.key || shows_in(slice)) continue;
    without.push_back(slice.others);
    all_suffer = all_suffer && std::ranges::all_of(slice.runs, suffers);
  }
  std::string text;
  if (!with.empty()) text += fmt::format(" It also shows with {}.", some_slices(with, "and"));
  if (!without.empty() && question.kind != Finding::Kind::difference && !reported.sighting.is_gap) {
    text += fmt::format(" It does not show with {}{}.", some_slices(without, "or"),
                        all_suffer ? ", where every run loses time in the same way" : "");
  }
  return text;
}

void explain_sweep(const ExperimentRunner& runner, const std::vector<ProfiledRun>& profiled_runs,
                   Explanation& explanation) {
  const std::vector<Slice> slices = slices_of(profiled_runs);
  const Views views = views_by_metric(profiled_runs);
  const std::vector<Sighting> all = sightings_in(slices, views);
  // The gaps are few, and no crowd of small steps may push them out.
  std::vector<Sighting> sightings;
  for (const Sighting& one : all) {
    if (one.is_gap || sightings.size() < most_questions) sightings.push_back(one);
  }

  std::vector<Reported> reported;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    // The first has the whole allowance, the second a quarter as much, and so on.
    const double allowance = runner.allowance() / static_cast<double>((i + 1) * (i + 1));
    const Sighting& sighting = sightings[i];
    Finding finding = answer(runner, sighting.question, views[sighting.view], allowance, reported);
    const auto same = std::ranges::find_if(reported, [&](const Reported& one) {
      return one.sighting.view == sighting.view &&
             same_place(one.sighting.question, sighting.question, profiled_runs) &&
             cause_key_of(one.finding) == cause_key_of(finding);
    });
    if (same != reported.end()) {
      same->sighting.alike.push_back(sighting);
    } else {
      reported.push_back({std::move(finding), sighting});
    }
  }
  for (const Reported& one : reported) {
    Finding& finding = explanation.findings.emplace_back(one.finding);
    const std::vector<ProfiledRun>& view = views[one.sighting.view];
    const std::string extent = extent_text(one, slices, view);
    explanation.summary.push_back(verdict_of(finding, one.sighting.question, view) + extent);
    finding.observation += extent;
  }
  if (all.size() > sightings.size()) {
    explanation.summary.push_back(fmt::format(
        "{} weaker steps were not looked into; narrow the sweep with --set to see them.",
        all.size() - sightings.size()));
  } else if (reported.empty()) {
    explanation.summary.push_back(smooth_text(profiled_runs));
  }
}

/// The one swept key in which two points differ.
std::string differing_key(const Point& first, const Point& second) {
  for (std::size_t i = 0; i < first.swept.size(); ++i) {
    if (first.swept[i].value.dump_line() != second.swept[i].value.dump_line())
      return first.swept[i].key;
  }
  return "";
}

Explanation completed(Explanation explanation, std::vector<ProfiledRun> profiled_runs) {
  add_remarks(profiled_runs, explanation);
  for (ProfiledRun& profiled : profiled_runs) explanation.runs.push_back(std::move(profiled.run));
  return explanation;
}

}  // namespace

Explanation explain(const Scenario& scenario, const std::vector<Point>& points,
                    const ExplainOptions& options) {
  const ExperimentRunner runner(options);
  std::vector<ProfiledRun> profiled_runs = examine_points(runner, scenario, points);
  Explanation explanation{.scenario = scenario.name(),
                          .about = std::string(trim(scenario.about()))};
  if (profiled_runs.size() == 1) {
    measure_gains(runner, profiled_runs.front());
    explanation.remedies = find_remedies(runner, profiled_runs.front());
    explanation.summary = summary_of_run(profiled_runs.front().run, explanation.remedies);
    if (std::string luck = luck_in(runner, profiled_runs.front()); !luck.empty())
      explanation.summary.push_back(std::move(luck));
  } else if (profiled_runs.size() == 2) {
    explain_pair(runner, differing_key(points[0], points[1]), profiled_runs, explanation);
  } else {
    explain_sweep(runner, profiled_runs, explanation);
  }
  explanation.eager_limits = advise_eager_limits(runner, profiled_runs);
  return completed(std::move(explanation), std::move(profiled_runs));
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
  std::vector<ProfiledRun> profiled_runs = examine_points(runner, scenario, points);
  for (std::size_t i = 0; i < profiled_runs.size(); ++i) {
    std::string text = values.at(i).dump_line();
    std::ranges::replace(text, ',', ';');  // commas part the items of a label
    profiled_runs[i].run.label = fmt::format("{}={}", key, text);
  }
  Explanation explanation{.scenario = scenario.name(),
                          .about = std::string(trim(scenario.about()))};
  explain_pair(runner, key, profiled_runs, explanation);
  for (ProfiledRun& profiled : profiled_runs) {
    if (profiled.effort() * 16 < runner.allowance()) measure_gains(runner, profiled);
  }
  return completed(std::move(explanation), std::move(profiled_runs));
}

}  // namespace weft
