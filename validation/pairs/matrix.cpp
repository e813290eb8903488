#include "validation/pairs/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

#include "input/files.hpp"
#include "input/text.hpp"
#include "scenarios/traces/lines.hpp"
#include "validation/read/sheet.hpp"

namespace weft {
namespace {

using reading::Words;

/// As nxnlatbw measures them. Other matrices are taken to be alike.
constexpr Bytes matrix_latency_size = 1_B;
constexpr Bytes matrix_bandwidth_size = 4_MiB;

/// Past the label that a launcher puts before each rank's lines.
std::string_view without_label(std::string_view line) {
  const std::size_t colon = line.substr(0, 24).find(':');
  const bool is_label =
      colon != line.npos && (line[0] == '[' || line.substr(colon).starts_with(": "));
  return is_label ? line.substr(colon + 1) : line;
}

char delimiter_of(std::string_view line) {
  for (const char delimiter : {'|', '\t', ';', ','}) {
    if (line.find(delimiter) != line.npos) return delimiter;
  }
  return ' ';
}

void cut_into(std::string_view line, char delimiter, Words& cells) {
  if (delimiter == ' ') {
    cells = split_words(line);
    return;
  }
  cells.clear();
  if (delimiter == '|') line = trim(line).substr(trim(line).starts_with('|') ? 1 : 0);
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find(delimiter, start), line.size());
    std::string_view cell = line.substr(start, end - start);
    while (!cell.empty() && (cell.front() == ' ' || cell.front() == '"')) cell.remove_prefix(1);
    while (!cell.empty() && (cell.back() == ' ' || cell.back() == '"')) cell.remove_suffix(1);
    cells.push_back(cell);
    start = end + 1;
  }
}

bool names_an_end(std::string_view heading) {
  static const std::regex ends(
      "(src|dst|dest|source|destination|target|from|to|sender|receiver|"
      "client|server|(host|node|rank)_?[12ab])(_(host|node|rank))?");
  return heading.size() < 30 && std::regex_match(reading::identifier(heading), ends);
}

bool is_whole_number(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of(reading::digits) == cell.npos;
}

struct MatrixLayout {
  char delimiter = ',';
  /// Of a square, the corner and then the receivers; else those of the columns.
  std::vector<std::string> headings;
  bool is_square = false;
  int line = 0;
};

std::optional<MatrixLayout> layout_in(std::string_view text) {
  std::optional<MatrixLayout> before;
  std::optional<MatrixLayout> bare;
  bool has_sizes = false;
  Words cells;
  int number = 0;
  for (const std::string_view whole : split(text.substr(0, 1 << 22), '\n')) {
    ++number;
    std::string_view line = without_label(whole);
    if (line.find_first_not_of(" \t|-:,;") == line.npos) continue;
    if (line.starts_with('#')) line.remove_prefix(1);
    const char delimiter = delimiter_of(line);
    cut_into(line, delimiter, cells);
    if (cells.size() > 2 && !is_whole_number(cells[0]) && names_an_end(cells[0]) &&
        names_an_end(cells[1]))
      return MatrixLayout{delimiter, {cells.begin(), cells.end()}, false, number};
    // A square's first row is that of its first column. Spaces show no empty corner.
    if (before && cells.size() > 2 && before->delimiter == delimiter) {
      std::vector<std::string>& heads = before->headings;
      if (delimiter == ' ' && heads.size() + 1 == cells.size()) heads.insert(heads.begin(), "");
      if (heads.size() >= cells.size() && heads[1] == cells[0] && reading::has_terms(cells[0]) &&
          heads[1] != heads[2] && !reading::is_numeric(heads[0]) &&
          (reading::is_numeric(cells.back()) || reading::is_blank(cells.back())) && !has_sizes) {
        return before;
      }
    }
    has_sizes |= !cells.empty() && !is_whole_number(cells[0]) && reading::names_size(cells[0]);
    if (!bare && delimiter == ',' && cells.size() == 4 && is_whole_number(cells[0]) &&
        is_whole_number(cells[1]) && reading::contains(cells[2], ".") &&
        reading::is_numeric(cells[3])) {
      bare = {delimiter, {"src", "dst", "us", "MB/s"}};
    }
    before = {delimiter, {cells.begin(), cells.end()}, true, number};
  }
  return has_sizes ? std::nullopt : bare;
}

class MatrixReader {
 public:
  MatrixReader(MatrixLayout layout, std::string_view above, std::string file,
               const std::optional<Benchmark>& untitled, Delivery& delivery)
      : layout_(std::move(layout)), where_{std::move(file), layout_.line}, delivery_(delivery) {
    const std::vector<std::string>& headings = layout_.headings;
    for (std::size_t i = layout_.is_square ? 0 : 2; i < (layout_.is_square ? 1 : headings.size());
         ++i) {
      if (reading::names_size(headings[i]) && !reading::scale_in(headings[i])) {
        refuse(
            "a matrix has one size; save each size's rows in a file of its own, without this "
            "column");
      }
      std::optional<reading::Scale> scale = reading::scale_in(headings[i]);
      if (!scale && layout_.is_square) scale = reading::scale_in(above);
      if (!scale && untitled && (layout_.is_square || headings.size() == 3))
        scale = {untitled->unit()};
      if (!scale) continue;
      const bool is_time = scale->unit == "us";
      const Gauge gauge{.benchmark = untitled && untitled->unit() == scale->unit ? untitled->name()
                                     : is_time                                   ? "osu_latency"
                                                                                 : "osu_bw",
                        .size = is_time ? matrix_latency_size : matrix_bandwidth_size};
      if (std::ranges::count(columns_, &delivery.figures[gauge], &Column::figures) > 0)
        refuse(fmt::format("{} is a second column of its kind; keep one", in_quotes(headings[i])));
      columns_.push_back({i, scale->factor, gauge, &delivery.figures[gauge]});
    }
    if (columns_.empty()) {
      refuse(
          "no heading says what these figures are; give their unit, such as (us) or (MB/s), or "
          "--benchmark");
    }
    for (std::size_t i = 1; layout_.is_square && i < headings.size(); ++i)
      receivers_.push_back(node(headings[i]));
  }

  /// `is_whole` is false for a last line without its end.
  void take(std::string_view line, int number, bool is_whole) {
    where_.line = number;
    if (number == layout_.line || (layout_.is_square && number < layout_.line)) return;
    cut_into(without_label(line), layout_.delimiter, cells_);
    if (cells_.empty() || cells_[0].starts_with('#') || !is_row()) return;
    const std::size_t last =
        cells_.back().size() - std::min(cells_.back().find('.'), cells_.back().size());
    if (!is_whole && rows_ > 0 &&
        (cells_.size() < layout_.headings.size() || last < fewest_decimals_)) {
      delivery_.notices.push_back(where_.text() + ": leaving out a last row that is cut short");
      return;
    }
    fewest_decimals_ = std::min(fewest_decimals_, last);
    if (cells_.size() > layout_.headings.size() || (!layout_.is_square && cells_.size() < 3)) {
      refuse(
          fmt::format("this row has {} cells, but the heading has {}; if ranks wrote over each "
                      "other, delete it",
                      cells_.size(), layout_.headings.size()));
    }
    cells_.resize(layout_.headings.size());
    ++rows_;
    const int from = node(cells_[0]);
    for (std::size_t i = 0; i < receivers_.size(); ++i)
      add(columns_.front(), from, receivers_[i], cells_[i + 1]);
    if (layout_.is_square) return;
    const int to = node(cells_[1]);
    for (const Column& column : columns_) add(column, from, to, cells_[column.index]);
  }

  void finish() {
    where_.line = layout_.line;
    if (rows_ == 0) refuse("no rows of pairs follow this heading; the run may have failed");
    // Ranks count from 0, and one that printed nothing and heard nothing is missing all the same.
    const bool are_ranks =
        !has_names_ && !by_number_.empty() && std::ssize(by_number_) <= 2 * numbered_;
    for (std::size_t rank = by_number_.size() > 1 && by_number_[0] < 0 ? 1 : 0;
         are_ranks && rank < by_number_.size(); ++rank)
      (void)node(std::to_string(rank));
    const auto nodes = static_cast<std::int64_t>(delivery_.names().size());
    if (!layout_.is_square && has_names_ && 8 * rows_ < nodes * (nodes - 1) * 3) return;
    for (const Column& column : columns_) delivery_.matrices.push_back(column.gauge);
  }

 private:
  struct Column {
    std::size_t index = 0;
    double factor = 1;
    Gauge gauge;
    std::deque<PairFigure>* figures = nullptr;
  };

  [[noreturn]] void refuse(const std::string& message) const { throw InputError(where_, message); }

  /// As opposed to a heading, a rule or a job's noise.
  [[nodiscard]] bool is_row() const {
    if (is_whole_number(cells_[0]) && (cells_.size() > 1 || layout_.delimiter == ','))
      return layout_.is_square || cells_.size() == 1 || !reading::contains(cells_[1], " ");
    if (cells_.size() < 3 || reading::contains(cells_[0], " ")) return false;
    if (layout_.is_square) return std::ranges::count(layout_.headings, cells_[0]) > 0;
    return cells_.size() == layout_.headings.size() && !names_an_end(cells_[0]) &&
           reading::has_terms(cells_[0]) && !reading::contains(cells_[1], " ") &&
           (layout_.delimiter != ' ' || reading::is_numeric(cells_[2]));
  }

  int node(std::string_view name) {
    std::size_t rank = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), rank);
    if (error != std::errc() || end != name.end() || rank >= Delivery::most_nodes ||
        (name.size() > 1 && name.front() == '0')) {
      if (name.empty()) refuse("a node's name is missing");
      has_names_ = true;
      return delivery_.node(name, where_);
    }
    if (rank >= by_number_.size()) by_number_.resize(rank + 1, -1);
    if (by_number_[rank] < 0) {
      by_number_[rank] = delivery_.node(name, where_);
      ++numbered_;
    }
    return by_number_[rank];
  }

  /// A blank, a zero or a NaN is a pair without a figure.
  void add(const Column& column, int from, int to, std::string_view cell) {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (from == to) return;
    if (error != std::errc() || end != cell.end()) {
      if (reading::is_blank(cell)) return;
      value = reading::read_column({{{cell}, where_.line}}, 0, where_.file, {},
                                   layout_.delimiter == ';')
                  .at(0);
    }
    if (value < 0) refuse(fmt::format("{} is negative, which no time or rate is", in_quotes(cell)));
    if (value > 1e-9 && value < 1e15)
      column.figures->push_back({from, to, static_cast<float>(value * column.factor)});
  }

  MatrixLayout layout_;
  Location where_;
  Delivery& delivery_;
  std::vector<Column> columns_;
  std::vector<int> receivers_;
  std::vector<int> by_number_;
  std::int64_t numbered_ = 0;
  std::int64_t rows_ = 0;
  bool has_names_ = false;
  std::size_t fewest_decimals_ = SIZE_MAX;
  Words cells_;
};

}  // namespace

bool is_pair_matrix(std::string_view text) {
  return layout_in(text).has_value();
}

void read_pair_matrix(std::string_view text, bool is_all, const std::string& path,
                      const std::optional<Benchmark>& untitled, Delivery& delivery) {
  const std::optional<MatrixLayout> layout = layout_in(text);
  if (!layout) {
    throw InputError({input_name(path)},
                     "a file this large can only be a matrix of pairs, with a heading such as "
                     "src,dst,us,MB/s");
  }
  const Words lines = split(text, '\n');
  std::string above;
  for (int line = 0; line + 1 < layout->line && layout->is_square; ++line)
    above += lines[static_cast<std::size_t>(line)];
  MatrixReader reader(*layout, above, input_name(path), untitled, delivery);
  if (is_all) {
    for (std::size_t i = 0; i < lines.size(); ++i)
      reader.take(lines[i], static_cast<int>(i) + 1, i + 1 < lines.size());
  } else {
    for (Lines file(path); file.next();) reader.take(file.rest(), file.number(), file.whole());
  }
  reader.finish();
}

}  // namespace weft
