#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"
#include "input/text.hpp"
#include "report/check/checks.hpp"
#include "report/check/real_hang.hpp"
#include "scenarios/traces/stopped.hpp"

namespace weft {
namespace {

std::optional<Variation> variation_of(const Arguments& arguments) {
  const Yaml given = arguments.value("--vary");
  if (!given) return std::nullopt;
  const std::vector<std::string_view> sides = split(given.text(), '=');
  Variation variation{.key = std::string(trim(sides[0])), .where = given.where()};
  if (sides.size() == 1) return variation;
  const std::vector<std::string_view> ends = split(sides[1], ':');
  if (sides.size() > 2 || ends.size() != 2)
    given.refuse("expected a name and a range, such as size=1:64KiB");
  variation.least = parse_size(ends[0], given.where()).count();
  variation.most = parse_size(ends[1], given.where()).count();
  if (variation.most < variation.least)
    given.refuse("the range runs backwards; put its lower end first");
  return variation;
}

/// The search covers the varied key, so the sweep need not.
std::vector<Point> points_to_check(const Scenario& scenario,
                                   const std::optional<Variation>& variation,
                                   const Arguments& arguments) {
  std::vector<Setting> overrides = overrides_of(arguments);
  std::vector<Point> points = scenario.points(overrides);
  const Yaml first = variation ? points.front().find(variation->key) : Yaml();
  if (!variation || !first) return points;
  overrides.push_back({variation->key, first});
  return scenario.points(overrides);
}

std::vector<HangCheck> check_points(const Scenario& scenario, const std::vector<Point>& points,
                                    const std::vector<Platform>& platforms,
                                    const std::optional<Variation>& variation,
                                    const Arguments& arguments) {
  const JobOptions options = job_options_of(arguments);
  std::vector<HangCheck> checks(points.size());
  ProgressBar bar(scenario.name());
  for_each_point(
      points, {options, jobs_of(arguments), bar.report()},
      [&](std::size_t i) { return forecast(platforms[i], scenario, points[i], options.seed); },
      [&](std::size_t i, const JobOptions& own) {
        checks[i] = check_for_hangs(platforms[i], scenario, points[i], variation, own);
      });
  return checks;
}

ExitStatus check_scenario(const Arguments& arguments, const Presenter& presenter) {
  const auto variation = variation_of(arguments);
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const std::vector<Point> points = points_to_check(scenario, variation, arguments);
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  const std::vector<HangCheck> checks =
      check_points(scenario, points, platforms, variation, arguments);
  const std::size_t worst = worst_check(checks);
  presenter.present(
      check_document(checks, {platforms[worst], scenario, points[worst], job_options_of(arguments)},
                     variation ? variation->key : ""));
  return checks[worst].safe() && checks[worst].doubt.empty() ? ExitStatus::done
                                                             : ExitStatus::problem_found;
}

ExitStatus do_check(const Arguments& arguments) {
  const Presenter presenter(arguments);
  try {
    return check_scenario(arguments, presenter);
  } catch (const StoppedRecording& stopped) {
    presenter.present(real_hang_document(read_real_hang(stopped.folder)));
    return ExitStatus::problem_found;
  }
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Say whether a program can hang, and from which value it does",
          .details =
              "Runs the program on the platform, and then as MPI allows any library to: with sends "
              "unbuffered, collectives synchronising or not, and messages matched in other orders. "
              "The exit status is 1 if any run hangs or leaves a request unmatched. Of a recording "
              "of a program that was stopped, it shows who waited for whom.",
          .examples = {"weft check imb_exchange --nodes 4 --set size=8 --vary size=0:64KiB"},
          .options = with_timeline_flags(with_scenario_flags(
              {{.name = "SCENARIO", .help = "A built-in name or a file", .required = true},
               {.name = "--vary",
                .value = "NAME[=A:B]",
                .help = "Find the least value of this parameter at which the program hangs"}})),
          .run = do_check};
}

}  // namespace weft
