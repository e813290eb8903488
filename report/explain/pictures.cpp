#include "report/explain/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/explain/experiment_runner.hpp"
#include "input/text.hpp"
#include "report/explain/runs.hpp"
#include "report/explain/wording.hpp"
#include "report/pictures/result_charts.hpp"

namespace weft {
namespace {

/// A dashed curve for each cause that was simulated on the runs from `first` to `end`.
void add_causes(Chart& chart, const Diagnosis& diagnosis, const ProfiledRuns& runs,
                std::size_t first, std::size_t end) {
  int number = 0;
  for (const PossibleCause& cause : diagnosis.causes) {
    ChartSeries series{
        .name = fmt::format("{}. {}", ++number, spaced(prior_of(cause.hypothesis()).kind)),
        .style = ChartSeries::Style::dashed};
    for (std::size_t i = first; i < std::min(end, cause.figures.size()); ++i) {
      if (const std::optional<double>& figure = cause.figures[i])
        series.points.push_back({number_in(runs[i].result(), "size").value_or(0), *figure});
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  }
}

}  // namespace

std::vector<std::size_t> runs_to_draw(const Explanation& explanation) {
  constexpr std::size_t most_findings = 3;
  const std::vector<std::size_t> spread = choose_views(results_of(explanation.runs));
  std::set<std::size_t> chosen(spread.begin(), spread.end());
  for (std::size_t i = 0; i < std::min(explanation.findings.size(), most_findings); ++i)
    chosen.insert(
        {explanation.findings[i].question.slow, explanation.findings[i].question.reference});
  return {chosen.begin(), chosen.end()};
}

RunView explained_view(const ProfiledRun& run, const JobOptions& options) {
  const Subject& subject = run.subject;
  RunView view{
      run.label, {subject.platform, subject.scenario, subject.point, options}, run.result()};
  if (run.figure.hung) return view;
  view.breakdown = run.breakdown;
  view.basis = run.basis;
  return view;
}

std::vector<Chart> explained_curves(const Explanation& explanation, const JobOptions& options) {
  const std::optional<Diagnosis>& diagnosis = explanation.diagnosis;
  std::vector<Chart> charts;
  for (const auto& [title, first, end] : run_groups(explanation)) {
    if (end - first < 3) continue;
    std::vector<Result> results;
    std::vector<RunView> views;
    for (std::size_t i = first; i < end; ++i) {
      const ProfiledRun& run = explanation.runs[i];
      views.push_back(explained_view(run, options));
      Result& result = results.emplace_back(run.result());
      // Runs are judged by their first metric alone.
      result.metrics.resize(std::min<std::size_t>(result.metrics.size(), 1));
      if (diagnosis && !result.metrics.empty()) result.metrics[0].range = diagnosis->expected[i];
      if (run.measured) result.measured = {{run.figure.name, *run.measured, run.figure.unit}};
    }
    std::map<std::size_t, std::string> labels;
    for (std::size_t i = 0; i < explanation.findings.size(); ++i) {
      const std::size_t run = explanation.findings[i].question.second();
      if (run >= first && run < end)
        labels.try_emplace(run - first, finding_text(explanation, i).name);
    }
    for (Chart& chart : sweep_charts(results, views, labels)) {
      chart.title = title;
      if (diagnosis && chart.x.categories.empty())
        add_causes(chart, *diagnosis, explanation.runs, first, end);
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

std::optional<Chart> proof_chart(const Finding& finding) {
  if (!finding.causes.best || finding.slow.figure.hung) return std::nullopt;
  const Experiment& cause = *finding.causes.best;
  const bool slow_first = finding.question.slow < finding.question.reference;
  const ProfiledRun& first = slow_first ? finding.slow : finding.reference;
  const ProfiledRun& second = slow_first ? finding.reference : finding.slow;
  const Figure& figure = first.figure;
  const bool seconds = figure.unit == "s";
  return Chart{.caption = "Simulated again, with " + change_text(cause) + ".",
               .kind = Chart::Kind::bars,
               .x = {.categories = {"as it is", "with the setting moved"}},
               .y = {seconds ? figure.name : figure.name + " (" + figure.unit + ")",
                     seconds ? ChartAxis::Unit::seconds : ChartAxis::Unit::plain},
               .series = {{first.label, {{0, figure.value}, {1, cause.first.value}}},
                          {second.label, {{0, second.figure.value}, {1, cause.second.value}}}}};
}

}  // namespace weft
