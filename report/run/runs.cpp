#include "report/run/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "report/check/hang.hpp"
#include "report/pictures/result_charts.hpp"
#include "report/ranges.hpp"
#include "report/render/chart_layout.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

RunViews views_at(const std::vector<std::size_t>& indices, const SweepRuns& runs) {
  std::vector<Point> chosen;
  chosen.reserve(indices.size());
  for (const std::size_t index : indices) chosen.push_back(runs.points[index]);
  const std::vector<Platform> platforms = load_platforms(runs.scenario, chosen);
  RunViews views;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Result& result = runs.results[indices[i]];
    views.push_back({runs.results.size() > 1 ? point_text(result, true) : "",
                     {platforms[i], runs.scenario, chosen[i], runs.options},
                     result});
  }
  return views;
}

void add_run_headline(Document& page, const Result& result) {
  constexpr std::size_t most_figures = 8;
  std::size_t figures = 0;
  const auto add = [&](const std::string& prefix, const std::vector<Metric>& metrics) {
    for (const Metric& metric : metrics) {
      if (figures++ < most_figures)
        page.field("", with_range(prefix + metric.name, range_cell(metric.range)),
                   metric_text(metric));
    }
  };
  add("", result.metrics);
  add("measured ", result.measured);
  page.field(
      "", with_range(result.report.hung ? "hangs at" : "whole run", time_range_cell(result.range)),
      result.report.time);
  page.field("", "messages", result.report.messages);
}

void add_runs_page(Document& page, const SweepRuns& runs, const RunViews& views) {
  const std::vector<Result>& results = runs.results;
  const auto hangs = std::ranges::count_if(results, &JobReport::hung, &Result::report);
  const auto first_hung =
      std::ranges::find_if(views, [](const RunView& view) { return view.result.report.hung; });
  if (hangs > 0) {
    page.verdict((results.size() == 1
                      ? ""
                      : fmt::format("{} of {} runs {} with {}. ", hangs, results.size(),
                                    hangs == 1 ? "hangs," : "hang, the first", first_hung->label)) +
                     hang_verdict(first_hung->result),
                 true);
  }
  page.text(runs.scenario.about());
  add_notices(page, results);
  if (results.size() == 1) add_run_headline(page, results.front());
  page.note(ranges_note(results));
  add_charts(page.section("Results"), sweep_charts(results, views));
  add_views(page, views.size() < results.size() ? "Some of the sweep" : "Move through the sweep",
            views, hangs > 0 ? static_cast<std::size_t>(first_hung - views.begin()) : 0);
  if (const Chart path = path_chart(views); path.x.categories.size() > 1) {
    page.section("Where the time goes");
    page.chart(path);
  }
  page.section("Figures");
  if (results.size() == 1) page.preformatted(result_fields(results.front()).render(Format::table));
  if (results.size() > 1) page.table(sweep_table(results, true));
  add_inputs(page, views.front());
}

/// With the page, the plot and the timeline, which `run` and `bench` share.
Document pictured_runs(const SweepRuns& runs) {
  Document document;
  document.title = title_of(runs.scenario.name());
  document.subtitle = subtitle_of(runs.scenario, runs.results);
  const std::size_t count = runs.results.size();
  document.drawn_runs = [=] { return views_at(choose_views(runs.results), runs); };
  document.timeline_runs = [=] { return views_at(spread_over(count, count), runs); };
  document.later(In::page,
                 [=](Document& page, const RunViews& views) { add_runs_page(page, runs, views); });
  document.later(In::plot, [=](Document& plot, const RunViews& views) {
    // Two runs make no curve, and are best compared message by message.
    add_plot(plot, count > 2 ? sweep_charts(runs.results, views) : std::vector<Chart>(), views);
  });
  return document;
}

/// The hangs and the lost messages of the first few points that have any.
void add_trouble(Document& text, const std::vector<Result>& results) {
  constexpr int most_points = 4;
  int points = 0;
  for (const Result& result : results) {
    const JobReport& report = result.report;
    if ((!report.hung && report.unmatched.empty()) || ++points > most_points) continue;
    if (results.size() > 1) text.heading(fmt::format("With {}:", point_text(result)));
    text.lines(report.hung ? describe_hang(result) : describe_unmatched(report.unmatched));
  }
  if (points <= most_points) return;
  text.lines(fmt::format("To see one of the other {} such points, pick it with --set.",
                         points - most_points));
}

Bytes benchmarked_size(const Result& result) {
  const auto size = std::ranges::find(result.params, "size", &ParameterValue::name);
  if (const auto* count = std::get_if<std::int64_t>(&size->value)) return Bytes(*count);
  throw InputError(fmt::format("the size '{}' is not a whole number of bytes", size->text));
}

}  // namespace

Document run_document(const SweepRuns& runs) {
  const std::vector<Result>& results = runs.results;
  Document document = pictured_runs(runs);
  document.data("scenario", runs.scenario.name());
  document.later(In::json, [&results](Document& json) {
    json.data("results",
              array_of(results, [](const Result& one) { return result_fields(one).json(); }));
  });
  document.lines(heading_of(runs.scenario.name(), results), In::text);
  document.lines(std::string(trim(runs.scenario.about())), In::text);
  if (results.size() == 1) document.add(result_fields(results.front()), In::text);
  document.table(sweep_table(results), results.size() == 1 ? In::csv : In::csv | In::text);
  document.later(In::text, [&results](Document& text) {
    add_trouble(text.note(ranges_note(results)), results);
  });
  return document;
}

Document bench_document(const Benchmark& benchmark, const SweepRuns& runs) {
  const std::vector<Result>& results = runs.results;
  Document document = pictured_runs(runs);
  const auto hung = std::ranges::find_if(results, &JobReport::hung, &Result::report);
  if (hung != results.end()) {
    document.notices = {fmt::format("{} does not finish at {}. {}", benchmark.name(),
                                    to_text(benchmarked_size(*hung)), trim(describe_hang(*hung)))};
    return document;
  }
  const Result& first = results.front();
  Table table;
  std::vector<const Circumstances*> circumstances;
  for (const Result& result : results) {
    const double figure = benchmark.figure(result);
    std::vector<Table::Entry> row{{"size", benchmarked_size(result)},
                                  {{"value", In::json}, figure},
                                  {{"range", In::json}, range_cell(result.metrics.front().range)}};
    // The figure, then any other metrics that the real tool prints.
    for (const Metric& metric : first.metrics) {
      row.push_back(
          {{metric_heading(metric), In::text | In::csv}, metric_cell(result.metrics, metric.name)});
      if (benchmark.uses_gpus() && &metric != &first.metrics.front())
        row.push_back({{metric.name, In::json}, metric_cell(result.metrics, metric.name)});
      // A range beside each of many would pass the width of a terminal.
      if (first.metrics.size() > 2 && &metric != &first.metrics.front()) continue;
      row.push_back({{"range", In::text}, range_cell(metric_range(result.metrics, metric.name))});
    }
    add_metric_ends(result, first.metrics, row);
    circumstances.push_back(result.circumstances.get());
    table.record(std::move(row));
  }
  document.lines(heading_of(benchmark.name(), results), In::text);
  document.data("benchmark", benchmark.name()).data("platform", first.platform);
  document.data("nodes", first.shape.nodes).data("per_node", first.shape.per_node);
  document.data("ranks", first.shape.ranks).data("unit", benchmark.unit());
  document.table("results", std::move(table), In::text | In::data);
  document.note(ranges_note(circumstances), In::text)
      .data("extrapolated_to", extrapolated_to(circumstances));
  return document;
}

}  // namespace weft
