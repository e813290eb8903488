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

Finding answer(const Laboratory& laboratory, const Question& question,
               const std::vector<Specimen>& specimens, double allowance) {
  Finding finding = investigate(laboratory, question, specimens, allowance);
  finding.observation = observation_of(question, specimens, specimens[question.slow].run.figure,
                                       specimens[question.reference].run.figure);
  finding.account = account_of(finding, question, specimens);
  return finding;
}

void explain_pair(const Laboratory& laboratory, const std::string& key,
                  const std::vector<Specimen>& pair, Explanation& explanation) {
  if (const auto question = question_between(laboratory, key, pair)) {
    explanation.findings.push_back(answer(laboratory, *question, pair, laboratory.allowance()));
    explanation.summary.push_back(verdict_of(explanation.findings.back()));
  } else {
    explanation.summary.push_back(fmt::format(
        "{} gives {} and {} gives {}: there is no difference to explain.", pair[0].run.label,
        pair[0].run.figure.text(), pair[1].run.label, pair[1].run.figure.text()));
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
  const auto x = [&](std::size_t run) { return number_in(specimens[run].result(), a.key); };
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
std::string extent_text(const Sighting& sighting, const std::vector<std::size_t>& alike,
                        const std::vector<Sighting>& all, const std::vector<Slice>& slices,
                        const std::vector<Specimen>& specimens) {
  std::vector<bool> shows(slices.size());
  for (const Sighting& other : all) {
    if (same_place(other.question, sighting.question, specimens)) shows[other.slice] = true;
  }
  std::vector<std::string> with;
  with.reserve(alike.size());
  for (const std::size_t slice : alike) with.push_back(slices[slice].others);
  std::vector<std::string> without;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].key == sighting.question.key && !shows[i]) without.push_back(slices[i].others);
  }
  std::string text;
  if (!with.empty()) text += fmt::format(" The same holds with {}.", some_slices(with, "and"));
  if (!without.empty())
    text += fmt::format(" It does not happen with {}.", some_slices(without, "or"));
  return text;
}

void explain_sweep(const Laboratory& laboratory, const std::vector<Specimen>& specimens,
                   Explanation& explanation) {
  const std::vector<Slice> slices = slices_of(specimens);
  const std::vector<Sighting> sightings = sightings_in(slices, specimens);
  const std::size_t count = std::min(sightings.size(), most_questions);

  std::vector<const Sighting*> reported;
  std::vector<std::vector<std::size_t>> alike;  // for each finding, the other slices that have it
  std::vector<Finding>& findings = explanation.findings;
  for (std::size_t i = 0; i < count; ++i) {
    // The first has half of the allowance, the second a sixth, and so on.
    const double share = count == 1 ? 1 : 1 / static_cast<double>((i + 1) * (i + 2));
    const Question& question = sightings[i].question;
    Finding finding = answer(laboratory, question, specimens, laboratory.allowance() * share);
    const auto cause_of = [](const Finding& one) { return one.cause ? one.cause->key : ""; };
    std::size_t same = 0;
    while (same < findings.size() && !(same_place(reported[same]->question, question, specimens) &&
                                       cause_of(findings[same]) == cause_of(finding))) {
      ++same;
    }
    if (same < findings.size()) {
      alike[same].push_back(sightings[i].slice);
    } else {
      findings.push_back(std::move(finding));
      reported.push_back(&sightings[i]);
      alike.emplace_back();
    }
  }
  for (std::size_t i = 0; i < findings.size(); ++i) {
    findings[i].observation += extent_text(*reported[i], alike[i], sightings, slices, specimens);
    explanation.summary.push_back(verdict_of(findings[i]));
  }
  if (sightings.size() > count) {
    explanation.summary.push_back(fmt::format(
        "{} weaker steps were not looked into; narrow the sweep with --set to see them.",
        sightings.size() - count));
  } else if (findings.empty()) {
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
