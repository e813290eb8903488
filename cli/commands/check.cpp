#include <fmt/core.h>

#include <algorithm>

#include "analysis/hang_check.hpp"
#include "analysis/hang_report.hpp"
#include "cli/flags.hpp"
#include "cli/pictures/run_pictures.hpp"
#include "cli/progress.hpp"
#include "cli/result_json.hpp"
#include "cli/result_text.hpp"
#include "cli/scenario_flags.hpp"
#include "input/text.hpp"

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
std::vector<Point> points_of(const Scenario& scenario, const std::optional<Variation>& variation,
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
      points, jobs_of(arguments), [&](double done) { bar.show(done); },
      [&](std::size_t i, const ProgressReport& /*progress*/) {
        checks[i] = check_for_hangs(platforms[i], scenario, points[i], variation, options);
      });
  return checks;
}

/// The one to show in full: that which hangs soonest, else any that hangs, else any that is unsafe,
/// else any whose orders were only sampled.
const HangCheck& worst_of(const std::vector<HangCheck>& checks) {
  return *std::ranges::min_element(checks, {}, [](const HangCheck& check) {
    return std::tuple(check.safe(), !check.hung || check.only_unbuffered, !check.hangs_from(),
                      check.hangs_from(), check.safe() && check.orders.sampled == 0);
  });
}

/// "all" or "sampled"; of a program that is not safe, the search ends where that shows.
const char* coverage_of(const HangCheck& check) {
  return !check.safe() ? "until-unsafe" : check.orders.sampled > 0 ? "sampled" : "all";
}

Json tried_json(const HangCheck& check) {
  const TriedValues& values = check.values;
  return Json::object({{"orders", check.orders.count},
                       {"coverage", coverage_of(check)},
                       {"most_failed_tests", check.orders.most_failures},
                       {"finishes_at", values.with(Fate::finishes)},
                       {"hangs_at", values.with(Fate::hangs)},
                       {"refused", values.with(Fate::refused)}});
}

Json add_findings(Json object, const HangCheck& check) {
  const JobReport& report = check.hung ? check.hung->report : check.given.report;
  const Flaw shown = check.flaw.value_or(Flaw{.hang = report.hang, .unmatched = report.unmatched});
  Json workarounds = Json::array();
  for (const Workaround& change : check.workarounds) {
    workarounds.push(Json::object({{"key", change.key},
                                   {"native_name", change.native_name},
                                   {"present", change.present},
                                   {"needed", change.needed}}));
  }
  object.add("safe", check.safe()).add("hangs", check.given.report.hung);
  object.add("blame", check.safe() ? Json() : Json(name_of(check.blame())));
  object.add("hazard", check.safe() ? Json() : Json(name_of(check.hazard)));
  object.add("hangs_from", check.hangs_from());
  object.add("threshold", check.hangs_from() ? Json(check.values.has_threshold()) : Json());
  object.add("unsafe_from", check.unsafe_from).add("searched_to", check.values.greatest());
  object.add("tried", tried_json(check));
  object.add("cycle", shown.hang.cycle).add("workarounds", std::move(workarounds));
  object.add("hang", hang_json(shown.hang, check.flaw ? check.blame() : blame_for(shown.hang)));
  object.add("unmatched", unmatched_json(shown.unmatched));
  object.add("order", shown.order).add("problems", shown.problems);
  return object;
}

Json to_json(const std::vector<HangCheck>& checks) {
  Json entries = Json::array();
  for (const HangCheck& check : checks) {
    entries.push(add_findings(Json::object({{"params", params_json(check.given)}}), check));
  }
  return add_findings(Json::object(), worst_of(checks)).add("results", std::move(entries));
}

Table to_table(const std::vector<HangCheck>& checks) {
  std::vector<std::string> headings = swept_names(checks.front().given);
  headings.insert(headings.end(), {"safe", "status", "hangs_from", "blame", "hazard", "orders"});
  Table table(headings);
  for (const HangCheck& check : checks) {
    std::vector<Cell> row = swept_cells(check.given);
    row.insert(row.end(),
               {check.safe() ? "yes" : "no", check.given.status(),
                check.hangs_from() ? Cell(*check.hangs_from()) : Cell(),
                check.safe() ? "" : name_of(check.blame()),
                check.safe() ? "" : name_of(check.hazard), check.safe() ? coverage_of(check) : ""});
    table.add(std::move(row));
  }
  return table;
}

std::string to_text(const Scenario& scenario, const std::vector<HangCheck>& checks,
                    const std::string& varied) {
  std::vector<Result> runs(checks.size());
  std::ranges::transform(checks, runs.begin(), &HangCheck::given);
  const HangCheck& worst = worst_of(checks);
  std::string text = heading_of(scenario.name(), runs) + "\n";
  if (checks.size() > 1) {
    text += to_table(checks).aligned() + "\n";
    text += worst.safe()
                ? fmt::format("All {} points are safe as far as they were tried. With {}:\n",
                              checks.size(), point_text(worst.given))
                : fmt::format("With {}:\n", point_text(worst.given));
  }
  return text + describe_check(worst, varied);
}

ExitStatus check(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const auto variation = variation_of(arguments);
  const Scenario scenario = Scenario::load(arguments.text("SCENARIO"), {});
  const Pictures pictures(arguments);
  const std::vector<Point> points = points_of(scenario, variation, arguments);
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  const std::vector<HangCheck> checks =
      check_points(scenario, points, platforms, variation, arguments);
  for (const HangCheck& one : checks) {
    for (const std::string& message : one.given.report.notices) notice(message);
  }
  if (format == Format::json) {
    print(to_json(checks));
  } else {
    print(format == Format::csv ? to_table(checks).csv()
                                : to_text(scenario, checks, variation ? variation->key : ""));
  }
  const auto worst = static_cast<std::size_t>(&worst_of(checks) - checks.data());
  draw_check(pictures, checks[worst],
             {platforms[worst], scenario, points[worst], job_options_of(arguments)}, variation,
             to_table(checks).rows());
  return checks[worst].safe() ? ExitStatus::done : ExitStatus::problem_found;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Say whether a program can hang, and from which value it does",
          .details =
              "Runs the program on the platform, and then as MPI allows any library to: with sends "
              "unbuffered, collectives synchronising or not, and messages matched in other orders. "
              "The exit status is 1 if any run hangs or leaves a request unmatched.",
          .examples = {"weft check imb_exchange --nodes 4 --set size=8 --vary size=0:64KiB"},
          .options = with_timeline_flags(with_scenario_flags(
              {{.name = "SCENARIO", .help = "A built-in name or a file", .required = true},
               {.name = "--vary",
                .value = "NAME[=A:B]",
                .help = "Find the least value of this parameter at which the program hangs"}})),
          .run = check};
}

}  // namespace weft
