#include "report/table.hpp"

#include <algorithm>

#include "sim/error.hpp"

namespace weft {

void Table::add(std::vector<Cell> row) {
  invariant(row.size() == columns_.size(), "a row has a cell for each column");
  rows_.push_back(std::move(row));
}

void Table::record(std::vector<Entry> row) {
  std::vector<Cell> cells;
  for (Entry& entry : row) {
    if (rows_.empty()) columns_.push_back(std::move(entry.column));
    cells.push_back(std::move(entry.cell));
  }
  add(std::move(cells));
}

std::vector<std::size_t> Table::columns_in(Format format) const {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const auto is_blank = [&](const std::vector<Cell>& row) { return row[i].shown().empty(); };
    const bool needed = shows(In::data, format) || !std::ranges::all_of(rows_, is_blank);
    if (needed && shows(columns_[i].in, format)) indices.push_back(i);
  }
  return indices;
}

bool Table::has_numbers(std::size_t column) const {
  return std::ranges::any_of(rows_, [&](const auto& row) { return row[column].is_number(); });
}

Json Table::json() const {
  const std::vector<std::size_t> shown = columns_in(Format::json);
  return array_of(rows_, [&](const std::vector<Cell>& row) {
    Json object = Json::object();
    for (const std::size_t i : shown) object.add(columns_[i].key, row[i].value());
    return object;
  });
}

}  // namespace weft
