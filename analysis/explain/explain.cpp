#include "analysis/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/explain/eager_advice.hpp"
#include "analysis/explain/questions.hpp"
#include "analysis/explain/wording.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The strongest of a sweep's anomalies are looked into.
constexpr std::size_t most_questions = 16;

/// An anomaly, and the slice of the sweep that shows it.
struct Sighting {
  Question question;
  std::size_t slice = 0;
};

std::vector<Specimen> examine_points(const Laboratory& laboratory, const Scenario& scenario,
                                     const std::vector<Point>& points) {
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  std::vector<Subject> subjects;
  subjects.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    subjects.push_back({platforms[i], scenario, points[i]});
  return laboratory.examine(subjects);
}

/// A finding, and where in a sweep it was made.
struct Reported {
  Finding finding;
  Sighting sighting;
  std::vector<Sighting> alike;
};

/// With long runs, a cause that was found for time lost in the same way is tried before any other.
Finding find_cause(const Laboratory& laboratory, const Question& question,
                   const std::vector<Specimen>& specimens, double allowance,
                   const std::vector<Reported>& earlier) {
  for (const Reported& one : earlier) {
    if (!one.finding.cause || is_short(specimens[question.slow], allowance) ||
        part_in_question(question, specimens) !=
            part_in_question(one.sighting.question, specimens)) {
      continue;
    }
    Experiment cause = *one.finding.cause;
    if (!retest(laboratory, question, specimens, cause) || cause.removed < 0.9) break;
    const auto [first, second] = std::minmax(question.slow, question.reference);
    return {question.kind, question.key, first, second, "", std::move(cause)};
  }
  return investigate(laboratory, question, specimens, allowance);
}

std::string cause_key_of(const Finding& finding) {
  return finding.cause ? finding.cause->key : "";
}

Finding answer(const Laboratory& laboratory, const Question& question,
               const std::vector<Specimen>& specimens, double allowance,
               const std::vector<Reported>& earlier = {}) {
  Finding finding = find_cause(laboratory, question, specimens, allowance, earlier);
  finding.observation = observation_of(question, specimens, specimens[question.slow].run.figure,
                                       specimens[question.reference].run.figure);
  const bool cause_is_new = std::ranges::none_of(earlier, [&](const Reported& one) {
    return one.finding.cause && finding.cause &&
           one.finding.cause->mechanism == finding.cause->mechanism;
  });
  finding.account = account_of(finding, question, specimens, cause_is_new);
  return finding;
}

void explain_pair(const Laboratory& laboratory, const std::string& key,
                  const std::vector<Specimen>& pair, Explanation& explanation) {
  if (const auto question = question_between(laboratory, key, pair)) {
    explanation.findings.push_back(answer(laboratory, *question, pair, laboratory.allowance()));
    explanation.summary.push_back(verdict_of(explanation.findings.back(), *question, pair));
  } else {
    const bool comparable = pair[0].run.figure.unit == pair[1].run.figure.unit &&
                            (pair[0].cost() == 0) == (pair[1].cost() == 0);
    explanation.summary.push_back(
        fmt::format("{} gives {} and {} gives {}: {}.", pair[0].run.label,
                    pair[0].run.figure.text(), pair[1].run.label, pair[1].run.figure.text(),
                    comparable ? "there is no difference to explain" : "these cannot be compared"));
  }
}

/// The strongest first. A run that stands out along several keys is asked about once, and by size
/// if it can be, since most is known about how time should follow that.
std::vector<Sighting> sightings_in(const std::vector<Slice>& slices,
                                   const std::vector<Specimen>& specimens) {
  std::vector<Sighting> all;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (Question& question : questions_in(slices[i], specimens))
      all.push_back({std::move(question), i});
  }
  const bool is_smooth = all.empty();
  for (std::size_t i = 0; is_smooth && i < slices.size(); ++i) {
    if (const auto gap = widest_gap(slices[i], specimens)) all.push_back({*gap, i});
  }
  std::ranges::stable_sort(all, std::greater(), [](const Sighting& one) {
    return std::pair(one.question.by_size, one.question.excess);
  });
  std::vector<bool> asked(specimens.size());
  std::vector<Sighting> sightings;
  for (Sighting& one : all) {
    if (asked[one.question.slow]) continue;
    asked[one.question.slow] = true;
    sightings.push_back(std::move(one));
  }
  std::ranges::stable_sort(sightings, std::greater(),
                           [](const Sighting& one) { return one.question.excess; });
  return sightings;
}

/// Whether two questions are about the same two values of one key.
bool same_place(const Question& a, const Question& b, const std::vector<Specimen>& specimens) {
  const auto x = [&](std::size_t run) {
    return specimens[run].run.subject.point.find(a.key).dump_line();
  };
  return a.key == b.key && a.kind == b.kind && x(a.slow) == x(b.slow) &&
         x(a.reference) == x(b.reference);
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
std::string extent_text(const Reported& reported, const std::vector<Sighting>& all,
                        const std::vector<Slice>& slices, const std::vector<Specimen>& specimens) {
  const Question& question = reported.sighting.question;
  std::vector<bool> shows(slices.size());
  for (const Sighting& other : all) {
    if (same_place(other.question, question, specimens)) shows[other.slice] = true;
  }
  std::vector<std::string> with;
  with.reserve(reported.alike.size());
  for (const auto& [other, slice] : reported.alike) {
    with.push_back(
        other.kind == Finding::Kind::hang
            ? slices[slice].others
            : fmt::format("{} (by {})", slices[slice].others, percent_text(other.excess - 1)));
  }
  // An anomaly can also be absent because both runs suffer alike.
  const PathPart part = part_in_question(question, specimens);
  const auto suffers = [&](std::size_t run) {
    return specimens[run].breakdown().path().share(part) > 0.5;
  };
  bool all_suffer = !suffers(question.reference);
  std::vector<std::string> without;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].key != question.key || shows[i]) continue;
    without.push_back(slices[i].others);
    all_suffer = all_suffer && std::ranges::all_of(slices[i].runs, suffers);
  }
  std::string text;
  if (!with.empty()) text += fmt::format(" It also shows with {}.", some_slices(with, "and"));
  if (!without.empty() && question.kind != Finding::Kind::difference) {
    text += fmt::format(" It does not show with {}{}.", some_slices(without, "or"),
                        all_suffer ? ", where every run loses time in the same way" : "");
  }
  return text;
}

void explain_sweep(const Laboratory& laboratory, const std::vector<Specimen>& specimens,
                   Explanation& explanation) {
  const std::vector<Slice> slices = slices_of(specimens);
  const std::vector<Sighting> sightings = sightings_in(slices, specimens);
  const std::size_t count = std::min(sightings.size(), most_questions);

  std::vector<Reported> reported;
  for (std::size_t i = 0; i < count; ++i) {
    // The first has the whole allowance, the second a quarter as much, and so on.
    const double allowance = laboratory.allowance() / static_cast<double>((i + 1) * (i + 1));
    const Question& question = sightings[i].question;
    Finding finding = answer(laboratory, question, specimens, allowance, reported);
    const auto same = std::ranges::find_if(reported, [&](const Reported& one) {
      return same_place(one.sighting.question, question, specimens) &&
             cause_key_of(one.finding) == cause_key_of(finding);
    });
    if (same != reported.end()) {
      same->alike.push_back(sightings[i]);
    } else {
      reported.push_back({std::move(finding), sightings[i]});
    }
  }
  for (const Reported& one : reported) {
    Finding& finding = explanation.findings.emplace_back(one.finding);
    const std::string extent = extent_text(one, sightings, slices, specimens);
    explanation.summary.push_back(verdict_of(finding, one.sighting.question, specimens) + extent);
    finding.observation += extent;
  }
  if (sightings.size() > count) {
    explanation.summary.push_back(fmt::format(
        "{} weaker steps were not looked into; narrow the sweep with --set to see them.",
        sightings.size() - count));
  } else if (reported.empty() && specimens.front().run.figure.hung) {
    explanation.summary.emplace_back("Every run hangs; 'weft check' says why.");
  } else if (reported.empty()) {
    explanation.summary.emplace_back(
        "The sweep has no step, dip or inversion. To see why two of its runs differ, name them "
        "with --between.");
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

Explanation completed(Explanation explanation, std::vector<Specimen> specimens) {
  for (Specimen& specimen : specimens) explanation.runs.push_back(std::move(specimen.run));
  return explanation;
}

}  // namespace

Explanation explain(const Scenario& scenario, const std::vector<Point>& points,
                    const ExplainOptions& options) {
  const Laboratory laboratory(options);
  std::vector<Specimen> specimens = examine_points(laboratory, scenario, points);
  Explanation explanation{.scenario = scenario.name(),
                          .about = std::string(trim(scenario.about()))};
  if (specimens.size() == 1) {
    measure_gains(laboratory, specimens.front());
    explanation.remedies = find_remedies(laboratory, specimens.front());
    explanation.summary = summary_of_run(specimens.front().run, explanation.remedies);
  } else if (specimens.size() == 2) {
    explain_pair(laboratory, differing_key(points[0], points[1]), specimens, explanation);
  } else {
    explain_sweep(laboratory, specimens, explanation);
  }
  explanation.eager_limits = advise_eager_limits(laboratory, specimens);
  return completed(std::move(explanation), std::move(specimens));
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
  const Laboratory laboratory(options);
  std::vector<Specimen> specimens = examine_points(laboratory, scenario, points);
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    std::string text = values.at(i).dump_line();
    std::ranges::replace(text, ',', ';');  // commas part the items of a label
    specimens[i].run.label = fmt::format("{}={}", key, text);
  }
  Explanation explanation{.scenario = scenario.name(),
                          .about = std::string(trim(scenario.about()))};
  explain_pair(laboratory, key, specimens, explanation);
  for (Specimen& specimen : specimens) {
    if (specimen.effort() * 16 < laboratory.allowance()) measure_gains(laboratory, specimen);
  }
  return completed(std::move(explanation), std::move(specimens));
}

}  // namespace weft
