#include "cli/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/error.hpp"

namespace weft {
namespace {

/// Counts characters, not the bytes that continue one in UTF-8.
std::size_t width_of(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

std::string csv_field(std::string text) {
  // A spreadsheet would run these as formulas; a lone sign or a negative number is harmless.
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 &&
                          (text[0] != '-' || text.find_first_not_of("0123456789.", 1) != text.npos);
  if (is_formula) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\n\r\t") == std::string::npos) return text;
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace

Cell::Cell(std::string text) : shown_(std::move(text)), csv_(csv_field(shown_)) {
  std::ranges::replace_if(
      shown_, [](unsigned char c) { return c < ' '; }, ' ');
}

Cell::Cell(std::int64_t count) : shown_(std::to_string(count)), csv_(shown_), numeric_(true) {}

Cell::Cell(Time time) : Cell(time.in_seconds(), to_text(time)) {}

Cell::Cell(Bytes size)
    : shown_(to_text(size)), csv_(std::to_string(size.count())), numeric_(true) {}

Cell::Cell(Rate rate) : Cell(rate.in_bytes_per_second(), to_text(rate)) {}

Cell::Cell(double number, std::string shown)
    : shown_(std::move(shown)),
      csv_(std::isfinite(number) ? fmt::format("{}", number) : ""),
      numeric_(true) {}

Table::Table(const std::vector<std::string>& headings) {
  rows_.emplace_back(headings.begin(), headings.end());
}

void Table::add(std::vector<Cell> row) {
  invariant(row.size() == rows_.front().size(), "a row has a cell for each heading");
  rows_.push_back(std::move(row));
}

std::string Table::aligned() const {
  // One long cell pushes its own row along, and does not widen every other.
  constexpr std::size_t widest_column = 48;
  const std::size_t columns = rows_.front().size();
  std::vector<std::size_t> widths(columns);
  std::vector<bool> on_right(columns);
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < columns; ++i) {
      const auto width = width_of(row[i].shown_);
      if (width <= widest_column) widths[i] = std::max(widths[i], width);
      if (row[i].numeric_) on_right[i] = true;
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < columns; ++i) {
      const std::string& shown = row[i].shown_;
      const std::string padding(widths[i] - std::min(widths[i], width_of(shown)), ' ');
      line += (on_right[i] ? padding + shown : shown + padding) + "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string Table::csv() const {
  std::string text;
  for (const auto& row : rows_) {
    for (const auto& cell : row) text += cell.csv_ + (&cell == &row.back() ? '\n' : ',');
  }
  return text;
}

std::string Table::text(Format format) const {
  return format == Format::csv ? csv() : aligned();
}

std::vector<std::vector<std::string>> Table::rows() const {
  std::vector<std::vector<std::string>> shown;
  for (const auto& row : rows_) {
    shown.emplace_back();
    for (const auto& cell : row) shown.back().push_back(cell.shown_);
  }
  return shown;
}

}  // namespace weft
