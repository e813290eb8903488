#include "cli/scenario_flags.hpp"

#include "cli/flags.hpp"
#include "cli/machine.hpp"
#include "cli/progress.hpp"

namespace weft {

std::vector<Option> with_scenario_flags(std::vector<Option> own) {
  own.insert(own.end(), {flags::platform(), flags::nodes(), flags::per_node(), flags::ranks(),
                         flags::map_by(), flags::cores(), flags::set(), flags::format(),
                         flags::jobs(), flags::seed(), flags::engine()});
  return own;
}

std::vector<Setting> overrides_of(const Arguments& arguments) {
  std::vector<Setting> overrides = settings_of(arguments);
  for (const auto& [flag, key] : {std::pair{"--platform", "platform"},
                                  {"--nodes", "nodes"},
                                  {"--per-node", "per_node"},
                                  {"--ranks", "ranks"},
                                  {"--map-by", "map_by"}}) {
    if (const Yaml value = arguments.value(flag)) overrides.push_back({key, value});
  }
  if (const Yaml cores = cores_of(arguments)) overrides.push_back({"cores", cores});
  return overrides;
}

JobOptions job_options_of(const Arguments& arguments) {
  JobOptions options{.supervisor = &process_supervisor(), .with_ranges = true};
  options.seed = seed_of(arguments).value_or(options.seed);
  if (wants_simgrid(arguments)) options.engine = arguments.simgrid();
  return options;
}

std::vector<Result> run_points(const Scenario& scenario, const std::vector<Point>& points,
                               const Arguments& arguments) {
  std::vector<Result> results;
  {
    ProgressBar bar(scenario.name());
    results =
        run_sweep(scenario, points, {job_options_of(arguments), jobs_of(arguments), bar.report()});
  }
  for (const Result& result : results) {
    for (const std::string& message : result.report.notices) notice(message);
  }
  return results;
}

}  // namespace weft
