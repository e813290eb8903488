#include <algorithm>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "cli/scenario_flags.hpp"
#include "report/run/runs.hpp"

namespace weft {
namespace {

std::vector<Point> benchmark_points(const Benchmark& benchmark, const Arguments& arguments) {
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

ExitStatus do_bench(const Arguments& arguments) {
  const Benchmark benchmark = Benchmark::load(arguments.text("NAME"), {});
  const std::vector<Point> points = benchmark_points(benchmark, arguments);
  const Presenter presenter(arguments, points.size());
  const auto results = run_points(benchmark.scenario(), points, arguments);
  presenter.present(bench_document(
      benchmark, {benchmark.scenario(), points, results, job_options_of(arguments)}));
  const bool hung = std::ranges::any_of(results, &JobReport::hung, &Result::report);
  return hung ? ExitStatus::hang : ExitStatus::done;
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
      .run = do_bench};
}

}  // namespace weft
