#include <fmt/core.h>

#include <algorithm>

#include "analysis/hang_report.hpp"
#include "cli/flags.hpp"
#include "cli/pictures/run_pictures.hpp"
#include "cli/result_json.hpp"
#include "cli/result_text.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/store_flags.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The hangs and the lost messages of the first few points that have any.
std::string describe_trouble(const std::vector<Result>& results) {
  constexpr int most_points = 4;
  std::string text;
  int points = 0;
  for (const Result& result : results) {
    if (!result.report.hung && result.report.unmatched.empty()) continue;
    if (++points > most_points) continue;
    text += results.size() > 1 ? fmt::format("\nWith {}:\n", point_text(result)) : "\n";
    text +=
        result.report.hung ? describe_hang(result) : describe_unmatched(result.report.unmatched);
  }
  if (points > most_points) {
    text += fmt::format("\nTo see one of the other {} such points, pick it with --set.\n",
                        points - most_points);
  }
  return text;
}

void print_results(const Scenario& scenario, const std::vector<Result>& results, Format format) {
  if (format == Format::json) {
    Json entries = Json::array();
    for (const Result& result : results) entries.push(to_json(result));
    print(Json::object().add("scenario", scenario.name()).add("results", std::move(entries)));
  } else if (format == Format::csv) {
    print(sweep_table(results, format));
  } else {
    const std::string_view about = trim(scenario.about());
    print(heading_of(scenario.name(), results) +
          (about.empty() ? "\n" : fmt::format("\n{}\n\n", about)) +
          (results.size() == 1 ? describe_run(results.front()) : sweep_table(results, format)) +
          describe_trouble(results));
  }
}

ExitStatus run(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const std::vector<Point> points = scenario.points(overrides_of(arguments));
  const Pictures pictures(arguments, points.size());
  const auto results = run_stored_points(scenario, points, arguments);
  if (arguments.has("--shard")) return ExitStatus::done;
  print_results(scenario, results, format);
  draw_runs(pictures, scenario, points, results, job_options_of(arguments));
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
          .run = run};
}

}  // namespace weft
