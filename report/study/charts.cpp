#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "analysis/study/uncertainty.hpp"
#include "report/study/view.hpp"
#include "report/study/wording.hpp"

namespace weft {
namespace {

using PointOfStanding = std::function<std::optional<ChartPoint>(const Standing&)>;

ChartPoint point_with_bar(double x, double y, const std::optional<Range>& range) {
  return {.x = x, .y = y, .low = range ? range->low : 0, .high = range ? range->high : 0};
}

/// A series for each candidate, which has the same colour in every chart.
std::vector<ChartSeries> series_by_candidate(const Comparison& comparison, ChartSeries::Style style,
                                             const PointOfStanding& point_of_standing) {
  std::vector<ChartSeries> all;
  for (const Candidate& candidate : comparison.study->candidates) {
    ChartSeries& series = all.emplace_back(ChartSeries{.name = candidate.name, .style = style});
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != &candidate) continue;
      if (auto point = point_of_standing(standing)) series.points.push_back(std::move(*point));
    }
    std::ranges::stable_sort(series.points, {}, &ChartPoint::x);
  }
  return all;
}

/// Curves against the number of nodes; or, if no candidate comes in two sizes, a bar for each.
Chart chart_by_size(const Comparison& comparison, Chart chart,
                    const PointOfStanding& point_of_standing) {
  chart.x = {.title = "nodes", .log = true};
  chart.y.log = true;
  chart.series = series_by_candidate(comparison, ChartSeries::Style::line, point_of_standing);
  if (std::ranges::any_of(chart.series, [](const auto& one) { return one.points.size() > 1; })) {
    return chart;
  }
  chart.kind = Chart::Kind::stacked;
  chart.x = {};
  chart.y.log = false;
  for (ChartSeries& series : chart.series) {
    for (ChartPoint& point : series.points) {
      chart.x.categories.push_back(fmt::format("{}, {} nodes", series.name, point.x));
      point.x = static_cast<double>(chart.x.categories.size() - 1);
    }
    series.name.clear();
  }
  return chart;
}

void add_scaling(Document& page, const Comparison& comparison) {
  page.section("Scaling");
  page.chart(chart_by_size(
      comparison,
      {.title = "Speed-up over " + comparison.baseline->name(),
       .caption =
           "All workloads, by their weights. Bars are the ranges that hold four times in five.",
       .y = {.title = "speed-up"}},
      [](const Standing& standing) -> std::optional<ChartPoint> {
        if (!standing.speed_up) return std::nullopt;
        return point_with_bar(standing.offer->nodes, *standing.speed_up, standing.range);
      }));
  std::vector<Document> parts(comparison.study->workloads.size());
  for (std::size_t w = 0; w < parts.size(); ++w) {
    parts[w].chart(
        chart_by_size(comparison,
                      {.title = fmt::format("{}, {} scaling", comparison.study->workloads[w].name,
                                            comparison.baseline->is_strong(w) ? "strong" : "weak"),
                       .y = {.title = "run time", .unit = ChartAxis::Unit::seconds}},
                      [w](const Standing& standing) -> std::optional<ChartPoint> {
                        const WorkloadRun& run = standing.offer->runs[w];
                        if (!run.outcome.ok()) return std::nullopt;
                        return point_with_bar(standing.offer->nodes, run.outcome.time.in_seconds(),
                                              range_of_time(*standing.offer, w));
                      }));
  }
  page.columns(parts);
}

void add_prices(Document& page, const Comparison& comparison) {
  const Study& study = *comparison.study;
  ChartSeries frontier{.name = "unbeaten", .style = ChartSeries::Style::dashed};
  Chart chart{.title = std::string("Speed against ") + cost_name(study),
              .caption =
                  "Each point is a cluster, labelled with its nodes. Up and to the left is "
                  "better; the dashed line joins those that no other beats on both.",
              .x = {.title = cost_name(study) +
                             (study.currency.empty() ? "" : " (" + study.currency + ")")},
              .y = {.title = "speed-up"}};
  std::set<double> prices;
  chart.series = series_by_candidate(
      comparison, ChartSeries::Style::markers,
      [&](const Standing& standing) -> std::optional<ChartPoint> {
        const Offer& offer = *standing.offer;
        if (!standing.speed_up || !offer.cost) return std::nullopt;
        prices.insert(*offer.cost);
        if (standing.unbeaten) frontier.points.push_back({*offer.cost, *standing.speed_up});
        ChartPoint point = point_with_bar(*offer.cost, *standing.speed_up, standing.range);
        point.label = std::to_string(offer.nodes);
        return point;
      });
  if (prices.empty()) return;
  // Linear axes start from zero, which crowds clusters of like price into a corner.
  chart.x.log = chart.y.log = *prices.begin() > 0;
  std::ranges::sort(frontier.points, {}, &ChartPoint::x);
  chart.series.push_back(std::move(frontier));
  if (study.budget) chart.marks.push_back({*study.budget, "budget"});
  page.section("Price");
  page.chart(chart);
  if (std::ranges::none_of(comparison.standings,
                           [](const Standing& one) { return one.work_per_money.has_value(); }))
    return;
  page.chart(chart_by_size(
      comparison,
      {.title = "Work for the money",
       .caption = std::string("Speed over ") + cost_name(*comparison.study) + ". Higher is better.",
       .y = {.title = "relative work per unit of money"}},
      [](const Standing& standing) -> std::optional<ChartPoint> {
        if (!standing.work_per_money) return std::nullopt;
        return point_with_bar(standing.offer->nodes, *standing.work_per_money,
                              standing.work_per_money_range);
      }));
}

}  // namespace

void add_study_charts(Document& page, const Comparison& comparison) {
  add_scaling(page, comparison);
  add_prices(page, comparison);
}

}  // namespace weft
