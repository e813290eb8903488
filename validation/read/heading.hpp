#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "validation/read/cells.hpp"
#include "validation/read/measured_table.hpp"

namespace weft::reading {

struct Suite;

/// What the lines above a table say about it.
struct Heading {
  const Suite* suite = nullptr;  // whose title it has, if any
  /// As far as it is known: there are no points yet.
  MeasuredTable table;
  /// The line that names the columns, if there is one.
  std::string_view columns;
  /// Whether the buffers were in a GPU's memory.
  bool on_gpu = false;
  /// If there is a column for each of several windows, that of the usual one; 0 if it is not there.
  std::optional<std::size_t> window_column;

  /// False for a barrier, whose one row has no size.
  [[nodiscard]] bool has_sizes() const;
  /// `table`, renamed if the run was a variant that Weft's benchmark does not imitate.
  [[nodiscard]] MeasuredTable described() const;
};

/// A run of rows of numbers in a log.
struct Block {
  Heading heading;
  std::vector<Row> rows;
  /// The last line of words above them, which may head columns that are no benchmark's.
  std::string_view text_above;
  /// The last command line, or else sentence, that brought them in.
  std::string_view introduction;
};

/// The figures in `column`, at the sizes in `size_column`.
std::vector<MeasuredPoint> points_in(const Block& block, std::size_t size_column,
                                     std::size_t column, const Scale& scale = {});

}  // namespace weft::reading
