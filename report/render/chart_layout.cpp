#include "report/render/chart_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "sim/units.hpp"

namespace weft {
namespace {

using AxisUnit = ChartAxis::Unit;

constexpr double most_ticks = 9;

std::string plain_text(double value) {
  const double size = std::abs(value);
  if (size < 1e4 || size >= 1e15) return fmt::format("{:.4g}", value);
  const int step = static_cast<int>(std::log10(size * 1.0001) / 3);
  return fmt::format("{:.4g}{}", value / std::pow(1e3, step), " kMGT"[std::min(step, 4)]);
}

std::string unit_text(double value, AxisUnit unit) {
  if (unit == AxisUnit::share) return fmt::format("{:.4g}%", 100 * value);
  if (unit == AxisUnit::bytes && std::abs(value) < 1e18) return to_text(Bytes(std::llround(value)));
  if (unit != AxisUnit::seconds) return plain_text(value);
  return std::abs(value) < 1e3 ? to_text(Time(std::llround(value * 1e12)))
                               : plain_text(value) + " s";
}

/// The least of 1, 2 and 5 times a power of ten that cuts `span` into six parts or fewer.
double round_step(double span) {
  const double decade = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (span / (factor * decade) <= 6.0001) return factor * decade;
  }
  return 10 * decade;
}

AxisScale rounded_scale(double low, double high, AxisUnit unit) {
  if (high <= low) high = low + (low == 0 ? 1 : std::abs(low));
  const double step = round_step(high - low);
  return linear_scale(std::floor(low / step + 1e-6) * step, std::ceil(high / step - 1e-6) * step,
                      unit);
}

AxisScale log_scale(double low, double high, AxisUnit unit) {
  const double margin = high > low ? std::pow(high / low, 0.04) : 2;
  AxisScale scale{low / margin, high * margin, true};
  const double base = unit == AxisUnit::bytes ? 2 : 10;
  const double powers = std::log(scale.max / scale.min) / std::log(base);
  const int stride = static_cast<int>(std::ceil(powers / most_ticks));
  std::vector<double> factors = {1};
  if (base == 10 && powers < 3) factors = {1, 2, 5};
  const int first = static_cast<int>(std::floor(std::log(scale.min) / std::log(base) / stride));
  for (int power = first * stride; std::pow(base, power) <= scale.max; power += stride) {
    for (const double factor : factors) {
      const double value = factor * std::pow(base, power);
      const bool whole = unit != AxisUnit::bytes || value >= 1;
      if (value >= scale.min && value <= scale.max && whole)
        scale.ticks.push_back({value, unit_text(value, unit)});
    }
  }
  if (scale.ticks.size() < 3 && base == 10)
    scale.ticks = linear_scale(scale.min, scale.max, unit).ticks;
  return scale;
}

AxisScale category_scale(const std::vector<std::string>& categories) {
  AxisScale scale{-0.5, static_cast<double>(categories.size()) - 0.5};
  for (std::size_t i = 0; i < categories.size(); ++i)
    scale.ticks.push_back({static_cast<double>(i), categories[i]});
  return scale;
}

/// A few well spread values, such as node counts, are better ticks than round numbers.
void tick_at_values(AxisScale& scale, const std::vector<double>& sorted, AxisUnit unit) {
  if (sorted.size() > static_cast<std::size_t>(most_ticks)) return;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (scale.place(sorted[i]) - scale.place(sorted[i - 1]) < 0.09) return;
  }
  scale.ticks.clear();
  for (const double value : sorted) scale.ticks.push_back({value, unit_text(value, unit)});
}

AxisScale x_scale(const Chart& chart) {
  if (!chart.x.categories.empty()) return category_scale(chart.x.categories);
  std::vector<double> values;
  bool joined = false;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) values.push_back(point.x);
    joined = joined || series.style == ChartSeries::Style::line;
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const double low = values.front();
  const double high = values.back();
  const double margin = (high - low) / 25;
  AxisScale scale = chart.x.log ? log_scale(low, high, chart.x.unit)
                    : joined && high > low
                        ? linear_scale(low - margin, high + margin, chart.x.unit)
                        : rounded_scale(std::min(low, 0.0), high + margin, chart.x.unit);
  if (joined) tick_at_values(scale, values, chart.x.unit);
  return scale;
}

AxisScale y_scale(const Chart& chart) {
  std::vector<double> values;
  std::map<double, double> stacks;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      values.push_back(chart.kind == Chart::Kind::stacked ? stacks[point.x] += point.y : point.y);
      if (point.high > point.low) values.insert(values.end(), {point.low, point.high});
    }
  }
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  if (!chart.y.log) return rounded_scale(std::min(low, 0.0), std::max(high, 0.0), chart.y.unit);
  return log_scale(chart.kind == Chart::Kind::curves ? low : low / 2, high, chart.y.unit);
}

bool can_show(double value, const ChartAxis& axis) {
  if (!axis.categories.empty())
    return value >= 0 && value < static_cast<double>(axis.categories.size());
  return std::abs(value) < 1e100 && (!axis.log || value > 1e-100);
}

}  // namespace

double AxisScale::place(double value) const {
  return log ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

AxisScale linear_scale(double min, double max, ChartAxis::Unit unit) {
  AxisScale scale{min, max};
  const double step = round_step(max - min);
  const double first = std::ceil(min / step - 1e-6);
  for (int i = 0; i <= most_ticks && (first + i) * step <= max + step / 1e6; ++i) {
    const double value = (first + i) * step + 0.0;  // never -0
    scale.ticks.push_back({value, unit_text(value, unit)});
  }
  return scale;
}

ChartLayout lay_out(Chart chart) {
  int index = 0;
  for (ChartSeries& series : chart.series) {
    if (series.colour < 0) series.colour = index;
    ++index;
    std::erase_if(series.points, [&](const ChartPoint& point) {
      return !can_show(point.x, chart.x) || !can_show(point.y, chart.y);
    });
    for (ChartPoint& point : series.points) {
      if (!can_show(point.low, chart.y) || !can_show(point.high, chart.y))
        point.low = point.high = 0;
    }
    series.band =
        series.band && series.points.size() > 1 &&
        std::ranges::any_of(series.points, [](const auto& one) { return one.high > one.low; });
  }
  AxisScale x = x_scale(chart);
  AxisScale y = y_scale(chart);
  std::erase_if(chart.marks,
                [&](const ChartMark& mark) { return !(mark.x > x.min && mark.x < x.max); });
  int crowding = 0;  // at the top, less that at the foot
  bool lines = false;
  for (const ChartSeries& series : chart.series) {
    lines = lines || series.style == ChartSeries::Style::line;
    for (const ChartPoint& point : series.points) {
      const bool beside_mark = std::ranges::any_of(chart.marks, [&](const ChartMark& mark) {
        return std::abs(x.place(point.x) - x.place(mark.x) - 0.1) < 0.25;
      });
      const double height = y.place(point.y);
      if (beside_mark)
        crowding += static_cast<int>(height > 0.85) - static_cast<int>(height < 0.15);
    }
  }
  const bool labels_left = lines && chart.kind == Chart::Kind::curves;
  return {std::move(chart), std::move(x), std::move(y), crowding > 0, labels_left};
}

std::string value_text(double value, const ChartAxis& axis) {
  return axis.categories.empty() ? unit_text(value, axis.unit)
                                 : axis.categories[static_cast<std::size_t>(value)];
}

const char* palette(int index) {
  // Okabe and Ito's colours, with a darker yellow and a slate for their black; then eight more.
  constexpr std::array colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
                                  "#4b5563", "#b8a900", "#7b4fa3", "#8c564b", "#a3c76d", "#aa3355",
                                  "#1b3a6b", "#f2b8a0", "#0f5c4d", "#b5bcc7"};
  return colours[static_cast<std::size_t>(index) % colours.size()];
}

std::vector<std::size_t> spread_over(std::size_t count, std::size_t wanted) {
  wanted = std::min(wanted, count);
  std::vector<std::size_t> indices = {0};
  for (std::size_t i = 1; i < wanted; ++i) indices.push_back(i * (count - 1) / (wanted - 1));
  return indices;
}

}  // namespace weft
