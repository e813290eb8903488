#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "report/cell.hpp"
#include "report/format.hpp"

namespace weft {

/// JSON and CSV call it by its key, and people by its heading.
struct Column {
  Column(const std::string& name) : key(name), heading(name) {}
  Column(const char* name) : key(name), heading(name) {}
  Column(const std::string& name, In formats) : key(name), heading(name), in(formats) {}
  Column(std::string its_key, std::string its_heading, In formats = In::all)
      : key(std::move(its_key)), heading(std::move(its_heading)), in(formats) {}

  std::string key;
  std::string heading;
  In in = In::all;
};

/// People are not shown a column that is blank throughout, nor a table without rows.
class Table {
 public:
  struct Entry {
    Column column;
    Cell cell;
  };

  Table() = default;
  explicit Table(std::initializer_list<Column> columns) : columns_(columns) {}
  template <class Columns>
  requires requires(Columns all) { Column(*all.begin()); }
  explicit Table(const Columns& columns) : columns_(columns.begin(), columns.end()) {}

  /// A cell for each column.
  void add(std::vector<Cell> row);
  /// A row that names its columns, so that each figure stands beside its name. The first such row
  /// gives the table its columns, and the others must have the same.
  void record(std::vector<Entry> row);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<std::vector<Cell>>& rows() const { return rows_; }
  /// The indices of the columns that `format` shows.
  [[nodiscard]] std::vector<std::size_t> columns_in(Format format) const;
  /// If so, it is aligned on the right.
  [[nodiscard]] bool has_numbers(std::size_t column) const;
  /// An array with an object for each row.
  [[nodiscard]] Json json() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace weft
