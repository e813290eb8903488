#include "cli/score_view.hpp"

#include <fmt/core.h>

#include "cli/plot.hpp"
#include "validation/verdict.hpp"

namespace weft {
namespace {

std::string curve_text(const Score& score) {
  const Measurement& measurement = score.measurement;
  const std::string& unit = measurement.benchmark.unit();
  const bool fitted = measurement.use == Use::fit;
  PlotSeries measured{"measured", PlotSeries::Style::markers};
  PlotSeries predicted{"predicted", PlotSeries::Style::line};
  for (std::size_t i = 0; i < measurement.points.size(); ++i) {
    const MeasuredPoint& point = measurement.points[i];
    measured.samples.push_back({point.size, point.value});
    predicted.samples.push_back({point.size, score.predicted[i]});
  }
  const std::string repeats =
      measurement.runs > 1 ? fmt::format(", the median of {} runs", measurement.runs) : "";
  const std::string plot = log_plot({measured, predicted}, unit);
  return fmt::format("{}{} ({})\n\n{}\n{}{}", measurement.label(), repeats,
                     fitted ? "fitted" : "not fitted", points_table(score).aligned(), plot,
                     plot.empty() ? "" : "\n");
}

}  // namespace

Option flags::brief() {
  return {"--brief", "", "Leave out the table and plot of each curve"};
}

Cell percent_cell(double share) {
  return {share, fmt::format("{:.1f}%", 100 * share)};
}

Cell measured_cell(double value) {
  return {value, fmt::format("{:.{}f}", value, value < 1 ? 3 : 2)};
}

Table points_table(const Score& score) {
  const std::string& unit = score.measurement.benchmark.unit();
  Table table({"size", "measured " + unit, "predicted " + unit, "error"});
  const std::vector<double> errors = score.errors();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const MeasuredPoint& point = score.measurement.points[i];
    table.add({point.size, measured_cell(point.value), measured_cell(score.predicted[i]),
               percent_cell(errors[i])});
  }
  return table;
}

Table errors_table(const std::vector<Score>& scores) {
  Table table({"measurement", "class", "median", "p90", "tolerance", ""});
  for (const Score& one : scores) {
    const ErrorSummary errors = summarise(one.errors());
    table.add({one.measurement.label(), std::string(name_of(one.measurement.error_class())),
               percent_cell(errors.median), percent_cell(errors.p90),
               percent_cell(tolerance_of(one.measurement)), passes(one) ? "" : "FAILED"});
  }
  return table;
}

std::string curves_text(const std::vector<Score>& scores) {
  std::string text;
  for (const Score& score : scores) text += curve_text(score);
  return text;
}

Json score_json(const Score& score) {
  const Measurement& measurement = score.measurement;
  const std::vector<double> errors = score.errors();
  Json results = Json::array();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const MeasuredPoint& point = measurement.points[i];
    results.push(Json::object({{"size", point.size},
                               {"measured", point.value},
                               {"spread", point.spread},
                               {"predicted", score.predicted[i]},
                               {"error", errors[i]}}));
  }
  Json settings = Json::object();
  for (const Setting& setting : measurement.settings)
    settings.add(setting.key, setting.value.dump_line());
  const ErrorSummary summary = summarise(errors);
  return Json::object({{"label", measurement.label()},
                       {"benchmark", measurement.benchmark.name()},
                       {"nodes", measurement.shape.nodes},
                       {"per_node", measurement.shape.per_node},
                       {"ranks", measurement.shape.ranks},
                       {"map_by", std::string(name_of(measurement.shape.map_by))},
                       {"set", settings},
                       {"runs", measurement.runs},
                       {"use", std::string(name_of(measurement.use))},
                       {"class", std::string(name_of(measurement.error_class()))},
                       {"unit", measurement.benchmark.unit()},
                       {"median_error", summary.median},
                       {"p90_error", summary.p90},
                       {"results", results}});
}

}  // namespace weft
