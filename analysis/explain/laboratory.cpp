#include "analysis/explain/laboratory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "analysis/explain/platform_values.hpp"
#include "scenarios/definition.hpp"
#include "sim/parallel.hpp"

namespace weft {
namespace {

constexpr double events_allowed = 2e7;
// Setting a run up costs about as much as these many events.
constexpr double events_for_a_rank = 20;
constexpr double events_for_a_node = 20;
constexpr double events_for_a_platform = 5000;

/// The scenario's first metric, if that is a time or a rate and the run has a value for it.
const MetricDefinition* judged_metric(const Scenario& scenario, const Result& result) {
  const std::vector<MetricDefinition>& metrics = scenario.definition().metrics;
  if (metrics.empty() || std::abs(metrics.front().time_power) != 1) return nullptr;
  if (result.report.hung) return &metrics.front();
  const bool has_value = !result.metrics.empty() &&
                         result.metrics.front().name == metrics.front().name &&
                         result.metrics.front().value > 0;
  return has_value ? &metrics.front() : nullptr;
}

Figure figure_of(const Scenario& scenario, const Result& result) {
  const bool hung = result.report.hung;
  const MetricDefinition* metric = judged_metric(scenario, result);
  if (metric == nullptr) return {"time", result.report.time.in_seconds(), "s", false, hung};
  return {metric->name, hung ? 0 : result.metrics.front().value, metric->unit,
          metric->time_power < 0, hung};
}

Time basis_of(const Scenario& scenario, const Breakdown& breakdown) {
  const Result& result = breakdown.result;
  const MetricDefinition* metric = judged_metric(scenario, result);
  if (metric == nullptr || result.report.hung) return result.report.time;
  const double value = result.metrics.front().value * metric->scale;
  double picoseconds = metric->time_power > 0 ? value : 1 / value;
  if (const auto unit = find_unit(metric->unit); unit && unit->dimension == Dimension::rate) {
    const Bytes largest = std::max(breakdown.largest_message(false).value_or(1_B),
                                   breakdown.largest_message(true).value_or(1_B));
    picoseconds *= number_in(result, "size").value_or(static_cast<double>(largest.count()));
  }
  return Time::picoseconds(std::min(picoseconds, static_cast<double>(Time::limit().count())));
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

double Specimen::effort() const {
  return static_cast<double>(result().report.events) + events_for_a_rank * result().shape.ranks +
         events_for_a_node * platform.nodes() + events_for_a_platform;
}

std::vector<Specimen> Laboratory::examine(const std::vector<Subject>& subjects) const {
  std::vector<Specimen> specimens;
  std::vector<Point> points;
  for (const Subject& subject : subjects) {
    specimens.push_back({.run = {.subject = subject}});
    points.push_back(subject.point);
  }
  for_each_point(points, options_.jobs, options_.progress,
                 [&](std::size_t i, const ProgressReport& /*progress*/) {
                   const auto& [platform, scenario, point] = subjects[i];
                   ExplainedRun& run = specimens[i].run;
                   run.breakdown = break_down(platform, scenario, point, options_.job);
                   const Result& result = run.breakdown.result;
                   run.label = swept_label(result);
                   run.figure = figure_of(scenario, result);
                   run.basis = basis_of(scenario, run.breakdown);
                   run.measured = measured_in(result, run.figure);
                   specimens[i].platform =
                       platform.with(scenario.platform_settings(point)).for_job(result.shape.ranks);
                 });
  return specimens;
}

std::vector<std::optional<Repeat>> Laboratory::repeat(const std::vector<Subject>& subjects) const {
  std::vector<std::optional<Repeat>> repeats(subjects.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(subjects.size(), options_.jobs, [&](std::size_t i) {
    const auto& [platform, scenario, point] = subjects[i];
    try {
      Result result = simulate(platform, scenario, point, options_.job);
      repeats[i] = {figure_of(scenario, result), std::move(result)};
    } catch (const InputError&) {
      repeats[i].reset();
    }
    if (options_.progress)
      options_.progress(static_cast<double>(++done) / static_cast<double>(subjects.size()));
  });
  return repeats;
}

double Laboratory::allowance() const {
  return options_.thorough ? std::numeric_limits<double>::max() : events_allowed;
}

std::string label_of(const ExplainedRun& run, const std::string& fallback) {
  return run.label.empty() ? fallback : run.label;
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
