#include "report/scores/calibration.hpp"

#include <fmt/core.h>

#include <array>

#include "input/text.hpp"
#include "report/pictures/run_view.hpp"
#include "report/scores/score.hpp"

namespace weft {
namespace {

constexpr double poor_fit_error = 0.1;

const char* evidence_name(Evidence evidence) {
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
  std::vector<std::string_view> keys;
  for (const Estimate& estimate : estimates) {
    if (estimate.evidence == Evidence::none) keys.emplace_back(estimate.prior.key);
  }
  if (keys.empty()) return "";
  return "No measured point depends on these, so they are unchanged:\n" + join(keys, ", ");
}

std::string next_measurement_text(const Calibration& calibration) {
  const auto& advice = calibration.advice;
  if (!advice) return "";
  std::string text = fmt::format("The measurement that would help most is {}:\n  {}\n",
                                 advice->measurement.label(), advice->command);
  if (advice->keys.empty()) return text;
  return text + fmt::format("It would narrow {}.\n", join(views_of(advice->keys), ", "));
}

Table every_estimate(const Calibration& calibration) {
  Table table({"key", "before", "value", "uncertainty", "low", "high", "evidence", "size_below",
               "size_above"});
  for (const Estimate& one : calibration.estimates) {
    table.add({one.prior.key, one.prior.value, one.value, one.uncertainty(), one.low, one.high,
               evidence_name(one.evidence), one.size_below, one.size_above});
  }
  for (const auto& [key, before, value] : calibration.protocols)
    table.add({key, before, value, {}, {}, {}, evidence_name(Evidence::strong), {}, {}});
  return table;
}

Json estimate_json(const Estimate& one) {
  Json entry = Json::object({{"key", one.prior.key},
                             {"value", one.value},
                             {"uncertainty", one.uncertainty()},
                             {"low", one.low},
                             {"high", one.high},
                             {"before", one.prior.value},
                             {"evidence", evidence_name(one.evidence)},
                             {"at_bound", one.on_bound},
                             {"threshold", one.prior.threshold}});
  if (one.prior.threshold)
    entry.add("size_below", one.size_below).add("size_above", one.size_above);
  return entry;
}

Json next_measurement_json(const Calibration& calibration) {
  const auto& advice = calibration.advice;
  if (!advice) return {};
  return Json::object({{"benchmark", advice->measurement.benchmark.name()},
                       {"nodes", advice->measurement.shape.nodes},
                       {"per_node", advice->measurement.shape.per_node},
                       {"command", advice->command},
                       {"narrows", advice->keys}});
}

}  // namespace

Document calibration_document(const Calibration& calibration, const Verdict& fit,
                              const std::optional<std::string>& failure, const std::string& path,
                              bool brief) {
  const ErrorSummary errors = summarise(fit.scores, ErrorClass::fit).value_or(ErrorSummary{});
  std::string conclusion = fmt::format(
      "Fitted error over {} points: median {:.1f}%, 90th percentile {:.1f}%. {} {}.", errors.points,
      100 * errors.median, 100 * errors.p90, failure ? "Did not write" : "Wrote", path);
  if (!failure && errors.median > poor_fit_error)
    conclusion += fmt::format("\nThat is a poor fit; {}.", what_to_check_in_a_fit);

  Document document;
  document.title = "Calibration to " + fit.name;
  document.subtitle = "The platform " + fit.platform.name() + ", fitted to measurements";
  const auto charts = [&fit, failed = failure.has_value()] {
    std::vector<Chart> all = verdict_charts(fit);
    for (Chart& chart : all) {
      if (failed) chart.marks.clear();  // the thresholds are estimates too
    }
    return all;
  };
  document.verdict(failure ? "The fit failed: " + *failure + ".\n" + conclusion : conclusion,
                   failure.has_value(), In::page);
  document.later(In::page, [&fit, charts](Document& page) {
    page.text(
        "These are the errors of a fit. `weft validate` on measurements that were not fitted says "
        "how well the platform predicts.");
    for (const std::string& message : fit.notices) page.note("Note: " + message);
    add_charts(page.section("The fit"), charts());
    page.note(how_to_read_scores);
  });
  document.add(score_points(fit.scores, brief));
  if (!failure) {
    document.section("Parameters", In::page).table(estimates_table(calibration));
    document.text(unmeasured_text(calibration.estimates));
    document.later(In::page, [&fit](Document& page) { add_platform(page, fit.platform); });
  }
  document.lines(conclusion, In::text).section("What to measure next", In::page);
  if (!failure) document.preformatted(next_measurement_text(calibration));
  document.later(In::plot, [charts](Document& plot) { add_plot(plot, charts(), {}); });

  Table protocols({"key", "value", "before"});
  for (const auto& [key, before, value] : calibration.protocols)
    protocols.add({key, value, before});
  std::vector<std::string> warnings = fit.notices;
  warnings.insert(warnings.end(), calibration.notices.begin(), calibration.notices.end());
  document.data("failure", failure)
      .data("parameters", array_of(calibration.estimates, estimate_json));
  document.table("protocols", std::move(protocols), In::json);
  document.data("median_error", errors.median).data("p90_error", errors.p90);
  document.data("warnings", warnings).data("measure_next", next_measurement_json(calibration));
  document.data("measurements",
                array_of(fit.scores, [](const Score& one) { return score_json(one); }));
  document.table(every_estimate(calibration), In::csv);
  return document;
}

}  // namespace weft
