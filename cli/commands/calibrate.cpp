#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/pictures/score_pictures.hpp"
#include "cli/progress.hpp"
#include "cli/score_view.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "platforms/fit_record.hpp"
#include "validation/contradictions.hpp"
#include "validation/record.hpp"

namespace weft {
namespace {

/// Larger collectives depend more on the library's choice of algorithm than on any cost.
constexpr int most_collective_ranks = 4;
constexpr double poor_fit = 0.1;
constexpr std::string_view what_to_check =
    "check the platform's link, bus and library, and how the ranks were placed";

/// A case says what to fit. Of files, everything is fitted but the large collectives.
std::vector<Measurement> measurements_to_fit(const Case& measured, bool from_files) {
  std::vector<Measurement> result;
  for (const Measurement& measurement : measured.measurements) {
    if (from_files && measurement.is_collective() &&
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

const char* name_of(Evidence evidence) {
  return std::array{"none", "weak", "strong"}.at(static_cast<std::size_t>(evidence));
}

std::string remark_on(const Estimate& estimate) {
  const Tunable& prior = estimate.prior;
  if (prior.threshold) return "switches " + bracket_text(estimate);
  if (estimate.on_bound) return "at its bound";
  return estimate.evidence == Evidence::weak ? "not determined" : "";
}

/// Of those that a measured point depends on.
Table estimates_table(const Calibration& calibration) {
  Table table({"parameter", "before", "fitted", "+/-", ""});
  for (const Estimate& estimate : calibration.estimates) {
    const Tunable& prior = estimate.prior;
    if (estimate.evidence == Evidence::none) continue;
    const double share = estimate.uncertainty() / estimate.value;
    table.add({prior.key,
               {prior.value, quantity_text(prior.value, prior.dimension)},
               {estimate.value, quantity_text(estimate.value, prior.dimension)},
               prior.threshold ? Cell() : percent_cell(share),
               remark_on(estimate)});
  }
  for (const auto& [key, before, value] : calibration.protocols) {
    table.add({key, before, value, Cell(), "fits better"});
  }
  return table;
}

std::string unmeasured_text(const std::vector<Estimate>& estimates) {
  constexpr std::size_t width = 88;
  std::string text;
  std::size_t column = width;
  for (const Estimate& estimate : estimates) {
    if (estimate.evidence != Evidence::none) continue;
    const std::string item = "  " + estimate.prior.key;
    if (column + item.size() > width) {
      text += '\n';
      column = 0;
    }
    text += item;
    column += item.size();
  }
  if (text.empty()) return text;
  return "\nNo measured point depends on these, so they are unchanged:" + text + "\n";
}

std::string summary_text(const Calibration& calibration, const ErrorSummary& errors,
                         const std::string& path, bool failed) {
  std::string text = fmt::format(
      "\nFitted error over {} points: median {:.1f}%, 90th percentile {:.1f}%. {} {}.\n",
      errors.points, 100 * errors.median, 100 * errors.p90, failed ? "Did not write" : "Wrote",
      path);
  if (failed) return text;
  if (errors.median > poor_fit) text += fmt::format("That is a poor fit; {}.\n", what_to_check);
  if (const auto& advice = calibration.advice) {
    text += fmt::format("\nThe measurement that would help most is {}:\n  {}\n",
                        advice->measurement.label(), advice->command);
    if (!advice->keys.empty())
      text += fmt::format("It would narrow {}.\n", join(views_of(advice->keys), ", "));
  }
  return text;
}

std::string as_csv(const Calibration& calibration) {
  Table table({"key", "before", "value", "uncertainty", "low", "high", "evidence", "size_below",
               "size_above"});
  const auto size = [](const std::optional<Bytes>& value) { return value ? Cell(*value) : Cell(); };
  for (const Estimate& one : calibration.estimates) {
    table.add({one.prior.key,
               {one.prior.value, ""},
               {one.value, ""},
               {one.uncertainty(), ""},
               {one.low, ""},
               {one.high, ""},
               name_of(one.evidence),
               size(one.size_below),
               size(one.size_above)});
  }
  for (const auto& [key, before, value] : calibration.protocols) {
    table.add(
        {key, before, value, Cell(), Cell(), Cell(), name_of(Evidence::strong), Cell(), Cell()});
  }
  return table.csv();
}

Json as_json(const Calibration& calibration, const std::vector<Score>& scores,
             const ErrorSummary& errors, std::vector<std::string> warnings,
             const std::optional<std::string>& failure) {
  warnings.insert(warnings.end(), calibration.notices.begin(), calibration.notices.end());
  Json parameters = Json::array();
  for (const Estimate& one : calibration.estimates) {
    Json entry = Json::object({{"key", one.prior.key},
                               {"value", one.value},
                               {"uncertainty", one.uncertainty()},
                               {"low", one.low},
                               {"high", one.high},
                               {"before", one.prior.value},
                               {"evidence", name_of(one.evidence)},
                               {"at_bound", one.on_bound},
                               {"threshold", one.prior.threshold}});
    if (one.prior.threshold)
      entry.add("size_below", one.size_below).add("size_above", one.size_above);
    parameters.push(std::move(entry));
  }
  Json protocols = Json::array();
  for (const auto& [key, before, value] : calibration.protocols) {
    protocols.push(Json::object({{"key", key}, {"value", value}, {"before", before}}));
  }
  Json measurements = Json::array();
  for (const Score& one : scores) measurements.push(score_json(one));
  Json next;
  if (const auto& advice = calibration.advice) {
    next = Json::object({{"benchmark", advice->measurement.benchmark.name()},
                         {"nodes", advice->measurement.shape.nodes},
                         {"per_node", advice->measurement.shape.per_node},
                         {"command", advice->command},
                         {"narrows", advice->keys}});
  }
  return Json::object({{"failure", failure},
                       {"parameters", parameters},
                       {"protocols", protocols},
                       {"median_error", errors.median},
                       {"p90_error", errors.p90},
                       {"warnings", warnings},
                       {"measure_next", next},
                       {"measurements", measurements}});
}

ExitStatus run(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Pictures pictures(arguments);
  const int jobs = jobs_of(arguments);
  const std::vector<std::string>& inputs = arguments.all("CASE|FILE");
  const std::vector<Case> cases = cases_of(inputs, arguments);
  if (cases.size() > 1) throw InputError({inputs[1]}, "calibrate fits one case at a time");
  const Case& measured = cases.front();
  const Platform platform = platform_of(measured.platform, arguments);
  const std::vector<Measurement> measurements =
      measurements_to_fit(measured, !is_case(inputs.front()));

  const std::vector<std::string> warnings = contradictions(platform, measurements);
  std::ranges::for_each(warnings, notice);
  const Calibration calibration = [&] {
    ProgressBar bar("calibrating");
    return calibrate(
        platform, measurements,
        {.jobs = jobs, .advise = true, .progress = [&](double done) { bar.show(done); }});
  }();
  const std::vector<Score> scores = score(calibration.platform, measurements, jobs);
  const ErrorSummary errors = summarise(scores, ErrorClass::fit).value_or(ErrorSummary{});

  const std::string path = arguments.text("--output");
  const std::string source =
      measured.name + (measured.source.empty() ? "" : "; " + measured.source);
  const Yaml record = calibration_record(calibration, scores, source);
  const std::optional<std::string> failure = why_fit_failed(record);
  if (!failure) {
    std::ranges::for_each(calibration.notices, notice);
    write_text(path, calibration.platform.to_file(record).dump());
  }
  const std::string summary = summary_text(calibration, errors, path, failure.has_value());

  if (format == Format::json) print(as_json(calibration, scores, errors, warnings, failure));
  if (format == Format::csv) print(as_csv(calibration));
  if (format == Format::table) {
    if (!arguments.has("--brief")) print(curves_text(scores));
    if (!failure)
      print(estimates_table(calibration).aligned() + unmeasured_text(calibration.estimates));
    print(summary);
  }
  draw_calibration(pictures, {measured.name, scores, warnings, calibration.platform}, summary,
                   estimates_table(calibration).rows());
  if (!failure) return ExitStatus::done;
  print_error(fmt::format("the fit failed: {}; {}, or leave a run out with {}", *failure,
                          what_to_check, is_case(inputs.front()) ? "'use: predict'" : "--skip"));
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
          .run = run};
}

}  // namespace weft
