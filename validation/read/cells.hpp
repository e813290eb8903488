#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/error.hpp"
#include "sim/units.hpp"

namespace weft::reading {

using Words = std::vector<std::string_view>;

/// A line of a table. Its cells are views of the file's text.
struct Row {
  Words cells;
  int line = 0;
};

/// The runs of letters and digits, in lower case: "Latency (us)" has "latency" and "us".
std::vector<std::string> terms_of(std::string_view text);
/// The whole number that follows the first `marker`, past any spaces.
std::optional<int> count_after(std::string_view line, std::string_view marker);

bool is_numeric(std::string_view cell);
/// Whether a column's heading says that it holds message sizes.
bool names_size(std::string_view heading);
/// "4096", "4,096", "4096.0", "4KiB" or "4K", times `unit` if it has none of its own.
std::optional<Bytes> size_in(std::string_view cell, double unit = 1);

/// The figures in one column. A decimal comma is told from a thousands separator by the column as a
/// whole; where that cannot be done, or a cell is no figure, the file is refused. A point is in
/// doubt only if `commas_likely`.
std::vector<double> read_column(const std::vector<Row>& rows, std::size_t column,
                                const std::string& file, bool commas_likely = false);

/// What a column measures: `factor` of `unit`, which is "us" or "MB/s".
struct Scale {
  std::string unit;
  double factor = 1;
  /// The heading's letter case does not settle bits against bytes, and bytes were taken.
  bool doubtful = false;
};

/// From a heading such as "Latency (us)", "t_max[usec]" or "bandwidth_Gbps".
std::optional<Scale> scale_in(std::string_view heading);
/// Whether a heading gives round trips, for a benchmark that reports half of one.
bool names_round_trip(std::string_view heading, std::string_view benchmark);

}  // namespace weft::reading
