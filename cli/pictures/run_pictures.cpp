#include "cli/pictures/run_pictures.hpp"
#include "report/wait_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "cli/result_text.hpp"
#include "input/text.hpp"
#include "report/result_charts.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

std::string readable_text(const ParameterValue& parameter) {
  const auto* count = std::get_if<std::int64_t>(&parameter.value);
  return count != nullptr && parameter.name == "size" ? to_text(Bytes(*count)) : parameter.text;
}

std::string view_label(Result result) {
  for (ParameterValue& parameter : result.params) parameter.text = readable_text(parameter);
  return point_text(result);
}

std::vector<RunView> views_at(const std::vector<std::size_t>& indices, const Scenario& scenario,
                              const std::vector<Point>& points, const std::vector<Result>& results,
                              const JobOptions& options) {
  std::vector<Point> chosen;
  chosen.reserve(indices.size());
  for (const std::size_t index : indices) chosen.push_back(points[index]);
  const std::vector<Platform> platforms = load_platforms(scenario, chosen);
  std::vector<RunView> views;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Result& result = results[indices[i]];
    views.push_back({results.size() > 1 ? view_label(result) : "",
                     {platforms[i], scenario, chosen[i], options},
                     result});
  }
  return views;
}

void add_headline(Page& page, const Result& result) {
  constexpr std::size_t most_figures = 8;
  std::vector<Page::Figure> figures;
  const auto add = [&](const std::string& prefix, const std::vector<Metric>& metrics) {
    for (const Metric& metric : metrics) {
      if (figures.size() < most_figures)
        figures.push_back({prefix + metric.name, metric_text(metric)});
    }
  };
  add("", result.metrics);
  add("measured ", result.measured);
  figures.push_back({result.report.hung ? "hangs at" : "whole run", to_text(result.report.time)});
  figures.push_back({"messages", std::to_string(result.report.messages)});
  page.figures(figures);
}

void add_notices(Page& page, const std::vector<Result>& results) {
  constexpr std::size_t most_notices = 10;
  std::set<std::string> notices;
  for (const Result& result : results) {
    for (const std::string& message : result.report.notices) {
      if (notices.size() < most_notices && notices.insert(message).second)
        page.note("Note: " + message);
    }
  }
}

/// With headings that can wrap, and sizes that are easy to read.
Page::Rows sweep_rows(const std::vector<Result>& results) {
  Page::Rows rows = tabulate_sweep(results, Format::table).rows();
  const std::size_t swept = swept_names(results.front()).size();
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::string& heading = rows.front()[column];
    if (column >= swept) std::ranges::replace(heading, '_', ' ');
    for (std::size_t i = 0; column < swept && i < results.size(); ++i)
      rows[i + 1][column] = readable_text(results[i].params[column]);
  }
  return rows;
}

Page runs_page(const Scenario& scenario, const std::vector<Result>& results,
               const std::vector<RunView>& views, const std::vector<Chart>& charts) {
  Page page;
  const auto hangs = std::ranges::count_if(results, &JobReport::hung, &Result::report);
  const auto first_hung =
      std::ranges::find_if(views, [](const RunView& view) { return view.result.report.hung; });
  if (hangs > 0) {
    const std::string hang = describe_hang(first_hung->result);
    page.verdict((results.size() == 1
                      ? ""
                      : fmt::format("{} of {} runs {} with {}. ", hangs, results.size(),
                                    hangs == 1 ? "hangs," : "hang, the first", first_hung->label)) +
                     hang.substr(0, hang.find('\n')),
                 true);
  }
  page.text(scenario.about());
  add_notices(page, results);
  if (results.size() == 1) add_headline(page, results.front());
  if (!charts.empty()) page.section("Results");
  add_charts(page, charts);
  add_views(page, views.size() < results.size() ? "Some of the sweep" : "Move through the sweep",
            views, hangs > 0 ? static_cast<std::size_t>(first_hung - views.begin()) : 0);
  if (const Chart path = path_chart(views); path.x.categories.size() > 1) {
    page.section("Where the time goes");
    page.chart(path);
  }
  page.section("Figures");
  if (results.size() == 1) page.preformatted(describe_run(results.front()));
  if (results.size() > 1) page.table(sweep_rows(results));
  add_inputs(page, views.front());
  return page;
}

/// The run that hangs and, before it, the nearest that does not.
std::vector<RunView> check_views(const HangCheck& check, const Rerun& rerun,
                                 const std::optional<Variation>& variation) {
  std::vector<RunView> views;
  const auto add = [&](std::optional<std::int64_t> value, bool unbuffered) {
    Rerun own = rerun;
    own.options.unbuffered = unbuffered;
    std::string label = "the program as given";
    if (value && variation) {
      own.point.overrides.push_back({variation->key, Yaml::scalar(std::to_string(*value))});
      label = fmt::format("{}={}", variation->key, *value);
    }
    if (unbuffered) label += ", and no send buffered";
    Result result = simulate(own.platform, own.scenario, own.point, own.options);
    views.push_back({label, std::move(own), std::move(result)});
  };
  if (!check.given.report.hung) add(std::nullopt, false);
  if (check.hung) add(check.found_at, check.only_unbuffered);
  return views;
}

}  // namespace

void add_charts(Page& page, const std::vector<Chart>& charts) {
  std::vector<Page> parts;
  for (const Chart& chart : charts) {
    if (!chart.strip) parts.emplace_back();
    parts.back().chart(chart);
  }
  page.columns(parts);
}

std::string title_of(const std::string& name) {
  const std::string file = std::filesystem::path(name).filename();
  return file.empty() ? name : file;
}

std::string subtitle_of(const Scenario& scenario, const std::vector<Result>& results) {
  const std::string heading = heading_of("Simulated", results);
  const Yaml description = scenario.definition().document.find("description");
  std::string text = description.is_scalar() ? std::string(trim(description.text())) : "";
  if (!text.empty()) text += text.find_last_of(".?!") == text.size() - 1 ? " " : ". ";
  return text + std::string(trim(heading)) + ".";
}

void draw_runs(const Pictures& pictures, const Scenario& scenario, const std::vector<Point>& points,
               const std::vector<Result>& results, const JobOptions& options) {
  if (pictures.timeline()) {
    std::vector<std::size_t> all(points.size());
    std::iota(all.begin(), all.end(), 0);
    pictures.write_timeline(views_at(all, scenario, points, results, options));
  }
  if (!pictures.report() && !pictures.plot()) return;
  std::vector<RunView> views = views_at(choose_views(results), scenario, points, results, options);
  pictures.complete(views);
  const std::vector<Chart> charts = sweep_charts(results, views);
  if (pictures.report()) {
    pictures.write_report(runs_page(scenario, results, views, charts), title_of(scenario.name()),
                          subtitle_of(scenario, results));
  }
  // Two runs make no curve, and are best compared message by message.
  pictures.write_plot(results.size() > 2 ? charts : std::vector<Chart>(), views);
}

void draw_check(const Pictures& pictures, const HangCheck& check, const Rerun& rerun,
                const std::optional<Variation>& variation, const Page::Rows& others) {
  if (!pictures.wanted()) return;
  std::vector<RunView> views = check_views(check, rerun, variation);
  pictures.write_timeline(views);
  if (!pictures.report() && !pictures.plot()) return;
  pictures.complete(views);
  pictures.write_sequences(views);
  if (!pictures.report()) return;

  Page page;
  const std::string account = describe_check(check, variation ? variation->key : "");
  const std::string point = others.size() > 2 ? "With " + point_text(check.given) + ": " : "";
  page.verdict(point + account.substr(0, account.find('\n')), !check.safe());
  if (const std::size_t fix = account.rfind("\nFix: "); fix != std::string::npos)
    page.text(account.substr(fix));
  if (check.safe()) page.preformatted(account.substr(account.find('\n') + 1));
  if (check.flaw) {
    page.section(check.found_at
                     ? fmt::format("What can go wrong with {}={}", variation->key, *check.found_at)
                     : "What can go wrong");
    if (!check.flaw->hang.stuck.empty()) page.drawing(wait_graph(check.flaw->hang), "");
    page.preformatted(describe_flaw(*check.flaw));
  }
  add_notices(page, {check.given});
  if (others.size() > 2) page.table(others);
  add_views(page, "Finishes or hangs", views, views.size() - 1);
  add_inputs(page, views.front());
  pictures.write_report(page, title_of(rerun.scenario.name()) + ": can it hang?",
                        subtitle_of(rerun.scenario, {check.given}));
}

}  // namespace weft
