#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "report/document.hpp"
#include "report/drawing.hpp"
#include "report/render/chart_layout.hpp"
#include "sim/random.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

std::string tick_labels(const AxisScale& scale) {
  std::string text;
  for (const AxisScale::Tick& tick : scale.ticks) text += tick.label + "|";
  return text;
}

TEST_CASE("ticks are round in their unit") {
  Chart chart{.x = {"", ChartAxis::Unit::bytes, true}, .y = {"", ChartAxis::Unit::seconds}};
  chart.series = {{"", {{0, 1}, {1, 1e-6}, {2, 2e-6}, {1 << 22, 47e-6}}}};
  const ChartLayout layout = lay_out(chart);
  CHECK(tick_labels(layout.x) == "1 B|8 B|64 B|512 B|4 KiB|32 KiB|256 KiB|2 MiB|");
  // The point at size 0 has no place on the axis, so it does not stretch the other.
  CHECK(tick_labels(layout.y) == "0 s|10 us|20 us|30 us|40 us|50 us|");
  CHECK(tick_labels(linear_scale(-0.1, 0.1, ChartAxis::Unit::share)) == "-10%|-5%|0%|5%|10%|");
}

TEST_CASE("a stack's axis reaches its sum") {
  const Chart chart{.kind = Chart::Kind::stacked,
                    .x = {.categories = {"a"}},
                    .series = {{"p", {{0, 3}}}, {"q", {{0, 3}}}}};
  CHECK(lay_out(chart).y.max == 6);
}

TEST_CASE("whatever the values, every point that is kept lies within the axes") {
  Random random(1, 0);
  const auto value = [&] {
    constexpr double special[] = {0, -1, 1, HUGE_VAL, NAN};
    if (random.below(4) == 0) return special[random.below(5)];
    return std::pow(10, static_cast<double>(random.below(2400)) / 100 - 12);
  };
  for (int trial = 0; trial < 500; ++trial) {
    const auto axis = [&] {
      return ChartAxis{"", static_cast<ChartAxis::Unit>(random.below(4)), random.below(2) == 0};
    };
    Chart chart{.x = axis(), .y = axis(), .series = {{}}};
    for (auto left = random.below(5); left > 0; --left)
      chart.series[0].points.push_back({value(), value()});
    CAPTURE(trial);
    const ChartLayout layout = lay_out(chart);
    for (const ChartPoint& point : layout.chart.series[0].points) {
      CHECK(std::abs(layout.x.place(point.x) - 0.5) < 0.5001);
      CHECK(std::abs(layout.y.place(point.y) - 0.5) < 0.5001);
    }
    CHECK(std::max(layout.x.ticks.size(), layout.y.ticks.size()) <= 10);
    CHECK(Document().chart(chart, In::svg).render(Format::svg).find("nan") == std::string::npos);
  }
}

TEST_CASE("a label is cut between characters") {
  CHECK(Drawing::fit("µµµµµµµµ", 10, Drawing::text_width("12345", 10) + 1) == "µµµ...");
}

}  // namespace
}  // namespace weft
