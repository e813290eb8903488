#include "report/accept/heat_map.hpp"

#include <array>

namespace weft {
namespace {

struct Shade {
  float from;  // the least value that has it
  const char* colour;
  const char* meaning;
};

// Slower is darker, whatever colours one sees.
constexpr std::array<Shade, 6> shades = {{{HeatMap::missing, "#9aa3af", "missing"},
                                          {HeatMap::not_run, "#ffffff", "not run"},
                                          {HeatMap::fine, "#d6e8f7", "as the others"},
                                          {1.001F, "#fdb863", "slow"},
                                          {1.5F, "#d95f02", "1.5 to 3 times"},
                                          {3, "#5c1a00", "3 times or more"}}};

const Shade& shade_of(float value) {
  return *std::find_if(shades.rbegin(), shades.rend(),
                       [&](const Shade& one) { return value >= one.from; });
}

}  // namespace

Drawing heat_map_drawing(const HeatMap& heat, const std::vector<std::string>& names) {
  constexpr double margin = 110;
  constexpr double width = 780;
  constexpr double lettering = 11;
  const double cell = std::min(28.0, std::floor(640.0 / heat.side));
  const double side = cell * heat.side;
  const auto name_at = [&](int index) {
    return names[static_cast<std::size_t>(index) * static_cast<std::size_t>(heat.nodes_a_cell)];
  };
  double label = 0;
  for (int index = 0; index < heat.side; ++index)
    label = std::max(label, std::min(margin - 28, Drawing::text_width(name_at(index), lettering)));
  const double edge = label + 28;
  Drawing drawing(width, 0);
  auto value = heat.cells.begin();
  for (int row = 0; row < heat.side; ++row) {
    for (int column = 0; column < heat.side;) {
      const Shade& shade = shade_of(*value);
      const int first = column;
      for (; column < heat.side && &shade_of(*value) == &shade; ++column) ++value;
      if (shade.from == HeatMap::not_run) continue;
      drawing.box({edge + first * cell, edge + row * cell}, {(column - first) * cell, cell},
                  shade.colour, {},
                  shade.from == HeatMap::fine
                      ? ""
                      : name_at(row) + " to " + name_at(first) + ": " + shade.meaning);
    }
    if (row % static_cast<int>(std::ceil(14 / cell)) != 0) continue;
    const std::string name = Drawing::fit(name_at(row), lettering, label + 1);
    const double middle = edge + (row + 0.5) * cell;
    drawing.text({edge - 5, middle}, name, {.anchor = Lettering::Anchor::end, .size = lettering});
    drawing.text({middle, edge - 5}, name, {.size = lettering, .angle = -90});
  }
  drawing.box({edge, edge}, {side, side}, "none", {Drawing::faint_ink});
  const Lettering title{.anchor = Lettering::Anchor::middle, .colour = Drawing::faint_ink};
  drawing.text({edge + side / 2, 8}, "to", title);
  drawing.text({8, edge + side / 2}, "from",
               {.anchor = title.anchor, .colour = title.colour, .angle = -90});
  Legend legend(width);
  for (const Shade& shade : shades) {
    if (shade.from != HeatMap::not_run)
      legend.add(shade.meaning, Legend::Symbol::box, {shade.colour});
  }
  drawing.place(legend.drawing(), {edge, edge + side + 10});
  drawing.set_height(edge + side + 14 + legend.drawing().height());
  return drawing;
}

}  // namespace weft
