#include <algorithm>
#include <array>
#include <cmath>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "validation/read/suite.hpp"
#include "validation/statistics.hpp"

namespace weft::reading {
namespace {

/// A release's output file: the size, a rate, perhaps its extremes, and the time.
struct Layout {
  std::size_t columns;
  double bits_per_rate;
  double microseconds_per_time;
};

constexpr std::array<Layout, 3> layouts{{
    {3, 1048576, 1e6},  // 3.x, whose "Mbps" is 2^20 bit/s
    {3, 1e6, 1e6},
    {5, 1e9, 1},  // 5.x
}};

/// Less than the 4.9% between the two kinds of megabit.
constexpr double agreement = 0.015;

/// The table in NetPIPE's output file, if the columns agree as its columns do.
std::optional<MeasuredTable> netpipe_table(const Block& block) {
  const auto is_plain = [](const Row& row) { return std::ranges::all_of(row.cells, is_numeric); };
  if (!block.heading.has_sizes() || !std::ranges::all_of(block.rows, is_plain)) return std::nullopt;
  for (const Layout& layout : layouts) {
    if (block.rows.front().cells.size() != layout.columns) continue;
    const std::size_t last = layout.columns - 1;
    const std::vector<MeasuredPoint> rates = points_in(block, 0, 1, {"", layout.bits_per_rate});
    std::vector<MeasuredPoint> times =
        points_in(block, 0, last, {"", layout.microseconds_per_time});
    std::vector<double> errors;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const double from_rate = 8e6 * static_cast<double>(rates[i].size.count()) / rates[i].value;
      const bool comparable = std::isnormal(from_rate) && times[i].value > 0;
      errors.push_back(comparable ? relative_error(from_rate, times[i].value) : 1);
      // The time is rounded to 10 ns, so on a fast path the rate is the more exact of the two.
      const Words& cells = block.rows[i].cells;
      if (comparable && significant_figures(cells[1]) > significant_figures(cells[last])) {
        times[i].value = from_rate;
      }
    }
    if (median(errors) > agreement) continue;
    return MeasuredTable{.benchmark = "netpipe",
                         .unit = "us",
                         .points = std::move(times),
                         .where = block.heading.table.where};
  }
  return std::nullopt;
}

std::optional<MeasuredTable> netpipe_progress(std::string_view line, const Location& where) {
  // "1024 bytes 2413 times --> 262.51 Mbps in 29.76 usec"
  const Words words = split_words(line);
  if (words.size() != 10 || words[3] != "times" || words[4] != "-->") return std::nullopt;
  const std::optional<Scale> scale = scale_in(words[9]);
  if (!scale || !is_numeric(words[0]) || !is_numeric(words[8])) return std::nullopt;
  const double size =
      parse_number(words[0], where) * find_unit(words[1]).value_or(Unit{{}, 1}).factor;
  if (size < 0 || size > static_cast<double>(Bytes::limit().count())) return std::nullopt;
  const MeasuredPoint point{Bytes(std::llround(size)),
                            parse_number(words[8], where) * scale->factor};
  return MeasuredTable{.benchmark = "netpipe", .unit = "us", .points = {point}, .where = where};
}

}  // namespace

extern const Suite netpipe_suite{.name = "NetPIPE",
                                 .read = netpipe_table,
                                 .two_rank_programs = "netpipe",
                                 .read_progress = netpipe_progress};

}  // namespace weft::reading
