#include "report/render/plot_svg.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "report/render/blocks.hpp"
#include "report/render/chart_layout.hpp"

namespace weft {
namespace {

constexpr double title_height = 30;

void draw_title(const std::string& title, Spot at, double width, Drawing& drawing) {
  drawing.text({at.x, at.y + 16}, Drawing::fit(title, 14, width), {.size = 14, .bold = true});
}

class ChartPlotter {
 public:
  ChartPlotter(const Chart& chart, double width) : layout_(lay_out(chart)), drawing_(width, 0) {}
  Drawing draw();

 private:
  [[nodiscard]] double x_of(double value) const {
    return left + (right() - left) * layout_.x.place(value);
  }
  [[nodiscard]] double y_of(double value) const {
    return bottom_ - (bottom_ - top_) * layout_.y.place(std::max(value, layout_.y.min));
  }
  [[nodiscard]] double right() const { return drawing_.width() - 28; }

  void draw_legend();
  void draw_axes();
  void draw_marks();
  void draw_band(const ChartSeries& series);
  void draw_curve(const ChartSeries& series);
  void draw_bars();
  void annotate(const ChartPoint& point, double x, const char* colour);
  void label(Spot at, const std::string& text, const char* colour, bool prefers_left);

  static constexpr double left = 76;
  ChartLayout layout_;
  Drawing drawing_;
  double top_ = 6;
  double bottom_ = 0;
  std::vector<std::pair<Spot, double>> labels_;  // where each starts, and its width
};

void ChartPlotter::draw_legend() {
  const Chart& chart = layout_.chart;
  const auto named =
      std::ranges::count_if(chart.series, [](const auto& one) { return !one.name.empty(); });
  const bool has_band = std::ranges::any_of(chart.series, &ChartSeries::band);
  if (named < 2 && !has_band) return;
  Legend legend(right() - left);
  for (const ChartSeries& series : chart.series) {
    if (series.name.empty()) continue;
    const auto symbol = chart.kind != Chart::Kind::curves             ? Legend::Symbol::box
                        : series.style == ChartSeries::Style::markers ? Legend::Symbol::marker
                                                                      : Legend::Symbol::line;
    legend.add(series.name, symbol,
               {palette(series.colour), 1.8, series.style == ChartSeries::Style::dashed});
  }
  if (has_band) legend.add("range (4 in 5)", Legend::Symbol::box, {"#d6e8f3"});
  drawing_.place(legend.drawing(), {left, top_});
  top_ += legend.drawing().height() + 6;
}

void ChartPlotter::draw_axes() {
  constexpr auto middle = Lettering::Anchor::middle;
  for (const AxisScale::Tick& tick : layout_.y.ticks) {
    const double y = y_of(tick.value);
    drawing_.line({{left, y}, {right(), y}},
                  {tick.value == 0 ? Drawing::faint_ink : Drawing::rule});
    drawing_.text({left - 7, y}, tick.label, {Lettering::Anchor::end});
  }
  const bool named = !layout_.chart.x.categories.empty();
  const double room = (right() - left) / static_cast<double>(layout_.x.ticks.size() + 1);
  double written_to = 0;
  for (const AxisScale::Tick& tick : layout_.x.ticks) {
    const double x = x_of(tick.value);
    const std::string text =
        named ? Drawing::fit(tick.label, 12, std::max(room, 80.0)) : tick.label;
    const double half = Drawing::text_width(text, 12) / 2;
    if (!named) drawing_.line({{x, top_}, {x, bottom_}}, {Drawing::rule});
    if (x - half < written_to) continue;
    drawing_.text({x, bottom_ + 13}, text, {middle});
    written_to = x + half + 4;
  }
  drawing_.line({{left, top_}, {left, bottom_}, {right(), bottom_}}, {Drawing::faint_ink});
  drawing_.text({(left + right()) / 2, bottom_ + 32}, layout_.chart.x.title, {middle, 13});
  drawing_.text({14, (top_ + bottom_) / 2}, layout_.chart.y.title,
                {.anchor = middle, .size = 13, .angle = -90});
}

/// On the side that has room, and moved inwards until it covers no other.
void ChartPlotter::label(Spot at, const std::string& text, const char* colour, bool prefers_left) {
  const double width = Drawing::text_width(text, 11);
  const bool on_left = at.x + 6 + width > right() || (prefers_left && at.x - 6 - width > left);
  Spot start{on_left ? at.x - 6 - width : at.x + 6, at.y};
  const auto covers = [&](const std::pair<Spot, double>& other) {
    return std::abs(other.first.y - start.y) < 13 && start.x < other.first.x + other.second &&
           other.first.x < start.x + width;
  };
  while (std::ranges::any_of(labels_, covers)) start.y += at.y > (top_ + bottom_) / 2 ? -13 : 13;
  labels_.emplace_back(start, width);
  drawing_.text({on_left ? at.x - 6 : start.x, start.y}, text,
                {.anchor = on_left ? Lettering::Anchor::end : Lettering::Anchor::start,
                 .size = 11,
                 .colour = colour,
                 .backed = true});
}

void ChartPlotter::draw_marks() {
  for (const ChartMark& mark : layout_.chart.marks) {
    const double x = x_of(mark.x);
    drawing_.line({{x, top_}, {x, bottom_}}, {Drawing::faint_ink, 1, true});
  }
  for (const ChartMark& mark : layout_.chart.marks) {
    const double x = x_of(mark.x);
    if (!mark.label.empty())
      label({x, layout_.marks_low ? bottom_ - 10 : top_ + 9}, mark.label, Drawing::faint_ink,
            false);
  }
}

/// Without a `colour` it has no error bar.
void ChartPlotter::annotate(const ChartPoint& point, double x, const char* colour) {
  if (colour != nullptr && point.high > point.low) {
    const double low = y_of(point.low);
    const double high = y_of(point.high);
    drawing_.line({{x - 3, low}, {x + 3, low}, {x, low}, {x, high}, {x - 3, high}, {x + 3, high}},
                  {colour});
  }
  if (!point.label.empty())
    label({x, y_of(point.y) - 8}, point.label, Drawing::ink, layout_.labels_left);
}

void ChartPlotter::draw_band(const ChartSeries& series) {
  std::vector<Spot> outline;
  for (const ChartPoint& point : series.points) {
    const bool has_ends = point.high > point.low;
    outline.insert(outline.begin(), {x_of(point.x), y_of(has_ends ? point.high : point.y)});
    outline.push_back({x_of(point.x), y_of(has_ends ? point.low : point.y)});
  }
  drawing_.band(outline, palette(series.colour), "the range that holds four times in five");
}

void ChartPlotter::draw_curve(const ChartSeries& series) {
  const char* colour = palette(series.colour);
  const bool markers = series.style == ChartSeries::Style::markers;
  const bool dots = series.style == ChartSeries::Style::line && series.points.size() <= 40;
  std::vector<Spot> spots;
  spots.reserve(series.points.size());
  for (const ChartPoint& point : series.points) spots.push_back({x_of(point.x), y_of(point.y)});
  if (!markers && !spots.empty())
    drawing_.line(spots, {colour, 2, series.style == ChartSeries::Style::dashed});
  for (std::size_t i = 0; i < spots.size(); ++i) {
    annotate(series.points[i], spots[i].x, series.band ? nullptr : colour);
    if (markers) drawing_.circle(spots[i], 3.3, "#fff", {colour, 1.5});
    if (dots) drawing_.circle(spots[i], 2.2, colour);
  }
}

void ChartPlotter::draw_bars() {
  const Chart& chart = layout_.chart;
  const bool stacked = chart.kind == Chart::Kind::stacked;
  const double abreast = stacked ? 1 : static_cast<double>(chart.series.size());
  const double width = std::min(90.0, 0.75 * (x_of(1) - x_of(0)) / abreast);
  std::map<double, double> stacks;
  double offset = -width * abreast / 2;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      const double base = stacked ? std::exchange(stacks[point.x], stacks[point.x] + point.y) : 0;
      const auto [top, foot] = std::minmax({y_of(base), y_of(base + point.y)});
      const double x = x_of(point.x) + offset;
      drawing_.box({x, top}, {width, foot - top}, palette(series.colour));
      annotate(point, x + width / 2, Drawing::ink);
    }
    if (!stacked) offset += width;
  }
}

Drawing ChartPlotter::draw() {
  const Chart& chart = layout_.chart;
  if (!chart.title.empty()) {
    draw_title(chart.title, {8, 0}, drawing_.width() - 16, drawing_);
    top_ = title_height;
  }
  draw_legend();
  bottom_ = top_ + (chart.strip ? 90 : 280);
  drawing_.set_height(bottom_ + (chart.x.title.empty() ? 24 : 46));
  draw_axes();
  if (chart.kind == Chart::Kind::curves) {
    for (const ChartSeries& series : chart.series) {
      if (series.band) draw_band(series);
    }
    // Markers last, since they are small and a line would hide them.
    for (const bool markers : {false, true}) {
      for (const ChartSeries& series : chart.series) {
        if ((series.style == ChartSeries::Style::markers) == markers) draw_curve(series);
      }
    }
  } else {
    draw_bars();
  }
  draw_marks();
  return std::move(drawing_);
}

/// Two to a row, with each strip under the chart before it. Captions are left out.
Drawing plot_charts(const std::vector<Chart>& charts) {
  const bool alone = std::ranges::count(charts, false, &Chart::strip) < 2;
  const double width = alone ? 680 : 496;
  Drawing whole(alone ? width : 2 * width, 0);
  Spot corner{whole.width(), 0};
  double row_top = 0;
  for (const Chart& chart : charts) {
    if (!chart.strip) {
      const bool new_row = corner.x + width >= whole.width();
      if (new_row) row_top = whole.height();
      corner = {new_row ? 0 : width, row_top};
    }
    const Drawing part = plot_chart(chart, width);
    whole.place(part, corner);
    corner.y += part.height();
    whole.set_height(std::max(whole.height(), corner.y));
  }
  return whole;
}

Drawing titled_column(const std::vector<std::pair<std::string, Drawing>>& drawings) {
  double width = 0;
  for (const auto& [title, drawing] : drawings) width = std::max(width, drawing.width());
  Drawing whole(width, 0);
  for (const auto& [title, drawing] : drawings) {
    if (!title.empty()) {
      draw_title(title, {8, whole.height()}, width - 16, whole);
      whole.set_height(whole.height() + title_height);
    }
    whole.place(drawing, {0, whole.height()});
    whole.set_height(whole.height() + drawing.height() + 6);
  }
  return whole;
}

}  // namespace

Drawing plot_chart(const Chart& chart, double width) {
  return ChartPlotter(chart, width).draw();
}

std::string render_svg(const std::vector<DocumentBlock>& blocks) {
  std::vector<Chart> charts;
  std::vector<std::pair<std::string, Drawing>> drawings;
  for (const DocumentBlock& block : blocks) {
    if (const auto* chart = block.as<Chart>()) charts.push_back(*chart);
    if (const auto* picture = block.as<DocumentBlock::Picture>())
      drawings.emplace_back(picture->caption, picture->drawing);
  }
  if (drawings.empty()) return charts.empty() ? "" : plot_charts(charts).svg();
  if (!charts.empty()) drawings.emplace(drawings.begin(), "", plot_charts(charts));
  return titled_column(drawings).svg();
}

}  // namespace weft
