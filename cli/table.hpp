#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "sim/units.hpp"

namespace weft {

/// One value as a person reads it ("4 KiB") and as a program does (4096).
class Cell {
 public:
  /// Text, which stays text: in CSV it is quoted as needed, and never read as a formula.
  Cell(std::string text = "");
  Cell(const char* text) : Cell(std::string(text)) {}
  Cell(int count) : Cell(std::int64_t{count}) {}
  Cell(std::int64_t count);
  /// In CSV these are plain seconds, bytes and bytes a second.
  Cell(Time time);
  Cell(Bytes size);
  Cell(Rate rate);
  /// A number that people see as `shown`, such as "3.2%" for 0.032.
  Cell(double number, std::string shown);

 private:
  friend class Table;

  std::string shown_;
  std::string csv_;
  bool numeric_ = false;
};

/// Rows under headings. Columns of numbers are aligned on the right.
class Table {
 public:
  explicit Table(const std::vector<std::string>& headings);

  void add(std::vector<Cell> row);

  [[nodiscard]] std::string aligned() const;
  [[nodiscard]] std::string csv() const;
  /// CSV for Format::csv, else aligned.
  [[nodiscard]] std::string text(Format format) const;
  /// As people read them, the headings first; for Page::table.
  [[nodiscard]] std::vector<std::vector<std::string>> rows() const;

 private:
  std::vector<std::vector<Cell>> rows_;  // the first holds the headings
};

}  // namespace weft
