#pragma once

#include <string>
#include <vector>

#include "report/chart.hpp"

namespace weft {

/// The range of an axis and its ticks.
struct AxisScale {
  struct Tick {
    double value = 0;
    std::string label;
  };

  double min = 0;
  double max = 1;
  bool log = false;
  std::vector<Tick> ticks;

  /// Where `value` lies, from 0 at `min` to 1 at `max`.
  [[nodiscard]] double place(double value) const;
};

/// What both ways of drawing a chart work from, so that a page and a plot agree.
struct ChartLayout {
  /// Less the points and marks that the axes cannot show, and with every colour chosen.
  Chart chart;
  AxisScale x;
  AxisScale y;
  /// The marks are labelled at their feet, since the curves run where their tops are.
  bool marks_low = false;
  /// Points are labelled on their left, which a rising line leaves free.
  bool labels_left = false;
};

ChartLayout lay_out(Chart chart);

/// From `min` to `max` exactly, with round ticks between.
AxisScale linear_scale(double min, double max, ChartAxis::Unit unit);

/// A value as its axis writes it.
std::string value_text(double value, const ChartAxis& axis);

/// Up to `wanted` of the indices below `count`, evenly spread, with the first and the last.
std::vector<std::size_t> spread_over(std::size_t count, std::size_t wanted);

/// "#rrggbb". The first eight can be told apart with any common colour blindness.
const char* palette(int index);

}  // namespace weft
