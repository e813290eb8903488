#include "validation/read/heading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"

namespace weft::reading {

bool Heading::has_sizes() const {
  if (columns.empty()) return !table.benchmark.ends_with("barrier");
  return std::ranges::any_of(split_words(columns), names_size);
}

std::vector<MeasuredPoint> points_in(const Block& block, std::size_t size_column,
                                     std::size_t column, double factor) {
  const std::string& file = block.heading.table.where.file;
  if (std::max(column, size_column) >= block.rows.front().cells.size()) {
    throw InputError(
        {file, block.rows.front().line},
        fmt::format("this row has too few columns for {}", block.heading.table.benchmark));
  }
  const std::vector<double> values = read_column(block.rows, column, file);
  if (!block.heading.has_sizes()) return {{0_B, values.front() * factor}};
  std::vector<MeasuredPoint> points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Row& row = block.rows[i];
    const std::optional<Bytes> size = size_in(row.cells[size_column]);
    if (!size) {
      throw InputError({file, row.line},
                       fmt::format("expected a size in bytes, not '{}'", row.cells[size_column]));
    }
    points.push_back({*size, values[i] * factor});
  }
  return points;
}

}  // namespace weft::reading
