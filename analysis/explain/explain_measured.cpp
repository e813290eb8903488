#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/diagnosis/diagnosis.hpp"
#include "analysis/explain/eager_advice.hpp"
#include "analysis/explain/explain.hpp"
#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/questions.hpp"
#include "scenarios/shape.hpp"
#include "validation/contradictions.hpp"

namespace weft {
namespace {

/// What a single run of a benchmark is taken to vary by.
constexpr double noise_of_logs = 0.025;
/// The share of a measured anomaly that the model must show in order to speak for it.
constexpr double least_likeness = 0.4;
constexpr std::size_t most_measured_questions = 4;

Subject subject_of(const Platform& platform, const Measurement& measurement, Bytes size) {
  Point point{.overrides = measurement.settings};
  const auto add = [&](const std::vector<Setting>& settings) {
    point.overrides.insert(point.overrides.end(), settings.begin(), settings.end());
  };
  add(shape_settings(measurement.shape));
  add(measurement.parameters);
  point.swept.push_back(setting_of("size", std::to_string(size.count())));
  return {platform, measurement.benchmark.scenario(), point};
}

/// One for each point of each measurement, with its own of `changes` if there are any.
ProfiledRuns examine_measured(const ExperimentRunner& runner, const Platform& platform,
                              const std::vector<Measurement>& measurements,
                              const std::vector<std::vector<Setting>>& changes) {
  std::vector<Subject> subjects;
  for (const Measurement& measurement : measurements) {
    for (const MeasuredPoint& point : measurement.points)
      subjects.push_back(subject_of(platform, measurement, point.size));
  }
  for (std::size_t i = 0; i < changes.size(); ++i) subjects[i] = subjects[i].with(changes[i]);
  ProfiledRuns runs = runner.examine(subjects);
  auto profiled = runs.begin();
  for (const Measurement& measurement : measurements) {
    for (const MeasuredPoint& point : measurement.points) {
      ProfiledRun& run = *profiled++;
      run.label = fmt::format("{}, {}", measurement.label(), run.label);
      run.measured = point.value;
    }
  }
  return runs;
}

/// The anomalies of the measured curves, the strongest first.
std::vector<Question> measured_questions(const std::vector<Measurement>& measurements,
                                         const ProfiledRuns& runs) {
  std::vector<Question> questions;
  std::size_t next = 0;
  for (const Measurement& measurement : measurements) {
    Slice slice{"size"};
    std::vector<TimedPoint> curve;
    std::vector<Figure> figures;
    std::vector<double> noise;
    for (const MeasuredPoint& point : measurement.points) {
      const std::size_t run = next++;
      if (point.size == Bytes()) continue;
      const auto size = static_cast<double>(point.size.count());
      slice.runs.push_back(run);
      figures.push_back(runs[run].measured_figure());
      curve.push_back({size, time_at(figures.back(), size)});
      noise.push_back(point.spread);
    }
    for (const Anomaly& anomaly : anomalies_by_size(curve, noise_of_logs)) {
      if (anomaly.excess > 1 + 3 * std::hypot(noise[anomaly.slow], noise[anomaly.reference]))
        questions.push_back(question_of(anomaly, slice, true, figures));
    }
  }
  std::ranges::stable_sort(questions, std::greater(), &Question::excess);
  return questions;
}

/// How far the model's two figures stand out from what was expected of the measured ones.
double excess_in_model(const Question& question, const ProfiledRuns& runs, const Figure& slow,
                       const Figure& reference) {
  const double measured = runs[question.slow].measured_figure().cost() /
                          runs[question.reference].measured_figure().cost();
  return question.excess * slow.cost() / reference.cost() / measured;
}

/// A threshold of the library that would give the anomaly if it lay between the two sizes.
std::optional<Experiment> misplaced_threshold(const ExperimentRunner& runner,
                                              const Question& question, const ProfiledRuns& runs) {
  const ProfiledRun& slow = runs[question.slow];
  const ProfiledRun& reference = runs[question.reference];
  const double longer = std::max(number_in(slow.result(), "size").value_or(0),
                                 number_in(reference.result(), "size").value_or(0));
  std::optional<Experiment> best;
  for (const char* key :
       {"mpi.eager_limit", "mpi.shm.eager_limit", "mpi.inline_limit", "mpi.shm.inline_limit"}) {
    if (!concerns(key, slow) || !value_in(slow.platform, key)) continue;
    const Suspect suspect{key, {setting_near(key, longer - 1)}, mechanism_of(key)};
    const auto repeats = runner.repeat_both(slow, reference, suspect.settings);
    if (!repeats) continue;
    const auto& [own, other] = *repeats;
    const double modelled = excess_in_model(question, runs, own.figure, other.figure);
    const double closeness = 1 - std::abs(std::log(modelled) / std::log(question.excess) - 1);
    if (!(closeness >= least_likeness) || (best && best->removed >= closeness)) continue;
    best = suspect.experiment(slow);
    best->first = (question.slow < question.reference ? own : other).figure;
    best->second = (question.slow < question.reference ? other : own).figure;
    best->removed = closeness;
  }
  return best;
}

Finding answer_measured(const ExperimentRunner& runner, const Question& question,
                        const ProfiledRuns& runs, double allowance) {
  Finding finding{question, runs[question.slow], runs[question.reference]};
  Question modelled = question;
  modelled.excess = excess_in_model(question, runs, finding.slow.figure, finding.reference.figure);
  finding.shares = shares_in_question(modelled, runs);
  const double likeness = std::log(modelled.excess) / std::log(question.excess);
  finding.in_model = likeness >= least_likeness && std::isfinite(likeness);
  if (finding.in_model) {
    finding.causes = investigate(runner, modelled, runs, allowance);
  } else if (const auto threshold = misplaced_threshold(runner, question, runs)) {
    finding.causes.others.push_back(*threshold);
  }
  return finding;
}

}  // namespace

Explanation explain_measurements(const Platform& platform,
                                 const std::vector<Measurement>& measurements,
                                 const ExplainOptions& options) {
  ExplainOptions with_ranges = options;
  with_ranges.job.with_ranges = true;
  const ExperimentRunner runner(with_ranges);
  ProfiledRuns runs = examine_measured(runner, platform, measurements, {});
  if (runs.empty()) throw InputError("the measurements have no points to explain");
  Explanation explanation{.runs = runs};
  Observations observations;
  for (std::size_t curve = 0; curve < measurements.size(); ++curve) {
    for (const MeasuredPoint& point : measurements[curve].points) {
      const ProfiledRun& run = explanation.runs[observations.size()];
      observations.push_back({measurements[curve], curve, point.size, run,
                              run.subject.scenario.view_of(run.platform)});
    }
  }
  Diagnosis& diagnosis = explanation.diagnosis.emplace(diagnose(runner, observations));
  diagnosis.warnings = contradictions(platform, measurements);
  if (diagnosis.verdict == Diagnosis::Verdict::fault)
    runs = examine_measured(runner, platform, measurements, diagnosis.causes.front().settings);

  const std::vector<Question> questions = measured_questions(measurements, runs);
  const std::size_t count = std::min(questions.size(), most_measured_questions);
  for (std::size_t i = 0; i < count; ++i) {
    explanation.findings.push_back(answer_measured(
        runner, questions[i], runs, runner.allowance() / static_cast<double>(count)));
  }
  explanation.passed_over = questions.size() - count;
  weigh_steps(explanation.findings, observations, diagnosis);
  explanation.eager_limits = advise_eager_limits(runner, runs);
  return explanation;
}

}  // namespace weft
