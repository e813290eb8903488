#include "cli/pictures/explanation_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/explain/wording.hpp"
#include "cli/explanation_tables.hpp"
#include "input/text.hpp"
#include "report/pictures/result_charts.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

/// The runs of this many findings are sure of a place on the slider.
constexpr std::size_t most_portrayed_findings = 3;

RunView view_of(const ExplainedRun& run, const JobOptions& options) {
  const Subject& subject = run.subject;
  RunView view{run.label,
               {subject.platform, subject.scenario, subject.point, options},
               run.breakdown.result};
  if (run.figure.hung) return view;
  view.breakdown = run.breakdown;
  view.basis = run.basis;
  return view;
}

/// One set for a sweep, or one for each measurement; each finding is named at its second run.
std::vector<Chart> explained_curves(const Explanation& explanation, const JobOptions& options) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  std::vector<Chart> charts;
  for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
    const std::string title = measurement_of(explanation, runs[first]);
    std::vector<Result> results;
    std::vector<RunView> views;
    for (; end < runs.size() && measurement_of(explanation, runs[end]) == title; ++end) {
      const ExplainedRun& run = runs[end];
      views.push_back(view_of(run, options));
      Result& result = results.emplace_back(run.breakdown.result);
      // Runs are judged by their first metric alone.
      result.metrics.resize(std::min<std::size_t>(result.metrics.size(), 1));
      if (run.measured) result.measured = {{run.figure.name, *run.measured, run.figure.unit}};
    }
    std::map<std::size_t, std::string> labels;
    for (std::size_t i = 0; i < explanation.findings.size(); ++i) {
      const std::size_t run = explanation.findings[i].second;
      if (run >= first && run < end) labels.try_emplace(run - first, finding_name(explanation, i));
    }
    if (results.size() < 3) continue;
    for (Chart& chart : sweep_charts(results, views, labels)) {
      chart.title = title;
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

std::vector<std::size_t> portrayed_runs(const Explanation& explanation,
                                        const std::vector<Result>& results) {
  const std::vector<std::size_t> spread = choose_views(results);
  std::set<std::size_t> chosen(spread.begin(), spread.end());
  for (std::size_t i = 0; i < std::min(explanation.findings.size(), most_portrayed_findings); ++i)
    chosen.insert({explanation.findings[i].first, explanation.findings[i].second});
  return {chosen.begin(), chosen.end()};
}

/// The two runs before and after the setting was moved.
std::optional<Chart> proof_chart(const Finding& finding, const std::vector<ExplainedRun>& runs) {
  const ExplainedRun& first = runs[finding.first];
  const ExplainedRun& second = runs[finding.second];
  if (!finding.cause || first.figure.hung || second.figure.hung) return std::nullopt;
  const Experiment& cause = *finding.cause;
  if (cause.first.hung || cause.second.hung) return std::nullopt;
  const auto before = finding.figures.value_or(std::array{first.figure, second.figure});
  const bool seconds = before[0].unit == "s";
  return Chart{.caption = "Simulated again, with " + change_text(cause) + ".",
               .kind = Chart::Kind::bars,
               .x = {.categories = {"as it is", "with the setting moved"}},
               .y = {seconds ? before[0].name : before[0].name + " (" + before[0].unit + ")",
                     seconds ? ChartAxis::Unit::seconds : ChartAxis::Unit::plain},
               .series = {{first.label, {{0, before[0].value}, {1, cause.first.value}}},
                          {second.label, {{0, before[1].value}, {1, cause.second.value}}}}};
}

void add_finding(Document& page, const Explanation& explanation, std::size_t index) {
  const Finding& finding = explanation.findings[index];
  page.section(finding_name(explanation, index));
  Document words;
  if (explanation.findings.size() > 1) words.text(finding.observation);
  for (const std::string& paragraph : finding.account) words.text(paragraph);
  if (finding.cause) words.preformatted(repeat_text((finding.cause->settings)));
  std::vector<Document> parts = {words};
  // With a fault, the setting was moved on another platform than that of the runs.
  const bool comparable = !explanation.diagnosis || !explanation.diagnosis->fault;
  if (const auto proof = proof_chart(finding, explanation.runs); proof && comparable)
    parts.emplace_back().chart(*proof);
  page.columns(parts);
}

void add_advice(Document& page, const EagerAdvice& advice) {
  Document words;
  words.text(advice.text);
  if (!advice.best.settings.empty()) words.preformatted(repeat_text((advice.best.settings)));
  Table rows({"limit", "time, against now", "buffers on the fullest node"});
  for (const EagerTrial& trial : advice.trials) {
    rows.add({to_text(trial.limit),
              trial.hangs ? "hangs" : fmt::format("{:+.1f}%", 100 * (trial.relative_time - 1)),
              memory_text(trial.buffer_memory)});
  }
  Document trials;
  trials.table(rows);
  page.columns({words, trials});
}

void add_table(Document& page, const std::string& title, const std::optional<Table>& table) {
  if (!table) return;
  page.section(title);
  page.table(*table);
}

Document explanation_page(const Explanation& explanation, const std::vector<RunView>& views,
                          std::size_t first_shown, const std::vector<Chart>& curves) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  Document page;
  const std::vector<std::string>& summary = explanation.summary;
  const auto rest = summary.size() > 3 ? summary.begin() + 2 : summary.end();
  page.verdict(join(std::vector<std::string_view>(summary.begin(), rest), "\n"),
               std::ranges::any_of(runs, [](const ExplainedRun& run) { return run.figure.hung; }));
  page.text(explanation.about);
  if (!curves.empty()) page.section("Results");
  add_charts(page, curves);
  page.list({rest, summary.end()});
  for (std::size_t i = 0; i < explanation.findings.size(); ++i) add_finding(page, explanation, i);
  add_table(page, "Back-pressure", back_pressure_table(runs));
  if (const Chart path = path_chart(views);
      path.x.categories.size() > 1 && !explanation.diagnosis) {
    page.section("Where the time goes");
    Document bars;
    bars.chart(path);
    std::vector<Document> parts = {bars};
    const auto changes = runs.size() == 2 ? changes_table(runs[0], runs[1]) : std::nullopt;
    if (changes) parts.emplace_back().table(*changes);
    page.columns(parts);
  }
  add_views(page, "Move through the runs", views, first_shown);
  add_table(page, "Sensitivity", gains_table(runs));
  add_table(page, "Single changes that help", remedies_table(explanation.remedies));
  if (!explanation.eager_limits.empty()) page.section("Eager limit");
  for (const EagerAdvice& advice : explanation.eager_limits) add_advice(page, advice);
  if (runs.size() > 1) {
    page.section("Runs");
    for (const auto& [title, table] : runs_tables(explanation)) {
      if (!title.empty()) page.heading(title);
      page.table(table);
    }
  }
  add_inputs(page, views.front());
  return page;
}

}  // namespace

Document explanation_pictures(const Explanation& explanation, const JobOptions& options) {
  const std::vector<ExplainedRun>& runs = explanation.runs;
  std::vector<Result> results;
  results.reserve(runs.size());
  for (const ExplainedRun& run : runs) results.push_back(run.breakdown.result);
  std::vector<RunView> views;
  std::size_t first_shown = 0;
  for (const std::size_t index : portrayed_runs(explanation, results)) {
    if (!explanation.findings.empty() && index == explanation.findings.front().second)
      first_shown = views.size();
    views.push_back(view_of(runs[index], options));
  }
  Document document;
  document.drawn_runs = [views] { return views; };
  document.later(In::page | In::plot, [=, &explanation](Document& made, const RunViews& drawn) {
    const std::vector<Chart> curves = explained_curves(explanation, options);
    add_plot(made, curves, drawn);
    made.add(explanation_page(explanation, drawn, first_shown, curves));
  });
  document.title = title_of(explanation.scenario) + ", explained";
  document.subtitle = explanation.diagnosis
                          ? "Measurements against the platform " + results.front().platform
                          : subtitle_of(runs.front().subject.scenario, results);
  return document;
}

}  // namespace weft
