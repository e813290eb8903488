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
};

/// The figures in `column`, at the sizes in `size_column`.
std::vector<MeasuredPoint> points_in(const Block& block, std::size_t size_column,
                                     std::size_t column, const Scale& scale = {});

// Each suite's title starts a new heading; its other lines add to the present one.

/// OSU micro-benchmarks 2 to 7.
std::optional<Heading> osu_title(std::string_view line);
void read_osu_line(std::string_view line, Heading& heading);
/// Where no heading gives a unit it is `unit` or, failing that, the one that the title implies.
MeasuredTable osu_table(const Block& block, const std::string& unit = "");

/// Intel MPI Benchmarks, and the Pallas benchmarks that they grew from.
std::optional<Heading> imb_title(std::string_view line);
/// What the banner above all the tables says of each of them.
struct ImbBanner {
  Heading heading;
  std::string_view last_word;  // a long command line is wrapped
};
void read_imb_banner(std::string_view line, ImbBanner& banner);
void read_imb_line(std::string_view line, Heading& heading);
MeasuredTable imb_table(const Block& block);

/// The table in NetPIPE's output file, if the columns agree as its columns do.
std::optional<MeasuredTable> netpipe_table(const Block& block);
/// A line of what NetPIPE prints as it runs.
std::optional<MeasuredPoint> netpipe_progress(std::string_view line, const Location& where);

}  // namespace weft::reading
