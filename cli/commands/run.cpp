#include <algorithm>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/store_flags.hpp"
#include "report/run/runs.hpp"

namespace weft {
namespace {

ExitStatus do_run(const Arguments& arguments) {
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const std::vector<Point> points = scenario.points(overrides_of(arguments));
  const Presenter presenter(arguments, points.size());
  const auto results = run_stored_points(scenario, points, arguments);
  if (arguments.has("--shard")) return ExitStatus::done;
  presenter.present(run_document({scenario, points, results, job_options_of(arguments)}));
  const bool hung = std::ranges::any_of(results, &JobReport::hung, &Result::report);
  return hung ? ExitStatus::hang : ExitStatus::done;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Simulate each point of a scenario's sweep",
          .details =
              "The exit status is 3 if a simulated program hangs; the results are still printed.",
          .examples = {"weft run halo-3d --nodes 4 --per-node 2",
                       "weft run osu_bw --set size=64KiB --set network.link=sdr-4x --format json"},
          .options = with_timeline_flags(with_store_flags(with_scenario_flags(
              {{.name = "SCENARIO", .help = "A built-in name or a file", .required = true}}))),
          .run = do_run};
}

}  // namespace weft
