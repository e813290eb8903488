#include "validation/read/untitled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "validation/read/series.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

/// Tells a tool's layout by how the columns of every row bear on each other.
class Columns {
 public:
  explicit Columns(const Block& block) : block_(block), width_(block.rows.front().cells.size()) {}

  /// The size and a figure; then a message rate, the extremes and iterations, or percentiles.
  [[nodiscard]] bool are_osu(bool is_rate) const {
    if (std::ranges::any_of(block_.rows, &Row::has_more)) return false;
    if (width_ <= 2) return true;
    if (width_ == 3) return is_rate && has_message_rate();
    if (width_ == 4 || is_rate || are_whole(1)) return false;
    return are_whole(4) ? rise(2, 1) && rise(1, 3) : rise(2, 3) && rise(3, 4);
  }

  /// The size and the repetitions; then a time, or the least, greatest and mean times.
  [[nodiscard]] bool are_imb() const {
    constexpr std::size_t widest = 7;
    return width_ >= 3 && width_ <= widest && are_whole(1) &&
           (width_ <= 4 || (rise(2, 4) && rise(4, 3)));
  }

 private:
  [[nodiscard]] std::vector<double> column(std::size_t index) const {
    return read_column(block_.rows, index, block_.heading.table.where.file);
  }

  [[nodiscard]] bool are_whole(std::size_t index) const {
    return is_whole_column(block_.rows, index);
  }

  [[nodiscard]] bool rise(std::size_t low, std::size_t high) const {
    return std::ranges::equal(column(low), column(high), std::less_equal());
  }

  [[nodiscard]] bool has_message_rate() const {
    constexpr double rounding = 0.011;
    return std::ranges::equal(
        points_in(block_, 0, 2), column(1), [](const MeasuredPoint& messages, double rate) {
          const double implied = messages.value * static_cast<double>(messages.size.count()) / 1e6;
          return std::abs(implied - rate) <= rounding * std::max(1.0, rate);
        });
  }

  const Block& block_;
  std::size_t width_;
};

}  // namespace

MeasuredTable table_as(Block block, const Benchmark& benchmark) {
  const std::string& name = block.heading.table.benchmark = benchmark.name();
  // "nodes  time" heads a table too, but not one of sizes.
  const Words above =
      split_words(block.text_above.substr(block.text_above.starts_with('#') ? 1 : 0));
  if (block.heading.has_sizes() && above.size() > 1 &&
      above.size() <= block.rows[0].cells.size() + 1 && names_job(above[0]) &&
      std::ranges::none_of(above, is_numeric)) {
    throw InputError(
        block.heading.table.where,
        fmt::format("the first column is headed {}, and no column holds sizes; add one "
                    "headed 'size'",
                    in_quotes(above[0])));
  }
  const Columns columns(block);
  const Words headings = split_words(block.heading.columns.substr(
      std::min(block.heading.columns.size(), block.heading.columns.find_first_not_of("# "))));
  const bool is_barrier = !block.heading.has_sizes();
  const bool of_imb = name.starts_with("imb_") &&
                      (std::ranges::count(split_words(block.heading.columns), "#repetitions") > 0 ||
                       (is_barrier ? block.rows.front().cells.size() > 1 : columns.are_imb()));
  const bool counts = headings.size() > 1 && names_count(headings[1]);
  if (!of_imb && (counts || !columns.are_osu(benchmark.unit() == "MB/s") ||
                  (is_barrier && block.rows.size() > 1))) {
    throw InputError(
        block.heading.table.where,
        fmt::format("these columns are not those of {}{}; to say which holds its figures, put a "
                    "line of headings above them, such as 'size  iterations  {} ({})'",
                    name,
                    columns.are_imb() ? ", since the second holds counts, as in IMB's tables (for "
                                        "those, give a name such as imb_pingpong)"
                                      : "",
                    name, benchmark.unit()));
  }
  if (block.heading.columns.empty() && block.rows.front().cells.size() == 2)
    refuse_counts(block.rows, block.heading.table.where);
  MeasuredTable table = of_imb ? imb_table(block) : osu_table(block, benchmark.unit());
  if (table.unit != benchmark.unit()) {
    throw InputError(table.where, fmt::format("this table is in {}, but {} reports {}", table.unit,
                                              name, benchmark.unit()));
  }
  return table;
}

void refuse_counts(const std::vector<Row>& rows, const Location& where) {
  constexpr std::size_t fewest_rows = 3;
  if (rows.size() < fewest_rows || !is_whole_column(rows, 1)) return;
  const std::vector<double> values = read_column(rows, 1, where.file);
  const std::vector<Bytes> sizes = read_sizes(rows, 0, where.file);
  // Repetitions never rise with the size, and elements are in proportion to it.
  const bool are_repetitions =
      std::ranges::is_sorted(sizes) && std::ranges::is_sorted(values, std::greater());
  const auto in_proportion = [&](Bytes size, double value) {
    return static_cast<double>(size.count()) * values.back() ==
           value * static_cast<double>(sizes.back().count());
  };
  if (!are_repetitions && !std::ranges::equal(sizes, values, in_proportion)) return;
  throw InputError(where,
                   "the second column looks like counts; if it holds the figures, put a line of "
                   "headings above it, such as 'size' and 'latency (us)'");
}

void refuse_untitled(const Location& where) {
  throw InputError(where,
                   "this table does not say which benchmark it is from; name it with "
                   "--benchmark, such as --benchmark osu_latency");
}

}  // namespace weft::reading
