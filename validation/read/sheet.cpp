#include "validation/read/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "input/line_numbers.hpp"
#include "input/text.hpp"
#include "validation/read/pasted.hpp"
#include "validation/read/remarks.hpp"
#include "validation/read/series.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

/// A comma comes last, since it may be a decimal mark in the others' fields.
constexpr std::string_view delimiters = "\t;|,";
constexpr char aligned = ' ';

/// Without quotes, or Markdown's marks for emphasis and code.
std::string_view unwrapped(std::string_view field) {
  constexpr std::string_view marks = "\"*`_";
  field = trim(field);
  while (field.size() >= 2 && field.front() == field.back() && marks.find(field[0]) != marks.npos) {
    field = trim(field.substr(1, field.size() - 2));
  }
  return field;
}

/// With a range, such as "1.5 to 2 us", as one cell.
Words aligned_cells(std::string_view line) {
  Words cells;
  for (const std::string_view cell : cells_of(line)) {
    if (cells.size() >= 2 && cells.back() == "to" && is_numeric(cells[cells.size() - 2]) &&
        is_figure(cell)) {
      cells.pop_back();
      cells.back() = {cells.back().begin(), cell.end()};
    } else {
      cells.push_back(cell);
    }
  }
  return cells;
}

/// No field of ours holds a quote or a line break, so quotes are only stripped.
Words fields_of(std::string_view line, char delimiter) {
  if (delimiter == aligned) return aligned_cells(line);
  if (delimiter == '|') {
    // Markdown's outer bars are optional.
    line = trim(line.substr(std::min(line.size(), line.find_first_not_of("> \t"))));
    // Jira doubles those between headings.
    if (line.starts_with("||") && line.ends_with("||")) {
      Words fields = words_of(line, "|");
      std::ranges::transform(fields, fields.begin(), unwrapped);
      return fields;
    }
    line.remove_prefix(line.starts_with('|') ? 1 : 0);
    line.remove_suffix(line.ends_with('|') ? 1 : 0);
  }
  Words fields;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != delimiter)) continue;
    fields.push_back(unwrapped(line.substr(start, i - start)));
    start = i + 1;
  }
  return fields;
}

/// The words of `line`, each joined to the one before if `joins(before, word)`.
template <class Joins>
Words phrases_of(std::string_view line, Joins joins) {
  Words phrases;
  for (const std::string_view word : split_words(line)) {
    if (!phrases.empty() && joins(phrases.back(), word)) {
      phrases.back() = {phrases.back().begin(), word.end()};
    } else {
      phrases.push_back(word);
    }
  }
  return phrases;
}

/// A heading may hold spaces itself, so the ways to part them are tried against the row beneath.
Words aligned_headings(std::string_view line, std::size_t count) {
  constexpr std::size_t longest_line = 1000;
  if (line.size() > longest_line) return {};
  line.remove_prefix(line.starts_with('#') ? 1 : 0);
  const auto adds_to = [](std::string_view before, std::string_view word) {
    return word.starts_with('(') || word.starts_with('[') ||
           (names_size({before.begin(), word.end()}) && !scale_in(word));
  };
  const auto is_near = [](std::string_view before, std::string_view word) {
    return std::string_view(before.end(), word.begin()) == " ";
  };
  Words by_words = phrases_of(line, adds_to);
  if (Words by_gaps = phrases_of(line, is_near); by_gaps.size() == count) return by_gaps;
  if (count == 2 && by_words.size() > 2) {
    return {by_words[0], {by_words[1].begin(), by_words.back().end()}};
  }
  return by_words.size() == count ? by_words : Words();
}

bool starts_as_number(std::string_view cell) {
  return cell.find_first_of(digits) <= 1;
}

/// Nothing for a line that only numbers or times a run.
std::string_view caption_in(std::string_view line) {
  constexpr std::string_view marks = "#*\":,;|>` \t";
  if (!has_terms(line) || names_count(line)) return {};
  line.remove_prefix(line.find_first_not_of(marks));
  line = line.substr(0, line.find_last_not_of(marks) + 1);
  const std::size_t colon = line.find(':');
  const bool has_time = colon != line.npos && is_numeric(line.substr(colon + 1, 1));
  return has_time ? "" : line;
}

bool have_own_captions(const std::vector<Sheet>& sheets) {
  return std::ranges::count(sheets, "", &Sheet::caption) == 0 &&
         std::ranges::adjacent_find(sheets, std::not_equal_to(), &Sheet::caption) != sheets.end();
}

/// As Weft writes them: `range`, or `latency_low (us)` and `latency_high (us)` for `latency (us)`.
bool holds_ranges(const Sheet& sheet, std::size_t column) {
  const std::string_view heading = sheet.headings[column];
  if (heading == "range") {
    return std::ranges::all_of(sheet.rows, [&](const Row& row) {
      return row.cells[column].find(" to ") != std::string_view::npos;
    });
  }
  return std::ranges::any_of(
      std::array<std::string_view, 2>{"_low", "_high"}, [&](std::string_view end) {
        const std::size_t at = heading.rfind(end);
        return at != heading.npos &&
               std::ranges::count(sheet.headings, std::string(heading).erase(at, end.size())) > 0;
      });
}

/// They are neither figures nor conditions.
void drop_ranges(Sheet& sheet) {
  for (std::size_t column = sheet.headings.size(); --column > sheet.size_column;) {
    if (!holds_ranges(sheet, column)) continue;
    const auto place = static_cast<std::ptrdiff_t>(column);
    sheet.headings.erase(sheet.headings.begin() + place);
    for (Row& row : sheet.rows) row.cells.erase(row.cells.begin() + place);
  }
}

class SheetReader {
 public:
  SheetReader(Words lines, char delimiter, const std::string& file,
              std::vector<std::string>& notices)
      : lines_(std::move(lines)), delimiter_(delimiter), where_{file, 0}, notices_(notices) {}

  /// `first` takes the rows that come before any headings.
  std::vector<Sheet> read(std::optional<Sheet> first = {}) && {
    if (first) sheets_.push_back(std::move(*first));
    for (const std::string_view line : lines_) {
      ++where_.line;
      if (trim(line).empty()) continue;
      const std::string_view above = std::exchange(last_text_, {});
      if (take_title(line) || take_headings(line, above) || take_column(line)) continue;
      const bool is_row =
          !sheets_.empty() && !across_ && take_row({fields_of(line, delimiter_), where_.line});
      after_text_ = !is_row && !is_ellipsis(line);
      if (!is_row) last_text_ = has_terms(line) && !trim(line).starts_with("```") ? line : above;
      // The title had rows of its own.
      if (!is_row && title_is_new_ && starts_as_number(trim(line))) title_.reset();
    }
    std::erase_if(sheets_, [](const Sheet& sheet) {
      return sheet.rows.empty() || sheet.headings.size() < 2;
    });
    std::ranges::for_each(sheets_, drop_ranges);
    if (!have_own_captions(sheets_)) {
      for (Sheet& sheet : sheets_) sheet.caption = {};
    }
    return std::move(sheets_);
  }

 private:
  bool take_title(std::string_view line) {
    line = line.substr(std::min(line.size(), line.find_first_not_of("\" |")));
    if (auto title = line.starts_with('#') ? osu_suite.recognises(line) : std::nullopt) {
      title_ = std::move(title);
      title_is_new_ = true;
      return true;
    }
    if (title_ && title_is_new_) osu_suite.read_heading(line, *title_);
    return false;
  }

  /// The cells in the first row after this line, past any rules and comments.
  [[nodiscard]] std::size_t width_below() const {
    constexpr std::size_t most_between = 4;
    const auto next = static_cast<std::size_t>(where_.line);
    for (std::size_t i = next; i < std::min(lines_.size(), next + most_between); ++i) {
      if (lines_[i].starts_with('#') || !has_terms(lines_[i])) continue;
      const Words cells = aligned_cells(lines_[i]);
      return std::ranges::count_if(cells, starts_as_number) > 1 ? cells.size() : 0;
    }
    return 0;
  }

  /// By Markdown's "|---|---|", which makes headings even of numbers.
  [[nodiscard]] bool is_ruled_below() const {
    const auto next = static_cast<std::size_t>(where_.line);
    return delimiter_ == '|' && next < lines_.size() && contains(lines_[next], "-") &&
           contains(lines_[next], "|") && !has_terms(lines_[next]);
  }

  /// Whether the sizes run along this line, with a named curve on the next.
  [[nodiscard]] bool has_sizes_across(const Words& fields) const {
    const auto next = static_cast<std::size_t>(where_.line) + (is_ruled_below() ? 1 : 0);
    if (delimiter_ == aligned || fields.size() < 3 || next >= lines_.size()) return false;
    const Words below = fields_of(lines_[next], delimiter_);
    const auto is_size = [](std::string_view cell) { return size_in(cell).has_value(); };
    return below.size() == fields.size() && !is_size(below[0]) && is_figure(below[1]) &&
           std::all_of(fields.begin() + 1, fields.end(), is_size);
  }

  /// Where the sizes run across, each line is a column.
  bool take_column(std::string_view line) {
    if (!across_ || !has_terms(line)) return across_;
    Sheet& sheet = sheets_.back();
    const Words fields = fields_of(line, delimiter_);
    if (fields.size() != sheet.rows.size() + 1) return false;
    sheet.headings.push_back(fields[0]);
    for (std::size_t i = 1; i < fields.size(); ++i) sheet.rows[i - 1].cells.push_back(fields[i]);
    return true;
  }

  bool take_headings(std::string_view line, std::string_view above) {
    // IMB's columns are read as IMB's.
    if (delimiter_ == aligned && line.find("#repetitions") != line.npos) return false;
    if (delimiter_ == aligned && line.find_first_of(digits) == 0) return false;
    const std::string lower = lowercase(line);
    const auto has = [&](std::string_view word) { return lower.find(word) != lower.npos; };
    if (std::ranges::none_of(size_words, has)) return false;
    const Words fields =
        delimiter_ == aligned ? aligned_headings(line, width_below()) : fields_of(line, delimiter_);
    const auto size = std::ranges::find_if(fields, names_size);
    if (fields.size() < 2 || size == fields.end()) return false;
    const bool sizes_across = size == fields.begin() && has_sizes_across(fields);
    if (!sizes_across && std::ranges::any_of(fields, is_numeric) && !is_ruled_below()) return false;
    const bool is_named =
        title_is_new_ || !benchmark_named_in(above).empty() || !benchmark_named_in(line).empty();
    if (!sheets_.empty() && !sheets_.back().rows.empty() && !is_named &&
        fields != sheets_.back().headings) {
      throw InputError(where_,
                       "a second table with other columns starts here; put its benchmark's name on "
                       "the line above it, or give it a file of its own");
    }
    if (!title_is_new_ && is_named) title_.reset();
    Sheet& sheet = sheets_.emplace_back(Sheet{
        where_, delimiter_, fields, static_cast<std::size_t>(size - fields.begin()), {}, title_});
    sheet.above = above;
    across_ = sizes_across;
    if (across_) {
      sheet.headings.resize(1);
      for (std::size_t i = 1; i < fields.size(); ++i)
        sheet.rows.push_back({{fields[i]}, where_.line});
    }
    // What comes before a tool's own headings is the log's noise.
    if (!line.starts_with('#')) sheet.caption = caption_in(above);
    title_is_new_ = after_text_ = false;
    return true;
  }

  /// Takes a line that has a size. Titles, totals and notes have none.
  bool take_row(Row row) {
    Sheet& sheet = sheets_.back();
    if (row.cells.size() < 2 || row.cells.size() <= sheet.size_column) return false;
    if (same_word(row.cells.front(), "total")) return false;
    const std::string_view size = row.cells[sheet.size_column];
    if (!starts_as_number(size) || (delimiter_ == aligned && !is_aligned_row(row))) return false;
    while (row.cells.size() > sheet.headings.size() && row.cells.back().empty())
      row.cells.pop_back();
    if (row.cells.size() > sheet.headings.size()) {
      throw InputError(where_,
                       fmt::format("this row has {} fields and the table has {}; if a figure "
                                   "holds a '{}', quote it",
                                   row.cells.size(), sheet.headings.size(), sheet.delimiter));
    }
    row.cells.resize(sheet.headings.size());
    if (std::ranges::count(row.cells, "Fail") > 0) {
      notices_.push_back(fmt::format("{}: leaving out a row that says Fail", where_.text()));
    } else {
      sheet.rows.push_back(std::move(row));
    }
    return true;
  }

  /// With only spaces between the cells, a log's other lines can start with a number too.
  bool is_aligned_row(const Row& row) {
    const Sheet& sheet = sheets_.back();
    if (!size_in(row.cells[sheet.size_column], sheet.size_unit()) ||
        std::ranges::count_if(row.cells, starts_as_number) < 2) {
      return false;
    }
    const bool fits = row.cells.size() == sheet.headings.size();
    if (fits && (!after_text_ || sheet.rows.empty() || look_alike(row, sheet.rows.back())))
      return true;
    notices_.push_back(
        fmt::format("{}: leaving out a line that is unlike the table's rows", where_.text()));
    return false;
  }

  Words lines_;
  char delimiter_;
  Location where_;
  std::vector<std::string>& notices_;
  std::vector<Sheet> sheets_;
  std::optional<Heading> title_;
  bool title_is_new_ = false;  // no headings have come since
  bool after_text_ = false;
  bool across_ = false;         // the last sheet has its sizes in a row
  std::string_view last_text_;  // since the last row
};

}  // namespace

double Sheet::size_unit() const {
  const std::vector<std::string> terms = terms_of(headings[size_column]);
  const std::string_view last = terms.empty() ? std::string_view() : terms.back();
  if (last == "kb" || last == "mb") {
    throw InputError(where, fmt::format("'{}' is ambiguous between powers of 1000 and of 1024; "
                                        "head it with KiB or MiB, or give bytes",
                                        headings[size_column]));
  }
  return last == "kib" ? 1024 : last == "mib" ? 1048576 : 1;
}

std::vector<Sheet> headed_sheets(std::string_view text, const std::string& file,
                                 std::vector<std::string>& notices) {
  for (const char delimiter : delimiters) {
    if (text.find(delimiter) == text.npos) continue;
    auto sheets = SheetReader(split(text, '\n'), delimiter, file, notices).read();
    if (!sheets.empty()) return sheets;
  }
  return SheetReader(untagged_lines(text), aligned, file, notices).read();
}

std::vector<Sheet> markdown_sheets(std::string_view text, const std::string& file,
                                   std::vector<std::string>& notices) {
  if (!contains(text, "|")) return {};
  return SheetReader(split(text, '\n'), '|', file, notices).read();
}

std::optional<Sheet> sheet_under_title(const Block& block, std::vector<std::string>& notices) {
  const Heading& heading = block.heading;
  const std::size_t width = block.rows.front().cells.size();
  const auto is_osus = [](const std::string& term) {
    return is_among(term, "min max messages iterations tail overall transmit validation");
  };
  if (heading.suite != &osu_suite || width < 3 || heading.columns.empty() ||
      heading.window_column || !heading.has_sizes() ||
      std::ranges::any_of(terms_of(heading.columns), is_osus)) {
    return std::nullopt;
  }
  const Words headings = aligned_headings(heading.columns, width);
  const auto fits = [&](const Row& row) { return row.cells.size() == width; };
  if (std::ranges::count_if(headings, names_size) == 1 && std::ranges::all_of(block.rows, fits))
    return Sheet{heading.table.where, aligned, headings, 0, block.rows, heading};
  notices.push_back(heading.table.where.text() +
                    ": reading only the first column of figures; if tables stand side by side, "
                    "put one below the other");
  return std::nullopt;
}

std::vector<Sheet> bare_sheets(std::string_view text, const std::string& file,
                               std::vector<std::string>& notices) {
  const Words lines = split(text, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char delimiter : delimiters.substr(1)) {
      const Words fields = fields_of(lines[i], delimiter);
      // "8 123,45" is a size and a figure already.
      if (fields.size() != 2 || !size_in(fields[0]) || !is_figure(fields[1]) ||
          (delimiter == ',' && cells_of(fields[0]).size() > 1)) {
        continue;
      }
      if (i > 0 && names_job(fields_of(lines[i - 1], delimiter).front())) return {};
      return SheetReader(lines, delimiter, file, notices)
          .read(Sheet{{file, static_cast<int>(i) + 1}, delimiter, {"", ""}});
    }
  }
  return {};
}

bool is_blank(std::string_view cell) {
  const std::string name = identifier(cell);
  return cell.find_first_not_of("-.?") == std::string_view::npos || cell == "\u2013" ||
         cell == "\u2014" || name == "na" || name == "n_a" || name == "nan" || name == "null" ||
         name == "none";
}

}  // namespace weft::reading
