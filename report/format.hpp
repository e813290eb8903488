#pragma once

#include <cstdint>

namespace weft {

/// The first three are those of --format, `page` is --report, and the last two are --plot.
enum class Format : std::uint8_t { table, csv, json, page, svg, terminal_plot };

/// The formats that show a block or a column.
enum class In : std::uint8_t {
  text = 1,
  csv = 2,
  json = 4,
  page = 8,
  svg = 16,
  terminal_plot = 32,
  people = text | page,
  data = csv | json,
  all = people | data,
  plot = svg | terminal_plot,
};

constexpr In operator|(In a, In b) {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  return static_cast<In>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool shows(In formats, Format format) {
  return (static_cast<unsigned>(formats) >> static_cast<unsigned>(format) & 1U) != 0;
}

}  // namespace weft
