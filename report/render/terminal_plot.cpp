#include "report/render/terminal_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "sim/units.hpp"

namespace weft {
namespace {

constexpr int plot_columns = 67;
constexpr int plot_rows = 16;
constexpr int plot_label_width = 8;
// Lines are drawn in Braille, whose characters are grids of dots.
constexpr int dots_across = 2;
constexpr int dots_down = 4;
constexpr std::string_view plot_marker = "o";
constexpr std::string_view band_shade = "░";
constexpr std::string_view line_sample = "⠒⠒";

struct LogAxis {
  double low = HUGE_VAL;
  double high = 0;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  /// From 0 at `low` to `length` - 1 at `high`.
  [[nodiscard]] int place(double value, int length) const {
    return static_cast<int>(
        std::lround(std::log(value / low) / std::log(high / low) * (length - 1)));
  }
};

struct BrailleDot {
  int x;
  int y;  // upwards
};

int part_way(int from, int to, int step, int steps) {
  return (from * (steps - step) + to * step + steps / 2) / steps;
}

class BrailleCanvas {
 public:
  void mark(BrailleDot dot) { cell(dot).marked = true; }

  /// Between two upright stretches, each from a dot up to a height.
  void shade(std::pair<BrailleDot, int> from, std::pair<BrailleDot, int> to) {
    const int steps = std::max(std::abs(to.first.x - from.first.x), 1);
    for (int step = 0; step <= steps; ++step) {
      const auto between = [&](int a, int b) { return part_way(a, b, step, steps); };
      // Only a character whose middle is inside, so that a narrow range does not look wide.
      for (int y = between(from.first.y, to.first.y); y <= between(from.second, to.second); ++y) {
        if (y % dots_down == dots_down / 2)
          cell({between(from.first.x, to.first.x), y}).shaded = true;
      }
    }
  }

  void join(BrailleDot from, BrailleDot to) {
    const int steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
    for (int step = 0; step <= steps; ++step) {
      set({part_way(from.x, to.x, step, steps), part_way(from.y, to.y, step, steps)});
    }
  }

  [[nodiscard]] std::string row(int y) const {
    std::string text;
    for (const Character& character : cells_[static_cast<std::size_t>(y)]) text += character.text();
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

 private:
  struct Character {
    unsigned dots = 0;
    bool marked = false;
    bool shaded = false;

    [[nodiscard]] std::string text() const {
      if (marked) return std::string(plot_marker);
      if (dots == 0) return std::string(shaded ? band_shade : " ");
      // U+2800 plus the dots, in UTF-8.
      return {'\xe2', static_cast<char>(0xa0 | dots >> 6), static_cast<char>(0x80 | (dots & 0x3f))};
    }
  };

  Character& cell(BrailleDot dot) {
    return cells_[static_cast<std::size_t>(dot.y / dots_down)]
                 [static_cast<std::size_t>(dot.x / dots_across)];
  }

  void set(BrailleDot dot) {
    static constexpr std::array<unsigned, 8> bits{0x40, 0x80, 0x04, 0x20, 0x02, 0x10, 0x01, 0x08};
    const int index = dot.y % dots_down * dots_across + dot.x % dots_across;
    cell(dot).dots |= bits[static_cast<std::size_t>(index)];
  }

  std::array<std::array<Character, plot_columns>, plot_rows> cells_{};
};

bool has_logarithms(const ChartPoint& point) {
  return point.x >= 1 && point.y > 0 && std::isfinite(point.y);
}

bool has_band(const ChartSeries& series, const ChartPoint& point) {
  return series.band && point.low > 0 && point.high > point.low && std::isfinite(point.high);
}

/// Round values for each row: powers of ten, with 2 and 5 between them if there is room.
std::array<std::string, plot_rows> value_labels(const LogAxis& axis) {
  std::array<std::string, plot_rows> labels;
  const bool room = axis.high / axis.low < 500;
  const auto first = static_cast<int>(std::floor(std::log10(axis.low)));
  for (int power = first; std::pow(10, power) <= axis.high; ++power) {
    for (const int multiple : {1, 2, 5}) {
      const double value = multiple * std::pow(10, power);
      if (value < axis.low || value > axis.high || (multiple > 1 && !room)) continue;
      const int row = axis.place(value, plot_rows * dots_down) / dots_down;
      labels[static_cast<std::size_t>(row)] = fmt::format("{:.7g}", value);
    }
  }
  return labels;
}

/// The ruler and, below it, powers of two as far apart as their labels need.
std::string size_ruler(const LogAxis& axis) {
  constexpr double most_labels = 7;
  const int stride = static_cast<int>(std::ceil(std::log2(axis.high / axis.low) / most_labels));
  std::vector<bool> ticks(plot_columns);
  std::string labels;
  for (int power = static_cast<int>(std::ceil(std::log2(axis.low))); std::exp2(power) <= axis.high;
       power += stride) {
    const auto column = static_cast<std::size_t>(
        axis.place(std::exp2(power), plot_columns * dots_across) / dots_across);
    const std::string label = to_text(Bytes(std::int64_t{1} << power));
    ticks[column] = true;
    labels.resize(std::max(labels.size() + 1, plot_label_width + 2 + column - label.size() / 2),
                  ' ');
    labels += label;
  }
  std::string ruler = std::string(plot_label_width + 1, ' ') + "└";
  for (const bool tick : ticks) ruler += tick ? "┬" : "─";
  return ruler + "\n" + labels + "\n";
}

std::string plot_legend(const std::vector<ChartSeries>& series, const std::string& unit) {
  std::string text = fmt::format("{:>{}} ", unit, plot_label_width);
  for (const ChartSeries& one : series) {
    text += fmt::format(
        "   {} {}", one.style != ChartSeries::Style::markers ? line_sample : plot_marker, one.name);
    if (std::ranges::any_of(one.points,
                            [&](const ChartPoint& point) { return has_band(one, point); }))
      text += fmt::format("   {} range", band_shade);
  }
  return text + "\n";
}

}  // namespace

std::string log_plot(const std::vector<ChartSeries>& series, const std::string& unit) {
  LogAxis sizes;
  LogAxis values;
  for (const ChartSeries& one : series) {
    for (const auto& point : one.points) {
      if (!has_logarithms(point)) continue;
      sizes.include(point.x);
      values.include(point.y);
      if (!has_band(one, point)) continue;
      values.include(point.low);
      values.include(point.high);
    }
  }
  if (sizes.high <= sizes.low) return "";
  // A flat curve gets enough height to have a label, and is not blown up into noise.
  const double margin = std::sqrt(std::max(1.0, 3 * values.low / values.high));
  values = {values.low / margin, values.high * margin};

  BrailleCanvas canvas;
  for (const ChartSeries& one : series) {
    std::optional<BrailleDot> last;
    std::optional<std::pair<BrailleDot, int>> last_range;
    for (const auto& point : one.points) {
      if (!has_logarithms(point)) continue;
      const BrailleDot dot{sizes.place(point.x, plot_columns * dots_across),
                           values.place(point.y, plot_rows * dots_down)};
      if (one.style == ChartSeries::Style::markers) canvas.mark(dot);
      if (one.style != ChartSeries::Style::markers) canvas.join(last.value_or(dot), dot);
      last = dot;
      if (!has_band(one, point)) continue;
      const std::pair range(BrailleDot{dot.x, values.place(point.low, plot_rows * dots_down)},
                            values.place(point.high, plot_rows * dots_down));
      canvas.shade(last_range.value_or(range), range);
      last_range = range;
    }
  }

  std::string text = plot_legend(series, unit);
  const auto labels = value_labels(values);
  for (int y = plot_rows - 1; y >= 0; --y) {
    const std::string& label = labels[static_cast<std::size_t>(y)];
    text += fmt::format("{:>{}} {}{}\n", label, plot_label_width, label.empty() ? "│" : "┤",
                        canvas.row(y));
  }
  return text + size_ruler(sizes);
}

}  // namespace weft
