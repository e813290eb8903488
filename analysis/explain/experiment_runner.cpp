#include "analysis/explain/experiment_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "analysis/explain/draws.hpp"
#include "analysis/explain/platform_values.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "scenarios/definition.hpp"
#include "sim/parallel.hpp"

namespace weft {
namespace {

constexpr double events_allowed = 2e7;
// Setting a run up costs about as much as these many events.
constexpr double events_for_a_rank = 20;
constexpr double events_for_a_node = 20;
constexpr double events_for_a_platform = 5000;

/// The scenario's `index`th metric, if that is a time or a rate and the run has a value for it.
const MetricDefinition* judged_metric(const Scenario& scenario, std::size_t index,
                                      const Result& result) {
  const std::vector<MetricDefinition>& metrics = scenario.definition().metrics;
  if (index >= metrics.size() || std::abs(metrics[index].time_power) != 1) return nullptr;
  const bool has_value = metric_in(result, metrics[index].name).value_or(0) > 0;
  return has_value || result.report.hung ? &metrics[index] : nullptr;
}

Figure figure_of(const Subject& subject, const Result& result) {
  const JobReport& report = result.report;
  const MetricDefinition* metric = judged_metric(subject.scenario, subject.metric, result);
  Figure figure{"time", report.time.in_seconds(), "s"};
  if (metric != nullptr) {
    figure = {metric->name, metric_in(result, metric->name).value_or(0), metric->unit,
              metric->time_power < 0};
  }
  figure.hung = report.hung;
  figure.killed = report.hang.out_of_memory;
  return figure;
}

Time figure_as_time(const Scenario& scenario, std::size_t index, const Breakdown& breakdown) {
  const Result& result = breakdown.result;
  const MetricDefinition* metric = judged_metric(scenario, index, result);
  if (metric == nullptr || result.report.hung) return result.report.time;
  const double value = metric_in(result, metric->name).value_or(0) * metric->scale;
  double picoseconds = metric->time_power > 0 ? value : 1 / value;
  if (const auto unit = find_unit(metric->unit); unit && unit->dimension == Dimension::rate) {
    const Bytes largest = std::max(breakdown.largest_message(false).value_or(1_B),
                                   breakdown.largest_message(true).value_or(1_B));
    picoseconds *= number_in(result, "size").value_or(static_cast<double>(largest.count()));
  }
  return Time::picoseconds(std::min(picoseconds, static_cast<double>(Time::limit().count())));
}

/// The shortest time that the scenario reports: the run's, or that of a metric.
Time shortest_reported(const Scenario& scenario, const Breakdown& breakdown) {
  Time shortest = breakdown.result.report.time;
  for (std::size_t i = 0; i < scenario.definition().metrics.size(); ++i)
    shortest = std::min(shortest, figure_as_time(scenario, i, breakdown));
  return shortest;
}

std::string swept_label(const Result& result) {
  std::string label;
  for (const ParameterValue& value : result.params) {
    if (!value.swept) continue;
    const auto* count = std::get_if<std::int64_t>(&value.value);
    const bool is_size = value.name == "size" && count != nullptr;
    label += fmt::format(
        "{}{}={}", label.empty() ? "" : ", ", value.name,
        is_size ? quantity_text(static_cast<double>(*count), Dimension::size) : value.text);
  }
  return label;
}

std::optional<double> measured_in(const Result& result, const Figure& figure) {
  const auto found = std::ranges::find(result.measured, figure.name, &Metric::name);
  return found == result.measured.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace

double ProfiledRun::effort() const {
  const double each = breakdown.on_gpus() ? 2 : 1;  // a step of a kernel has several transfers
  return each * static_cast<double>(result().report.events) +
         events_for_a_rank * result().shape.ranks + events_for_a_node * platform.nodes() +
         events_for_a_platform;
}

ProfiledRuns ExperimentRunner::examine(const std::vector<Subject>& subjects) const {
  ProfiledRuns runs;
  std::vector<Point> points;
  for (const Subject& subject : subjects) {
    runs.push_back({.subject = subject});
    points.push_back(subject.point);
  }
  const auto take_apart = [&](std::size_t i, const JobOptions& job) {
    const Subject& subject = subjects[i];
    const Scenario& scenario = subject.scenario;
    const Platform applied = subject.platform.with(scenario.platform_settings(subject.point));
    BackPressureObserver links(applied.params().fabric.topology->wiring());
    ProfiledRun& run = runs[i];
    JobOptions options = options_for(subject);
    if (applied.params().fabric.lossless()) options.links = &links;
    options.progress = job.progress;
    run.breakdown = break_down(subject.platform, scenario, subject.point, options);
    const Result& result = run.result();
    run.label = swept_label(result);
    run.figure = figure_of(subject, result);
    run.basis = figure_as_time(scenario, subject.metric, run.breakdown);
    run.measured = measured_in(result, run.figure);
    if (!result.report.hung)
      run.back_pressure = links.findings(shortest_reported(scenario, run.breakdown));
    run.platform = applied.for_job(result.shape.ranks);
  };
  const auto forecast_of = [&](std::size_t i) {
    return forecast(subjects[i].platform, subjects[i].scenario, points[i], options_.job.seed);
  };
  for_each_point(points, {options_.job, options_.jobs, options_.progress}, forecast_of, take_apart);
  return runs;
}

std::vector<std::optional<Repeat>> ExperimentRunner::repeat(
    const std::vector<Subject>& subjects) const {
  std::vector<std::optional<Repeat>> repeats(subjects.size());
  const std::vector<double> alike(subjects.size(), 1);
  longest_first(
      alike, options_.jobs, options_.progress, [&](std::size_t i, const ProgressReport& progress) {
        const Subject& subject = subjects[i];
        JobOptions options = options_for(subject);
        if (options_.progress) options.progress = progress;
        try {
          Result result = simulate(subject.platform, subject.scenario, subject.point, options);
          repeats[i] = {figure_of(subject, result), std::move(result)};
        } catch (const InputError&) {
          repeats[i].reset();
        }
      });
  return repeats;
}

std::optional<std::array<Repeat, 2>> ExperimentRunner::repeat_both(
    const ProfiledRun& one, const ProfiledRun& other, const std::vector<Setting>& settings) const {
  const auto repeats = repeat({one.subject.with(settings), other.subject.with(settings)});
  const std::optional<Repeat>& first = repeats[0];
  const std::optional<Repeat>& second = repeats[1];
  if (!first || !second || first->figure.hung || second->figure.hung) return std::nullopt;
  return std::array{*first, *second};
}

std::vector<Figure> ExperimentRunner::with_other_seeds(const ProfiledRun& profiled) const {
  constexpr std::size_t seeds = 8;
  if (profiled.effort() * 4 * seeds > allowance()) return {};
  std::vector<Subject> subjects(seeds, profiled.subject);
  for (std::size_t k = 0; k < seeds; ++k) subjects[k].draw = k + 1;
  std::vector<Figure> figures;
  for (const std::optional<Repeat>& one : repeat(subjects)) {
    if (!one) return {};
    figures.push_back(one->figure);
  }
  return figures;
}

JobOptions ExperimentRunner::options_for(const Subject& subject) const {
  JobOptions options = options_.job;
  options.seed = seed_of_draw(options.seed, subject.draw);
  return options;
}

double ExperimentRunner::allowance() const {
  return options_.thorough ? std::numeric_limits<double>::max() : events_allowed;
}

ProfiledRuns judged_by(ProfiledRuns runs, std::size_t metric) {
  for (ProfiledRun& run : runs) {
    if (judged_metric(run.subject.scenario, metric, run.result()) == nullptr) return {};
    run.subject.metric = metric;
    run.figure = figure_of(run.subject, run.result());
    run.basis = figure_as_time(run.subject.scenario, metric, run.breakdown);
  }
  return runs;
}

std::optional<double> metric_in(const Result& result, const std::string& name) {
  const auto found = std::ranges::find(result.metrics, name, &Metric::name);
  return found == result.metrics.end() ? std::nullopt : std::optional(found->value);
}

std::optional<double> number_in(const Result& result, const std::string& key) {
  const auto found = std::ranges::find(result.params, key, &ParameterValue::name);
  if (found == result.params.end()) return std::nullopt;
  if (const auto* count = std::get_if<std::int64_t>(&found->value))
    return static_cast<double>(*count);
  const auto* real = std::get_if<double>(&found->value);
  return real == nullptr ? std::nullopt : std::optional(*real);
}

}  // namespace weft
