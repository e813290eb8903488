#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/presenter.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"
#include "report/scores/validation.hpp"

namespace weft {
namespace {

std::vector<Verdict> judge_all(std::vector<Case> cases, const Arguments& arguments) {
  std::optional<double> tolerance;
  if (const Yaml given = arguments.value("--tolerance")) tolerance = parse_tolerance(given);
  const int jobs = jobs_of(arguments);
  std::vector<Verdict> verdicts;
  ProgressBar bar("validating");
  for (Case& one : cases) {
    for (Measurement& measurement : one.measurements) {
      if (tolerance) measurement.tolerance = tolerance;
    }
    const auto progress = [&](double done) {
      bar.show((static_cast<double>(verdicts.size()) + done) / static_cast<double>(cases.size()));
    };
    const Platform platform = platform_of(one.platform, arguments);
    const auto judge = arguments.has("--platform") ? judge_as_it_is : calibrate_and_judge;
    verdicts.push_back(judge(
        platform, one, {jobs, progress, job_options_of(arguments).engine, arguments.has("--all")}));
  }
  return verdicts;
}

void drop_long_runs(std::vector<Case>& cases) {
  constexpr int most_ranks = 128;
  std::size_t dropped = 0;
  for (Case& one : cases) {
    dropped += std::erase_if(one.measurements, [](const Measurement& measurement) {
      return measurement.shape.ranks > most_ranks;
    });
  }
  notice(fmt::format("leaving out {} runs of more than {} ranks; --all scores them too", dropped,
                     most_ranks));
}

ExitStatus do_validate(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const bool named = arguments.has("CASE|FILE");
  if (!named && arguments.has("--platform")) {
    throw InputError({"--platform"}, "name the files or the case to score this platform against");
  }
  if (arguments.has("--all") && arguments.has("--platform"))
    throw InputError({"--all"}, "--platform is scored only as it is, and in full; leave this out");
  std::vector<Case> cases =
      cases_of(named ? arguments.all("CASE|FILE") : builtin_cases(), arguments);
  if (!named && !arguments.has("--all")) drop_long_runs(cases);
  const std::vector<Verdict> verdicts = judge_all(cases, arguments);
  presenter.present(validation_document(cases, verdicts, arguments.has("--brief")));
  const bool passed = std::ranges::all_of(
      verdicts, [](const Verdict& verdict) { return std::ranges::all_of(verdict.scores, passes); });
  return passed ? ExitStatus::done : ExitStatus::problem_found;
}

}  // namespace

Command validate_command() {
  std::vector<Option> options = flags::measured_files();
  options.insert(
      options.begin(),
      {{.name = "CASE|FILE",
        .help = "Cases, or files of benchmark output (default: the built-in cases)",
        .repeats = true},
       {"--tolerance", "PERCENT",
        "The median error that a measurement may have (default: the case's own, or 10%)"},
       {"--all", "",
        "Score the built-in cases' long runs too, and each case uncalibrated as well"}});
  options.insert(options.end(), {flags::brief(), flags::format(), flags::jobs(), flags::engine()});
  return {.name = "validate",
          .summary = "Score predictions against measurements",
          .details =
              "A case is calibrated on its 'fit' entries, and then every entry is scored; a "
              "built-in one without the values that the catalogue learnt from it. With "
              "--platform, that platform is scored as it is. Exits 1 if a median error is above "
              "its tolerance.",
          .examples = {"weft validate ddr-voltaire-2007",
                       "weft validate latency.txt bw.txt --platform fitted.yaml --tolerance 5%"},
          .options = with_picture_flags(std::move(options)),
          .run = do_validate};
}

}  // namespace weft
