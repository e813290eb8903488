#include "report/scores/score.hpp"

#include <fmt/core.h>

#include "report/pictures/result_charts.hpp"
#include "report/ranges.hpp"

namespace weft {
namespace {

Table scored_points_table(const Score& score, const Score* uncalibrated = nullptr) {
  const std::string& unit = score.measurement.benchmark.unit();
  const auto sources = [](const Score* of, std::size_t point) {
    return of != nullptr && predicted_range(*of, point)
               ? error_sources_json(*of->circumstances[point])
               : Json();
  };
  Table table;
  const std::vector<double> errors = score.errors();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const MeasuredPoint& point = score.measurement.points[i];
    table.record({{"size", point.size},
                  {{"measured", "measured " + unit}, point.value},
                  {{"spread", In::json}, point.spread},
                  {{"predicted", "predicted " + unit}, score.predicted[i]},
                  {"range", range_cell(predicted_range(score, i))},
                  {{"uncalibrated", In::json},
                   uncalibrated != nullptr ? Cell(uncalibrated->predicted[i]) : Cell()},
                  {"error", percent_cell(errors[i])},
                  {{"error_sources", In::json}, sources(&score, i)},
                  {{"uncalibrated_error_sources", In::json}, sources(uncalibrated, i)}});
  }
  return table;
}

Chart terminal_score_chart(const Score& score) {
  Chart chart{.x = {"", ChartAxis::Unit::bytes, true},
              .y = {score.measurement.benchmark.unit()},
              .series = {{"measured", {}, ChartSeries::Style::markers},
                         {.name = "predicted", .band = true}}};
  for (std::size_t i = 0; i < score.predicted.size(); ++i) {
    const MeasuredPoint& point = score.measurement.points[i];
    const auto size = static_cast<double>(point.size.count());
    chart.series[0].points.push_back({size, point.value});
    chart.series[1].points.push_back(predicted_point(score, i));
  }
  return chart;
}

}  // namespace

Json score_json(const Score& score, const Score* uncalibrated) {
  const Measurement& measurement = score.measurement;
  Json settings = Json::object();
  for (const Setting& setting : measurement.settings)
    settings.add(setting.key, setting.value.dump_line());
  const ErrorSummary summary = summarise(score.errors());
  return Json::object({{"label", measurement.label()},
                       {"benchmark", measurement.benchmark.name()},
                       {"nodes", measurement.shape.nodes},
                       {"per_node", measurement.shape.per_node},
                       {"ranks", measurement.shape.ranks},
                       {"map_by", std::string(name_of(measurement.shape.map_by))},
                       {"cores", Json(measurement.shape.cores)},
                       {"set", settings},
                       {"runs", measurement.runs},
                       {"use", std::string(name_of(measurement.use))},
                       {"class", std::string(name_of(measurement.error_class()))},
                       {"kind", std::string(name_of(measurement.kind()))},
                       {"unit", measurement.benchmark.unit()},
                       {"median_error", summary.median},
                       {"p90_error", summary.p90},
                       {"results", scored_points_table(score, uncalibrated).json()}});
}

Document score_points(const std::vector<Score>& scores, bool brief) {
  Document points;
  for (const Score& score : scores) {
    const Measurement& measurement = score.measurement;
    const std::string label = fmt::format(
        "{}{} ({})", measurement.label(),
        measurement.runs > 1 ? fmt::format(", the median of {} runs", measurement.runs) : "",
        measurement.use == Use::fit ? "fitted" : "not fitted");
    points.lines(label, In::text).heading(label, In::page).table(scored_points_table(score));
    points.chart(terminal_score_chart(score), In::text);
  }
  Document both;
  if (!brief) both.add(points, In::text);
  both.fold("Every point, measured and simulated", std::move(points));
  return both;
}

std::vector<Chart> verdict_charts(const Verdict& verdict, bool name_case) {
  std::vector<Chart> charts;
  for (const Score& score : verdict.scores) {
    std::vector<Chart> pair = score_charts(score, verdict.platform);
    if (pair.empty()) continue;
    if (name_case) pair.front().title = verdict.name + ": " + pair.front().title;
    const ErrorSummary errors = summarise(score.errors());
    pair.back().caption = fmt::format(
        "{}: median error {:.1f}%, 90th percentile {:.1f}%{}.",
        score.measurement.use == Use::fit ? "Fitted" : "Predicted, not fitted", 100 * errors.median,
        100 * errors.p90, passes(score) ? "" : "; above its tolerance");
    charts.insert(charts.end(), pair.begin(), pair.end());
  }
  return charts;
}

}  // namespace weft
