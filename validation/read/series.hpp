#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "validation/read/sheet.hpp"

namespace weft::reading {

/// The rows of a sheet that come from one experiment, and its repeats.
struct Series {
  /// As far as the rows describe it: the benchmark, if they name it, the job and the conditions.
  MeasuredTable table;
  std::string_view unit;  // from a column of units
  /// That of the figures, if its heading names the benchmark.
  std::optional<std::size_t> column;
  std::vector<Row> rows;
};

/// Parts the rows by every column that says how they were run.
std::vector<Series> series_in(const Sheet& sheet);

/// Whether a heading is that of ranks, nodes or the like.
bool names_job(std::string_view heading);
/// Whether a heading is that of a count, such as of iterations or ranks, or of a run's number.
bool names_count(std::string_view heading);

}  // namespace weft::reading
