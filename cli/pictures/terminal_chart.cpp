#include "cli/pictures/terminal_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/plot.hpp"
#include "cli/table.hpp"
#include "report/chart_layout.hpp"

namespace weft {
namespace {

std::string terminal_curves(const ChartLayout& layout) {
  const Chart& chart = layout.chart;
  const bool seconds = chart.y.unit == ChartAxis::Unit::seconds;
  // Lines cannot be told apart here, so each has a plot, with the markers that follow it.
  std::vector<std::vector<PlotSeries>> plots;
  for (const ChartSeries& series : chart.series) {
    const bool markers = series.style == ChartSeries::Style::markers;
    if (!markers || plots.empty()) plots.emplace_back();
    PlotSeries one{series.name, markers ? PlotSeries::Style::markers : PlotSeries::Style::line};
    for (const ChartPoint& point : series.points)
      one.samples.push_back({Bytes(std::llround(point.x)), point.y * (seconds ? 1e6 : 1)});
    plots.back().push_back(std::move(one));
  }
  std::string text;
  for (const std::vector<PlotSeries>& plot : plots)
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
      most = std::max(most, point.y);
    }
  }
  std::ranges::stable_sort(bars, {}, [](const auto& bar) { return bar.first->x; });
  Table table({chart.x.title, "", chart.y.title, ""});
  for (const auto& [point, series] : bars) {
    std::string bar;
    for (double drawn = 0.5; drawn * most < point->y * longest_bar; ++drawn) bar += "█";
    table.add({value_text(point->x, chart.x), chart.series.size() > 1 ? series->name : "",
               Cell(point->y,
                    point->y == 0 && !point->label.empty() ? "" : value_text(point->y, chart.y)),
               bar + (bar.empty() ? "" : " ") + point->label});
  }
  return table.aligned();
}

}  // namespace

std::string terminal_chart(const Chart& chart) {
  const ChartLayout layout = lay_out(chart);
  const bool by_size = chart.x.unit == ChartAxis::Unit::bytes && chart.x.log;
  return (chart.title.empty() ? "" : chart.title + "\n\n") +
         (by_size ? terminal_curves(layout) : terminal_bars(layout));
}

}  // namespace weft
