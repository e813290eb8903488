#include <fmt/core.h>

#include <algorithm>

#include "analysis/hang_report.hpp"
#include "cli/flags.hpp"
#include "cli/pictures/run_pictures.hpp"
#include "cli/result_text.hpp"
#include "cli/scenario_flags.hpp"
#include "input/text.hpp"
#include "scenarios/benchmark.hpp"

namespace weft {
namespace {

Bytes size_of(const Result& result) {
  const auto size = std::ranges::find(result.params, "size", &ParameterValue::name);
  if (const auto* count = std::get_if<std::int64_t>(&size->value)) return Bytes(*count);
  throw InputError(fmt::format("the size '{}' is not a whole number of bytes", size->text));
}

std::vector<Point> points_of(const Benchmark& benchmark, const Arguments& arguments) {
  std::vector<Setting> overrides = overrides_of(arguments);
  if (const Yaml sizes = arguments.value("--sizes")) {
    overrides.push_back(
        {"size", size_list(parse_sizes(sizes.text(), sizes.where()), sizes.where())});
  }
  std::vector<Point> points = benchmark.scenario().points(overrides);
  for (const Setting& swept : points.front().swept) {
    if (swept.key != "size") swept.value.refuse("'weft bench' sweeps only sizes; use 'weft run'");
  }
  return points;
}

Json to_json(const Benchmark& benchmark, const std::vector<Result>& results) {
  Json rows = Json::array();
  for (const Result& result : results) {
    rows.push(Json::object({{"size", size_of(result)}, {"value", benchmark.figure(result)}}));
  }
  const Result& first = results.front();
  return Json::object({{"benchmark", benchmark.name()},
                       {"platform", first.platform},
                       {"nodes", first.shape.nodes},
                       {"per_node", first.shape.per_node},
                       {"ranks", first.shape.ranks},
                       {"unit", benchmark.unit()},
                       {"results", std::move(rows)}});
}

/// The figure, then any other metrics that the real tool prints.
Table to_table(const Benchmark& benchmark, const std::vector<Result>& results) {
  const std::vector<Metric>& shown = results.front().metrics;
  std::vector<std::string> headings = {"size"};
  for (const Metric& metric : shown) headings.push_back(metric_heading(metric));
  Table table(headings);
  for (const Result& result : results) {
    std::vector<Cell> row = {size_of(result), figure_cell(benchmark.figure(result))};
    for (std::size_t i = 1; i < shown.size(); ++i)
      row.push_back(metric_cell(result.metrics, shown[i].name));
    table.add(std::move(row));
  }
  return table;
}

ExitStatus bench(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Benchmark benchmark = Benchmark::load(arguments.text("NAME"), {});
  const std::vector<Point> points = points_of(benchmark, arguments);
  const Pictures pictures(arguments, points.size());
  const auto results = run_points(benchmark.scenario(), points, arguments);
  const auto hung = std::ranges::find_if(results, &JobReport::hung, &Result::report);
  if (hung != results.end()) {
    notice(fmt::format("{} does not finish at {}. {}", benchmark.name(), to_text(size_of(*hung)),
                       trim(describe_hang(*hung))));
  } else if (format == Format::json) {
    print(to_json(benchmark, results));
  } else {
    const std::string heading =
        format == Format::table ? heading_of(benchmark.name(), results) + "\n" : "";
    print(heading + to_table(benchmark, results).text(format));
  }
  draw_runs(pictures, benchmark.scenario(), points, results, job_options_of(arguments));
  return hung == results.end() ? ExitStatus::done : ExitStatus::hang;
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .summary = "Predict a standard benchmark",
      .examples = {"weft bench osu_latency --platform ddr-8x8",
                   "weft bench osu_mbw_mr --per-node 4 --sizes 512,4KiB --format csv"},
      .options = with_timeline_flags(with_scenario_flags(
          {{.name = "NAME", .help = "A benchmark from 'weft list', or a file", .required = true},
           {.name = "--sizes",
            .value = "A:B|A,B,C",
            .help = "Doubling from A to B, or a list (default: the real tool's)"}})),
      .run = bench};
}

}  // namespace weft
