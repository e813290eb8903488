#pragma once

#include <array>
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
  /// Whether words, and then more figures, followed the cells of a log's line.
  bool has_more = false;
};

inline constexpr std::string_view digits = "0123456789";

inline bool contains(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}
/// Whether it is one of `words`, which spaces part.
bool is_among(std::string_view word, std::string_view words);

/// The runs of letters and digits, in lower case: "Latency (us)" has "latency" and "us".
std::vector<std::string> terms_of(std::string_view text);
bool has_terms(std::string_view text);
/// Those terms as one name: "latency_us".
std::string identifier(std::string_view text);
/// The whole number that follows the first `marker`, past any spaces.
std::optional<int> count_after(std::string_view line, std::string_view marker);

/// As a program prints it, with a decimal point.
std::optional<double> plain_number(std::string_view cell);
inline bool is_plain_number(std::string_view cell) {
  return plain_number(cell).has_value();
}
/// How many digits a number shows.
std::size_t significant_figures(std::string_view cell);
bool is_numeric(std::string_view cell);
/// A number, with or without a unit of time or rate.
bool is_figure(std::string_view cell);
/// The words of a line, with each unit joined to its number: "4 KiB" and "1.5 us".
Words cells_of(std::string_view line);
/// Whether two rows have as many cells, and figures with as many decimals, as one tool prints.
bool look_alike(const Row& one, const Row& other);
inline constexpr std::array<std::string_view, 8> size_words{
    "size", "sizes", "bytes", "nbytes", "length", "msgsize", "messagesize", "payload"};
/// Whether a column's heading says that it holds message sizes.
bool names_size(std::string_view heading);
/// "4096", "4,096", "4096.0", "4KiB" or "4K", times `unit` if it has none of its own.
std::optional<Bytes> size_in(std::string_view cell, double unit = 1);

/// Whether a column holds nothing but digits.
bool is_whole_column(const std::vector<Row>& rows, std::size_t column);
/// The sizes in one column; a cell that is none is refused. Where they are powers of two if KB and
/// MB are taken for KiB and MiB, they are so taken.
std::vector<Bytes> read_sizes(const std::vector<Row>& rows, std::size_t column,
                              const std::string& file, double unit = 1);

/// What a column measures: `factor` of `unit`, which is "us" or "MB/s".
struct Scale {
  std::string unit;
  double factor = 1;
  /// The heading's letter case does not settle bits against bytes, and bytes were taken.
  bool doubtful = false;
  /// No heading gives it: it is the benchmark's usual one.
  bool assumed = false;
};

/// From a heading such as "Latency (us)", "t_max[usec]" or "bandwidth_Gbps".
std::optional<Scale> scale_in(std::string_view heading);
/// The unit that a figure such as "380 Gb/s" carries.
std::optional<Scale> unit_of(std::string_view cell);

/// The figures in one column, in the unit of `scale`, which a cell's own unit overrides. A decimal
/// comma is told from a thousands separator by the column as a whole; where that cannot be done, or
/// a cell is no figure, the file is refused. A point is in doubt only if `commas_likely`.
std::vector<double> read_column(const std::vector<Row>& rows, std::size_t column,
                                const std::string& file, const Scale& scale = {},
                                bool commas_likely = false);

/// Whether a heading gives round trips, for a benchmark that reports half of one.
bool names_round_trip(std::string_view heading, std::string_view benchmark);

}  // namespace weft::reading
