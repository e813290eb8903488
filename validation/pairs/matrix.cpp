#include "validation/pairs/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <regex>
#include <set>

#include "input/files.hpp"
#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "scenarios/traces/lines.hpp"
#include "validation/pairs/host_names.hpp"
#include "validation/pairs/matrix_title.hpp"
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
    const std::size_t closing = line[start] == '"' ? line.find('"', start + 1) : line.npos;
    const std::size_t end =
        std::min(line.find(delimiter, closing == line.npos ? start : closing), line.size());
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

/// What scripts write in place of a figure.
bool tells_of_failure(std::string_view cell) {
  const std::vector<std::string> terms = reading::terms_of(cell);
  return !terms.empty() &&
         reading::is_among(
             terms.front(),
             "fail failed failure error err timeout timed hang hung dead down nan inf");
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
  MatrixReader(MatrixLayout layout, const Words& above, std::string file,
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
      MatrixTitle title{reading::scale_in(headings[i])};
      title.read(headings[i]);
      const bool is_alone = layout_.is_square || headings.size() == 3;
      for (auto line = above.rbegin(); is_alone && line != above.rend(); ++line) title.read(*line);
      std::optional<reading::Scale>& scale = title.scale;
      if (!scale && untitled && is_alone) scale = {untitled->unit()};
      if (!scale) continue;
      const bool is_time = scale->unit == "us";
      Gauge gauge{
          .benchmark = is_time ? "osu_latency" : "osu_bw",
          .size = title.size.value_or(is_time ? matrix_latency_size : matrix_bandwidth_size)};
      if (untitled && untitled->unit() == scale->unit) {
        gauge.benchmark = untitled->name();
      } else if (!title.benchmark.empty() &&
                 Benchmark::load(title.benchmark, where_).unit() == scale->unit) {
        gauge.benchmark = title.benchmark;
      }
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

  /// Whether it is a row. `is_whole` is false for a last line without its end.
  bool take(std::string_view line, int number, bool is_whole) {
    where_.line = number;
    if (number == layout_.line || (layout_.is_square && number < layout_.line)) return false;
    cut_into(without_label(line), layout_.delimiter, cells_);
    if (cells_.empty() || cells_[0].starts_with('#') || !is_row()) return false;
    const std::size_t width = layout_.headings.size();
    if (!is_whole && rows_ > 0 && may_be_cut()) {
      delivery_.notices.push_back(
          where_.text() +
          ": leaving out the last figure, which may be cut short; if it is whole, end its line");
      if (cells_.size() < 3) return true;
      cells_.back() = "";
    }
    point_at_ = cells_.back().find('.');
    const bool is_long =
        cells_.size() > width &&
        (reading::is_numeric(cells_[width]) || reading::unit_of("1 " + std::string(cells_[width])));
    if (is_long || (!layout_.is_square && cells_.size() < 2)) {
      refuse(
          fmt::format("this row has {} cells, but the heading has {}; if ranks wrote over each "
                      "other, delete it",
                      cells_.size(), width));
    }
    cells_.resize(width);
    ++rows_;
    const int from = node(cells_[0]);
    senders_.insert(senders_.end(), from);
    for (std::size_t i = 0; i < receivers_.size(); ++i)
      add(columns_.front(), from, receivers_[i], cells_[i + 1]);
    if (layout_.is_square) return true;
    const int to = node(cells_[1]);
    for (const Column& column : columns_) add(column, from, to, cells_[column.index]);
    return true;
  }

  [[nodiscard]] bool is_past_heading() const { return rows_ > 0 && where_.line > layout_.line; }

  /// Whether `line`, which was just taken and is no row, heads figures of another kind.
  [[nodiscard]] bool is_left_at(std::string_view line) const {
    if (!is_past_heading() || cells_.size() < 3) return false;
    if (layout_.is_square) return cells_.back() == layout_.headings.back();
    const std::optional<MatrixLayout> next = layout_in(line);
    return next && next->line == 1 && next->headings != layout_.headings;
  }

  /// As where files of rows were joined, each with its heading.
  [[nodiscard]] bool continues(const MatrixReader& other) const {
    return !layout_.is_square && layout_.delimiter == other.layout_.delimiter &&
           layout_.headings == other.layout_.headings && columns_ == other.columns_;
  }

  void finish() {
    where_.line = layout_.line;
    if (rows_ == 0) refuse("no rows of pairs follow this heading; the run may have failed");
    // In a matrix of ranks that was cut short, those that sent at all sent to many.
    const auto nodes = static_cast<std::int64_t>(delivery_.names().size());
    if (!layout_.is_square && 8 * rows_ < nodes * (nodes - 1) * 3 &&
        (has_names_ || rows_ <= 4 * std::ssize(senders_)))
      return;
    // Ranks count from 0, and one that printed nothing and heard nothing is missing all the same.
    const bool are_ranks =
        !has_names_ && !by_number_.empty() && std::ssize(by_number_) <= 2 * numbered_;
    for (std::size_t rank = by_number_.size() > 1 && by_number_[0] < 0 ? 1 : 0;
         are_ranks && rank < by_number_.size(); ++rank)
      (void)node(std::to_string(rank));
    for (const Column& column : columns_) delivery_.matrices.push_back(column.gauge);
  }

 private:
  struct Column {
    std::size_t index = 0;
    double factor = 1;
    Gauge gauge;
    std::deque<PairFigure>* figures = nullptr;

    bool operator==(const Column&) const = default;
  };

  [[noreturn]] void refuse(const std::string& message) const { throw InputError(where_, message); }

  /// A figure that has lost only decimals is near enough.
  [[nodiscard]] bool may_be_cut() const {
    return (!layout_.is_square && cells_.size() < layout_.headings.size()) ||
           (point_at_ != std::string_view::npos && is_whole_number(cells_.back()) &&
            cells_.back().size() < point_at_);
  }

  /// As opposed to a heading, a rule or a job's noise.
  [[nodiscard]] bool is_row() const {
    const std::vector<std::string>& headings = layout_.headings;
    if (layout_.is_square) {
      if (std::equal(cells_.begin(), cells_.end(), headings.begin() + 1, headings.end()))
        return false;
      return cells_.size() > 1 &&
             (is_whole_number(cells_[0]) ||
              std::find(headings.begin() + 1, headings.end(), cells_[0]) != headings.end());
    }
    if (cells_.size() == 1) return is_whole_number(cells_[0]) && layout_.delimiter == ',';
    if (is_whole_number(cells_[0])) return !reading::contains(cells_[1], " ");
    const bool are_words = !reading::contains(cells_[0], " ") && !reading::contains(cells_[1], " ");
    const bool has_figure = cells_.size() > 2 && reading::is_numeric(cells_[2]);
    if (cells_.size() == headings.size() && reading::has_terms(cells_[0]) &&
        (has_figure ? are_words
                    : are_words && layout_.delimiter != ' ' && !names_an_end(cells_[0])))
      return true;
    // Whatever follows two hosts, it is their row.
    const auto is_host = [&](std::string_view name, std::string_view other) {
      return delivery_.has_node(std::string(name)) ||
             (pattern_of(name) != name &&
              (pattern_of(name) == pattern_of(other) ||
               (rows_ > 0 && pattern_of(name) == pattern_of(delivery_.names().back()))));
    };
    return is_host(cells_[0], cells_[1]) && is_host(cells_[1], cells_[0]) &&
           cells_[0] != headings[0];
  }

  int node(std::string_view name) {
    std::size_t rank = 0;
    if (!read_whole(name, rank) || rank >= Delivery::most_nodes ||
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

  void add(const Column& column, int from, int to, std::string_view cell) {
    double value = 0;
    if (from == to) return;
    if (!read_whole(cell, value) && !tells_of_failure(cell)) {
      if (reading::is_blank(cell)) {
        if (!layout_.is_square) column.figures->push_back({from, to, PairFigure::blank});
        return;
      }
      value = reading::read_column({{{cell}, where_.line}}, 0, where_.file, {},
                                   layout_.delimiter == ';')
                  .at(0);
    }
    if (value < 0) refuse(fmt::format("{} is negative, which no time or rate is", in_quotes(cell)));
    column.figures->push_back({from, to,
                               value > 1e-9 && value < 1e15
                                   ? static_cast<float>(value * column.factor)
                                   : PairFigure::failed});
  }

  MatrixLayout layout_;
  Location where_;
  Delivery& delivery_;
  std::vector<Column> columns_;
  std::set<int> senders_;
  std::vector<int> receivers_;
  std::vector<int> by_number_;
  std::int64_t numbered_ = 0;
  std::int64_t rows_ = 0;
  bool has_names_ = false;
  std::size_t point_at_ = std::string_view::npos;  // in the last row's last cell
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
  const auto reader_of = [&](const MatrixLayout& own, std::size_t first_line) {
    constexpr std::size_t most_title_lines = 20;
    const auto heading = static_cast<std::size_t>(std::max(own.line, 1) - 1);
    Words above;
    for (std::size_t i = std::max(first_line + most_title_lines, heading) - most_title_lines;
         i < heading; ++i)
      above.push_back(lines[i]);
    return std::make_unique<MatrixReader>(own, above, input_name(path), untitled, delivery);
  };
  std::unique_ptr<MatrixReader> reader = reader_of(*layout, 0);
  if (!is_all) {
    for (Lines file(path); file.next();) {
      const std::string_view line = file.rest();
      if (!reader->take(line, file.number(), file.whole()) && reader->is_left_at(line)) {
        throw InputError(
            {input_name(path), file.number()},
            "a file this large can have one matrix; save this one in a file of its own");
      }
    }
  }
  for (std::size_t i = 0, after_rows = 0; is_all && i < lines.size(); ++i) {
    const int number = static_cast<int>(i) + 1;
    if (reader->take(lines[i], number, i + 1 < lines.size())) {
      after_rows = i + 1;
      continue;
    }
    if (!reader->is_past_heading() || !reading::has_terms(lines[i])) continue;
    // A rule or blank lines may stand between a square's heading and its first row.
    const std::string_view last = lines[std::min(i + 4, lines.size() - 1)];
    std::optional<MatrixLayout> next = layout_in({lines[i].begin(), last.end()});
    if (!next || next->line != 1) continue;
    next->line = number;
    std::unique_ptr<MatrixReader> other = reader_of(*next, after_rows);
    if (other->continues(*reader)) continue;
    reader->finish();
    reader = std::move(other);
  }
  reader->finish();
}

}  // namespace weft
