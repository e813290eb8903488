// One run as the browser shows it: its figures, and a film of its messages.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "classroom/answers.hpp"
#include "classroom/cluster_film.hpp"
#include "classroom/commands.hpp"
#include "classroom/lesson.hpp"
#include "cli/flags.hpp"
#include "cli/machine.hpp"
#include "cli/scenario_flags.hpp"
#include "input/quantity.hpp"
#include "input/text.hpp"
#include "report/check/hang.hpp"
#include "report/pictures/result_charts.hpp"
#include "report/pictures/sequence_chart.hpp"
#include "report/pictures/wait_graph.hpp"
#include "report/ranges.hpp"
#include "report/render/plot_svg.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

/// Narrower than a report's pictures, so that two fit side by side with readable letters.
constexpr double film_width = 620;

std::string short_metric(const Metric& metric) {
  return short_figure(metric.value) + " " + (metric.unit == "1/s" ? "/s" : metric.unit);
}

/// "6 in reduce_scatter, 10 in barrier"
std::string stuck_text(const Hang& hang) {
  std::map<std::string, int> calls;
  for (const StuckThread& thread : hang.stuck) ++calls[thread.call];
  std::string text;
  for (const auto& [call, count] : calls)
    text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", count, call);
  return text;
}

/// `extra` names one more that a lesson speaks of, or is "".
Json figures_json(const Result& result, std::string_view extra) {
  Json figures = Json::array();
  const auto add = [&](const std::string& label, const std::string& value) {
    figures.push(Json::object({{"label", label}, {"value", value}}));
  };
  const JobReport& report = result.report;
  for (const Metric& metric : result.metrics)
    add(with_range(spaced(metric.name), range_cell(metric.range)), short_metric(metric));
  if (result.metrics.empty()) {
    add(with_range(report.hung ? "hangs after" : "finishes in", time_range_cell(result.range)),
        to_text(report.time));
  }
  if (report.hung) add("stuck", stuck_text(report.hang));
  if (extra == "requests") {
    add("sends complete", fmt::format("{} of {}", report.sends.completed, report.sends.posted));
    add("receives complete",
        fmt::format("{} of {}", report.receives.completed, report.receives.posted));
  }
  if (extra == "cores" && report.hung)
    add("cores that look busy", describe_cpu_use(report.nodes, &NodeUse::cpu_in_hang));
  if (extra == "unexpected")
    add("most messages waiting at once", with_commas(report.peak_unexpected));
  if (extra == "retransmissions") add("frames sent again", with_commas(report.retransmissions));
  return figures;
}

Json scene_json(RunView& view, std::string_view extra = "") {
  const Result& result = view.result;
  const Excerpt& excerpt = view.excerpt.emplace(take_excerpt(view.rerun, result));
  const Moments moments = moments_of(excerpt);
  const auto clock = [&](Time time) {
    return (excerpt.begin > Time() ? "+" : "") + to_text(time - excerpt.begin);
  };
  const bool hung = result.report.hung;
  return Json::object({{"figures", figures_json(result, extra)},
                       {"hang", hung ? hang_verdict(result) : ""},
                       {"waitSvg", hung ? wait_graph(result.report.hang).svg() : ""},
                       {"timelineSvg", sequence_film(excerpt, moments.times, film_width).svg()},
                       {"clusterSvg", cluster_film(view, moments, film_width).svg()},
                       {"caption", excerpt_caption(excerpt, result)},
                       {"clocks", array_of(moments.times, clock)},
                       {"steps", moments.captions}});
}

std::size_t index_from(const Yaml& text, std::size_t count) {
  const std::int64_t index = parse_integer(text.text(), text.where());
  if (index < 0 || index >= static_cast<std::int64_t>(count))
    text.refuse(fmt::format("expected a number from 0 to {}", count - 1));
  return static_cast<std::size_t>(index);
}

/// The first metric at every setting of the controls, with a ring round the one at `place`.
std::string grid_chart(const Topic& topic, const std::vector<Result>& results, std::size_t place) {
  if (results[place].metrics.empty()) return "";
  std::vector<Chart> charts =
      sweep_charts(results, {}, {{place, short_metric(results[place].metrics.front())}});
  Chart& chart = charts.at(0);
  chart.y.title = spaced(chart.y.title);
  const std::string along = chart.x.title;
  for (const Control& control : topic.controls) {
    if (control.key == along) {
      chart.x.title = control.label;
      if (!chart.x.categories.empty()) chart.x.categories = control.names;
      continue;
    }
    for (std::size_t i = 0; i < chart.series.size(); ++i)
      chart.series[i].name = (i == 0 ? control.label + ": " : "") + control.names.at(i);
  }
  ChartSeries ring{.style = ChartSeries::Style::markers};
  for (const ChartSeries& series : chart.series) {
    const auto point = std::ranges::find_if(
        series.points, [](const ChartPoint& one) { return !one.label.empty(); });
    if (point == series.points.end()) continue;
    ring.points = {{point->x, point->y}};
    ring.colour = series.colour;
  }
  if (chart.kind == Chart::Kind::curves) chart.series.push_back(ring);
  return plot_chart(chart, film_width).svg();
}

ExitStatus print_experiment(const Arguments& arguments) {
  const Topic topic = load_topic(arguments.text("NAME"));
  const std::vector<std::string>& places = arguments.all("PLACE");
  if (places.size() != topic.controls.size()) throw InputError("give a place for each control");
  std::vector<Setting> chosen;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Control& control = topic.controls[i];
    chosen.push_back(
        {control.key, control.values[index_from(Yaml::scalar(places[i]), control.values.size())]});
  }
  const std::vector<Point> points = topic.scenario.points(topic.grid());
  const auto point = std::ranges::find_if(points, [&](const Point& one) {
    return std::ranges::all_of(chosen, [&](const Setting& setting) {
      return one.find(setting.key).text() == setting.value.text();
    });
  });
  invariant(point != points.end(), "a lesson's controls span its sweep");
  // A worker lives on from one move of a slider to the next.
  static std::map<std::string, std::vector<Result>> grids;
  std::vector<Result>& results = grids[topic.name];
  if (results.empty()) results = run_sweep(topic.scenario, points);
  const auto place = static_cast<std::size_t>(point - points.begin());
  RunView view{.rerun = {load_platforms(topic.scenario, {*point}).front(), topic.scenario, *point},
               .result = results[place]};
  // A lesson does not show its scenario, so a line of that would mean nothing.
  for (StuckThread& thread : view.result.report.hang.stuck) thread.where = {};
  const Yaml extra = topic.document.find("shows");
  print(scene_json(view, extra ? extra.text() : "")
            .add("chartSvg", grid_chart(topic, results, place))
            .compact());
  return ExitStatus::done;
}

ExitStatus print_scene(const Arguments& arguments) {
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const std::vector<Point> points = scenario.points(overrides_of(arguments));
  const Point& point = points[index_from(arguments.value("--point"), points.size())];
  RunView view{.rerun = {load_platforms(scenario, {point}).front(), scenario, point,
                         job_options_of(arguments)},
               .result = run_points(scenario, {point}, arguments).front()};
  print(scene_json(view).add("points", array_of(points, std::mem_fn(&Point::text))).compact());
  return ExitStatus::done;
}

ExitStatus do_vet(const Arguments& arguments) {
  if (const Yaml platform = arguments.value("--platform")) std::ignore = Platform::load(platform);
  if (!arguments.has("SCENARIO")) return ExitStatus::done;
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const Point point = scenario.points(overrides_of(arguments)).front();
  const Platform platform = load_platforms(scenario, {point}).front();
  const JobOptions options{.supervisor = &process_supervisor()};
  // One that will be refused is forecast to take no time.
  const Forecast cost = forecast(platform, scenario, point, options.seed);
  constexpr double unnoticed = 0.2;  // seconds
  if (cost.seconds < unnoticed && !cost.may_be_slower)
    std::ignore = simulate(platform, scenario, point, options, cost);
  return ExitStatus::done;
}

}  // namespace

Command experiment_command() {
  return {.name = "experiment",
          .summary = "Run a lesson with its controls at these places",
          .examples = {"weft-classroom experiment lesson-1 4 0"},
          .options = {{.name = "NAME", .help = "Its file, without .yaml", .required = true},
                      {.name = "PLACE", .help = "From 0", .required = true, .repeats = true}},
          .run = print_experiment};
}

Command scene_command() {
  return {.name = "scene",
          .summary = "Film one point of a scenario",
          .examples = {"weft-classroom scene lesson-hang --point 0"},
          .options = with_scenario_flags(
              {{.name = "SCENARIO", .help = "A built-in name or a file", .required = true},
               {.name = "--point", .value = "N", .help = "From 0", .required = true}}),
          .run = print_scene};
}

Command vet_command() {
  return {.name = "vet",
          .summary = "Refuse a scenario or a platform for what can be seen in a moment",
          .examples = {"weft-classroom vet scenario.yaml --platform platform.yaml"},
          .options = {{.name = "SCENARIO", .help = "A file"}, flags::platform()},
          .run = do_vet};
}

}  // namespace weft
