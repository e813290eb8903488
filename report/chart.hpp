#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

struct ChartAxis {
  /// How values are written: "1.5k", "4 KiB", "2.5 us", "30%".
  enum class Unit : std::uint8_t { plain, bytes, seconds, share };

  std::string title;
  Unit unit = Unit::plain;
  /// Points that are not positive are then left out.
  bool log = false;
  /// If there are any, a point's x is an index into them.
  std::vector<std::string> categories;
};

struct ChartPoint {
  double x = 0;
  double y = 0;
  /// Written beside the point.
  std::string label;
  /// The ends of an error bar, if they differ.
  double low = 0;
  double high = 0;
};

struct ChartSeries {
  enum class Style : std::uint8_t { line, dashed, markers };

  std::string name;  // one without a name is left out of the legend
  std::vector<ChartPoint> points;
  Style style = Style::line;
  /// An index into the palette, so that series can share a colour; by default its own index.
  int colour = -1;
  /// Whether the points' `low` and `high` are shaded as a band, in place of bars.
  bool band = false;
};

/// A labelled vertical line, such as a threshold.
struct ChartMark {
  double x = 0;
  std::string label;
};

/// What a chart shows. A page draws it with Chart.js, and `plot_svg` on its own.
struct Chart {
  /// Bars, side by side or stacked, need categories on the x axis.
  enum class Kind : std::uint8_t { curves, bars, stacked };

  std::string title;
  std::string caption;
  Kind kind = Kind::curves;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series;
  std::vector<ChartMark> marks;
  /// Half the usual height, as for residuals under a curve.
  bool strip = false;
};

}  // namespace weft
