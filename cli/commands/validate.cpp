#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/pictures/score_pictures.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/score_view.hpp"
#include "validation/verdict.hpp"

namespace weft {
namespace {

Cell text_cell(std::string_view text) {
  return {std::string(text)};
}

Table classes_table(const std::vector<Verdict>& verdicts) {
  Table table(
      {"case", "fitted", "other benchmarks, more pairs", "collectives", "another link or limit"});
  const auto add_row = [&](const std::string& name, const std::vector<Verdict>& group) {
    std::vector<Cell> row{name};
    for (const ErrorClass error_class : error_classes) {
      const auto errors = mean_errors(group, error_class);
      row.push_back(errors
                        ? Cell(errors->median, fmt::format("{:.1f}% / {:.1f}%",
                                                           100 * errors->median, 100 * errors->p90))
                        : Cell());
    }
    table.add(std::move(row));
  };
  for (const Verdict& verdict : verdicts) add_row(verdict.name, {verdict});
  if (verdicts.size() > 1) add_row("mean", verdicts);
  return table;
}

std::string as_text(const std::vector<Verdict>& verdicts, bool curves, std::size_t failures) {
  std::string text;
  for (const Verdict& verdict : verdicts) {
    if (curves) text += curves_text(verdict.scores);
    text += fmt::format("{}\n\n{}\n", verdict.name, errors_table(verdict.scores).aligned());
  }
  text += "Error, median / 90th percentile. All but the first column are predictions.\n\n" +
          classes_table(verdicts).aligned();
  if (failures == 0) return text + "\nPassed: every median error is within its tolerance.\n";
  return text +
         fmt::format("\nFailed: the median error of {} measurement{} is above its tolerance.\n",
                     failures, failures == 1 ? "" : "s");
}

std::string as_csv(const std::vector<Verdict>& verdicts) {
  Table table({"case", "measurement", "benchmark", "nodes", "per_node", "use", "class", "unit",
               "size", "measured", "predicted", "error"});
  for (const Verdict& verdict : verdicts) {
    for (const Score& one : verdict.scores) {
      const Measurement& run = one.measurement;
      const std::vector<double> errors = one.errors();
      for (std::size_t i = 0; i < errors.size(); ++i) {
        table.add({verdict.name, run.label(), run.benchmark.name(), run.shape.nodes,
                   run.shape.per_node, text_cell(name_of(run.use)),
                   text_cell(name_of(run.error_class())), run.benchmark.unit(), run.points[i].size,
                   measured_cell(run.points[i].value), measured_cell(one.predicted[i]),
                   percent_cell(errors[i])});
      }
    }
  }
  return table.csv();
}

Json classes_json(const std::vector<Verdict>& verdicts) {
  Json classes = Json::object();
  for (const ErrorClass error_class : error_classes) {
    if (const auto errors = mean_errors(verdicts, error_class)) {
      classes.add(std::string(name_of(error_class)), Json::object({{"points", errors->points},
                                                                   {"median_error", errors->median},
                                                                   {"p90_error", errors->p90}}));
    }
  }
  return classes;
}

Json as_json(const std::vector<Case>& judged, const std::vector<Verdict>& verdicts, bool passed) {
  Json cases = Json::array();
  Json measurements = Json::array();
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    cases.push(Json::object({{"case", verdict.name},
                             {"description", judged[i].description},
                             {"source", judged[i].source},
                             {"classes", classes_json({verdict})},
                             {"warnings", verdict.notices}}));
    for (const Score& one : verdict.scores) {
      measurements.push(score_json(one)
                            .add("case", verdict.name)
                            .add("tolerance", tolerance_of(one.measurement))
                            .add("passed", passes(one)));
    }
  }
  return Json::object({{"passed", passed},
                       {"classes", classes_json(verdicts)},
                       {"cases", cases},
                       {"measurements", measurements}});
}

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
    verdicts.push_back(judge(platform, one, jobs, progress, job_options_of(arguments).engine));
  }
  return verdicts;
}

ExitStatus validate(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Pictures pictures(arguments);
  const bool named = arguments.has("CASE|FILE");
  if (!named && arguments.has("--platform")) {
    throw InputError({"--platform"}, "name the files or the case to score this platform against");
  }
  const std::vector<Case> cases =
      cases_of(named ? arguments.all("CASE|FILE") : builtin_cases(), arguments);
  const std::vector<Verdict> verdicts = judge_all(cases, arguments);
  std::size_t failures = 0;
  for (const Verdict& verdict : verdicts) {
    std::ranges::for_each(verdict.notices, notice);
    for (const Score& one : verdict.scores) failures += passes(one) ? 0U : 1U;
  }
  if (format == Format::json) print(as_json(cases, verdicts, failures == 0));
  if (format == Format::csv) print(as_csv(verdicts));
  if (format == Format::table)
    print(as_text(verdicts, verdicts.size() == 1 && !arguments.has("--brief"), failures));
  draw_verdicts(pictures, verdicts, classes_table(verdicts).rows());
  return failures == 0 ? ExitStatus::done : ExitStatus::problem_found;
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
        "The median error that a measurement may have (default: the case's own, or 10%)"}});
  options.insert(options.end(), {flags::brief(), flags::format(), flags::jobs(), flags::engine()});
  return {.name = "validate",
          .summary = "Score predictions against measurements",
          .details =
              "A case is calibrated on its 'fit' entries, and then every entry is scored. With "
              "--platform, that platform is scored as it is. Exits 1 if a median error is above "
              "its tolerance.",
          .examples = {"weft validate ddr-voltaire-2007",
                       "weft validate latency.txt bw.txt --platform fitted.yaml --tolerance 5%"},
          .options = with_picture_flags(std::move(options)),
          .run = validate};
}

}  // namespace weft
