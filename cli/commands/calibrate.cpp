#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/presenter.hpp"
#include "cli/progress.hpp"
#include "input/files.hpp"
#include "platforms/fit_record.hpp"
#include "report/scores/calibration.hpp"
#include "validation/contradictions.hpp"

namespace weft {
namespace {

/// A case says what to fit. Of files, everything is fitted but the large collectives.
std::vector<Measurement> measurements_to_fit(const Case& measured, bool from_files) {
  std::vector<Measurement> result;
  for (const Measurement& measurement : measured.measurements) {
    const bool on_gpus = measurement.benchmark.uses_gpus();
    if (from_files && on_gpus && measurement.shape.nodes > 2) {
      notice(
          "NCCL's runs on more than two nodes are not fitted; 'weft validate' shows how well they "
          "are predicted");
    } else if (from_files && !on_gpus && measurement.is_collective() &&
               measurement.shape.ranks > most_collective_ranks) {
      notice(
          fmt::format("collectives on more than {} ranks are not fitted; 'weft validate' shows "
                      "how well they are predicted",
                      most_collective_ranks));
    } else if (measurement.use == Use::fit) {
      result.push_back(measurement);
    }
  }
  return result;
}

ExitStatus do_calibrate(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const int jobs = jobs_of(arguments);
  const std::vector<std::string>& inputs = arguments.all("CASE|FILE");
  const std::vector<Case> cases = cases_of(inputs, arguments);
  if (cases.size() > 1) throw InputError({inputs[1]}, "calibrate fits one case at a time");
  const Case& measured = cases.front();
  const Platform platform = platform_of(measured.platform, arguments);
  const std::vector<Measurement> measurements =
      measurements_to_fit(measured, !is_case(inputs.front()));

  for (const Measurement& one : measurements) {
    if (const std::string why = objection_to(one.facts, platform); !why.empty())
      throw InputError(one.where, "this log cannot be fitted, since " + why);
  }
  const std::vector<std::string> warnings = contradictions(platform, measurements);
  std::ranges::for_each(warnings, notice);
  const Calibration calibration = [&] {
    ProgressBar bar("calibrating");
    return calibrate(platform, measurements,
                     {.jobs = jobs, .advise = true, .progress = bar.report()});
  }();
  const Verdict fit{
      measured.name,
      score(calibration.platform, measurements, jobs, ProgressBar("scoring").report()), warnings,
      calibration.platform};

  const std::string path = arguments.text("--output");
  const std::string source =
      measured.name + (measured.source.empty() ? "" : "; " + measured.source);
  const Yaml record = calibration_record(calibration, fit.scores, source);
  const std::optional<std::string> failure = why_fit_failed(record);
  if (!failure) {
    std::ranges::for_each(calibration.notices, notice);
    write_text(path, calibration.platform.to_file(record).dump());
  }
  presenter.present(
      calibration_document(calibration, fit, failure, path, arguments.has("--brief")));
  if (!failure) return ExitStatus::done;
  print_error(fmt::format("the fit failed: {}; {}, or leave a run out with {}", *failure,
                          what_to_check_in_a_fit,
                          is_case(inputs.front()) ? "'use: predict'" : "--skip"));
  return ExitStatus::problem_found;
}

}  // namespace

Command calibrate_command() {
  std::vector<Option> options = flags::measured_files();
  options.insert(options.begin(), {{.name = "CASE|FILE",
                                    .help = "A case, or files of benchmark output",
                                    .required = true,
                                    .repeats = true},
                                   flags::output("The fitted platform to write")});
  options.insert(options.end(), {flags::brief(), flags::format(), flags::jobs()});
  return {.name = "calibrate",
          .summary = "Fit a platform to measurements",
          .details =
              "Fits the costs of the host, adapter and library, and leaves the datasheet alone. "
              "Files need --platform, and --nodes and --per-node for runs of more than two ranks. "
              "Exits 1, and writes no platform, if the fit cannot follow the measurements.",
          .examples = {"weft calibrate ddr-voltaire-2007 -o fitted.yaml",
                       "weft calibrate latency.txt bw.txt --platform cluster.yaml -o fitted.yaml"},
          .options = with_picture_flags(std::move(options)),
          .run = do_calibrate};
}

}  // namespace weft
