#include "cli/plot.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "input/text.hpp"

namespace weft {
namespace {

using Style = PlotSeries::Style;

std::size_t width_of(std::string_view utf8) {
  return static_cast<std::size_t>(
      std::ranges::count_if(utf8, [](char c) { return (c & 0xc0) != 0x80; }));
}

TEST_CASE("both axes of the plot are logarithmic") {
  const std::string plot =
      log_plot({{"measured", Style::markers, {{1_B, 1}, {1_KiB, 100}, {1_MiB, 10000}}}}, "us");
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
  CHECK(log_plot({{"flat", Style::line, {{8_B, 3}, {16_B, 3}}}}, "us").find("┤") !=
        std::string::npos);
  CHECK(log_plot({{"one", Style::line, {{0_B, 1}, {8_B, 2}, {16_B, 0}}}}, "us").empty());
  CHECK(log_plot({}, "us").empty());
}

}  // namespace
}  // namespace weft
