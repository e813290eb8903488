#include "validation/read/heading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"

namespace weft::reading {

bool Heading::has_sizes() const {
  if (columns.empty()) return !table.benchmark.ends_with("barrier");
  return std::ranges::any_of(split_words(columns), names_size);
}

MeasuredTable Heading::described() const {
  MeasuredTable named = table;
  if (on_gpu) named.benchmark += "_gpu";
  if (window_column == 0) named.benchmark += "_varied";
  // OSU's -D sends a derived type, which is packed, and is not the size in the first column.
  if (columns.find("Transmit Size") != std::string_view::npos) named.benchmark += "_derived";
  return named;
}

std::vector<MeasuredPoint> points_in(const Block& block, std::size_t size_column,
                                     std::size_t column, const Scale& scale) {
  const std::string& file = block.heading.table.where.file;
  if (std::max(column, size_column) >= block.rows.front().cells.size()) {
    throw InputError(
        {file, block.rows.front().line},
        fmt::format("this row has too few columns for {}; if it was wrapped, join its lines",
                    block.heading.table.benchmark));
  }
  const std::vector<double> values = read_column(block.rows, column, file, scale);
  if (!block.heading.has_sizes()) return {{0_B, values.front()}};
  const std::vector<Bytes> sizes = read_sizes(block.rows, size_column, file);
  std::vector<MeasuredPoint> points;
  points.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) points.push_back({sizes[i], values[i]});
  return points;
}

}  // namespace weft::reading
