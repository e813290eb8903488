#include "report/profile/traffic_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/cell.hpp"

namespace weft {
namespace {

/// From the heaviest, each for a quarter as many bytes.
constexpr std::array traffic_colours{"#08306b", "#2171b5", "#6baed6", "#c6dbef"};
constexpr std::string_view traffic_marks = "#*+-";

struct Squares {
  Squares(const TrafficGraph& graph, int most)
      : ranks_in_one((graph.ranks - 1) / most + 1), side((graph.ranks - 1) / ranks_in_one + 1) {
    for (const auto& [pair, volume] : graph.edges) {
      double& sum = bytes[{pair.first / ranks_in_one, pair.second / ranks_in_one}];
      heaviest = std::max(heaviest, sum += volume.bytes);
    }
  }

  [[nodiscard]] std::size_t shade(double sent) const {
    return static_cast<std::size_t>(std::min(3.0, std::log2((heaviest + 1) / (sent + 1)) / 2));
  }
  [[nodiscard]] std::string meaning(std::size_t of) const {
    return "up to " + total_cell(Bytes(std::llround(heaviest) >> (2 * of))).shown();
  }

  int ranks_in_one;
  int side;
  double heaviest = 0;
  std::map<std::pair<int, int>, double> bytes;
};

}  // namespace

Drawing traffic_drawing(const TrafficGraph& graph) {
  constexpr double width = 780;
  constexpr double edge = 64;
  const Squares squares(graph, 128);
  const double cell = std::min(28.0, std::floor(640.0 / squares.side));
  const double side = cell * squares.side;
  Drawing drawing(width, 0);
  for (const auto& [place, bytes] : squares.bytes) {
    const auto [from, to] = place;
    drawing.box({edge + to * cell, edge + from * cell}, {cell, cell},
                traffic_colours.at(squares.shade(bytes)), {},
                fmt::format("{} to {}: {}", from * squares.ranks_in_one, to * squares.ranks_in_one,
                            total_cell(Bytes(std::llround(bytes))).shown()));
  }
  for (int row = 0; row < squares.side; row += static_cast<int>(std::ceil(20 / cell))) {
    const std::string rank = std::to_string(row * squares.ranks_in_one);
    const double middle = edge + (row + 0.5) * cell;
    drawing.text({edge - 5, middle}, rank, {.anchor = Lettering::Anchor::end, .size = 11});
    drawing.text({middle, edge - 5}, rank, {.size = 11, .angle = -90});
  }
  drawing.box({edge, edge}, {side, side}, "none", {Drawing::faint_ink});
  const Lettering title{.anchor = Lettering::Anchor::middle, .colour = Drawing::faint_ink};
  drawing.text({edge + side / 2, 14}, "to rank", title);
  drawing.text({14, edge + side / 2}, "from rank",
               {.anchor = title.anchor, .colour = title.colour, .angle = -90});
  Legend legend(width - edge);
  for (std::size_t shade = 0; shade < traffic_colours.size(); ++shade)
    legend.add(squares.meaning(shade), Legend::Symbol::box, {traffic_colours.at(shade)});
  drawing.place(legend.drawing(), {edge, edge + side + 10});
  drawing.set_height(edge + side + 14 + legend.drawing().height());
  return drawing;
}

std::string traffic_text(const TrafficGraph& graph) {
  const Squares squares(graph, 32);
  std::string text = "   from | to rank 0 and on\n";
  for (int row = 0; row < squares.side; ++row) {
    text += fmt::format("{:7} |", row * squares.ranks_in_one);
    for (int column = 0; column < squares.side; ++column) {
      const auto found = squares.bytes.find({row, column});
      text += fmt::format(
          " {}", found == squares.bytes.end() ? '.' : traffic_marks[squares.shade(found->second)]);
    }
    text += '\n';
  }
  for (std::size_t shade = 0; shade < traffic_marks.size(); ++shade)
    text += fmt::format("{}{} {}", shade > 0 ? "   " : "", traffic_marks[shade],
                        squares.meaning(shade));
  return text + '\n';
}

}  // namespace weft
