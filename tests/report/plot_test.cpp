#include <doctest/doctest.h>

#include <algorithm>

#include "input/text.hpp"
#include "report/render/terminal_chart.hpp"

namespace weft {
namespace {

using Style = ChartSeries::Style;

std::size_t width_of(std::string_view utf8) {
  return static_cast<std::size_t>(
      std::ranges::count_if(utf8, [](char c) { return (c & 0xc0) != 0x80; }));
}

TEST_CASE("both axes of the plot are logarithmic") {
  const std::string plot =
      log_plot({{"measured", {{1, 1}, {1024, 100}, {1 << 20, 10000}}, Style::markers}}, "us");
  std::vector<std::size_t> columns;
  std::vector<std::string_view> labels;
  const auto lines = split(plot, '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    CHECK(width_of(lines[i]) < 80);
    if (!lines[i].ends_with('o')) continue;
    columns.push_back(width_of(lines[i]));
    labels.push_back(trim(lines[i].substr(0, 8)));
  }
  CHECK(labels == std::vector<std::string_view>{"10000", "100", "1"});
  REQUIRE(columns.size() == 3);
  CHECK(columns[0] - columns[1] == columns[1] - columns[2]);
}

TEST_CASE("a flat curve is drawn, and what has no logarithm is left out") {
  CHECK(log_plot({{"flat", {{8, 3}, {16, 3}}, Style::line}}, "us").find("┤") != std::string::npos);
  CHECK(log_plot({{"one", {{0, 1}, {8, 2}, {16, 0}}, Style::line}}, "us").empty());
  CHECK(log_plot({}, "us").empty());
}

}  // namespace
}  // namespace weft
