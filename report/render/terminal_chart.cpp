#include "report/render/terminal_chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/document.hpp"
#include "report/render/chart_layout.hpp"

namespace weft {
namespace {

std::string terminal_curves(const ChartLayout& layout) {
  const Chart& chart = layout.chart;
  const bool seconds = chart.y.unit == ChartAxis::Unit::seconds;
  // Lines cannot be told apart here, so each has a plot, with the markers beside it.
  const auto is_line = [](const ChartSeries& one) {
    return one.style != ChartSeries::Style::markers;
  };
  std::vector<std::vector<ChartSeries>> plots(1);
  for (ChartSeries series : chart.series) {
    if (is_line(series) && std::ranges::any_of(plots.back(), is_line)) plots.emplace_back();
    for (ChartPoint& point : series.points) {
      for (double* value : {&point.y, &point.low, &point.high}) *value *= seconds ? 1e6 : 1;
    }
    plots.back().push_back(std::move(series));
  }
  std::string text;
  for (const std::vector<ChartSeries>& plot : plots)
    text += (text.empty() ? "" : "\n") + log_plot(plot, seconds ? "time (us)" : chart.y.title);
  for (const ChartMark& mark : chart.marks) {
    const std::string place = value_text(mark.x, chart.x);
    text += fmt::format("{:10}{}{}\n", "", mark.label,
                        mark.label.ends_with(place) ? "" : " from " + place);
  }
  return text;
}

std::string terminal_bars(const ChartLayout& layout) {
  constexpr double longest_bar = 36;
  const Chart& chart = layout.chart;
  std::vector<std::pair<const ChartPoint*, const ChartSeries*>> bars;
  double most = 0;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      bars.emplace_back(&point, &series);
      most = std::max(most, std::max(point.y, point.high));
    }
  }
  std::ranges::stable_sort(bars, {}, [](const auto& bar) { return bar.first->x; });
  bool any_range = false;
  Table table({chart.x.title, "", chart.y.title, ""});
  for (const auto& [point, series] : bars) {
    std::string bar;
    const bool has_range = point->high > point->low;
    double drawn = 0.5;
    const auto draw_to = [&](double value, const char* shade) {
      for (; drawn * most < value * longest_bar; ++drawn) bar += shade;
    };
    draw_to(has_range ? point->low : point->y, "█");
    draw_to(point->y, "▓");
    draw_to(has_range ? point->high : 0, "░");
    any_range = any_range || has_range;
    table.add({value_text(point->x, chart.x), chart.series.size() > 1 ? series->name : "",
               Cell(point->y,
                    point->y == 0 && !point->label.empty() ? "" : value_text(point->y, chart.y)),
               bar + (bar.empty() ? "" : " ") + point->label});
  }
  return Document()
      .table(std::move(table))
      .note(any_range ? "▓░ is the range: ▓ below the figure, and ░ above it." : "")
      .render(Format::table);
}

}  // namespace

std::string terminal_chart(const Chart& chart) {
  const ChartLayout layout = lay_out(chart);
  const bool by_size = chart.x.unit == ChartAxis::Unit::bytes && chart.x.log;
  return (chart.title.empty() ? "" : chart.title + "\n\n") +
         (by_size ? terminal_curves(layout) : terminal_bars(layout));
}

}  // namespace weft
