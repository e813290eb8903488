#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "validation/read/cells.hpp"
#include "validation/read/measured_table.hpp"

namespace weft::reading {

enum class Suite : std::uint8_t { unknown, osu, imb };

/// What the lines above a table say about it.
struct Heading {
  Suite suite = Suite::unknown;
  /// As far as it is known: there are no points yet.
  MeasuredTable table;
  /// The line that names the columns, if there is one.
  std::string_view columns;

  /// False for a barrier, whose one row has no size.
  [[nodiscard]] bool has_sizes() const;
};

/// A run of rows of numbers in a log.
struct Block {
  Heading heading;
  std::vector<Row> rows;
};

/// The figures in `column`, times `factor`, at the sizes in `size_column`.
std::vector<MeasuredPoint> points_in(const Block& block, std::size_t size_column,
                                     std::size_t column, double factor = 1);

// Each suite's title starts a new heading; its other lines add to the present one.

/// OSU micro-benchmarks 2 to 7.
std::optional<Heading> osu_title(std::string_view line);
void read_osu_line(std::string_view line, Heading& heading);
MeasuredTable osu_table(const Block& block);

/// Intel MPI Benchmarks, and the Pallas benchmarks that they grew from.
std::optional<Heading> imb_title(std::string_view line);
/// Reads a line of the banner above all the tables. `run` has what holds for each of them.
void read_imb_banner(std::string_view line, MeasuredTable& run);
void read_imb_line(std::string_view line, Heading& heading);
MeasuredTable imb_table(const Block& block);

/// The table in NetPIPE's output file, if the columns agree as its columns do.
std::optional<MeasuredTable> netpipe_table(const Block& block);
/// A line of what NetPIPE prints as it runs.
std::optional<MeasuredPoint> netpipe_progress(std::string_view line, const Location& where);

}  // namespace weft::reading
