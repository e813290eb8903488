#include <fmt/core.h>

#include <cmath>

#include "report/render/blocks.hpp"

namespace weft {
namespace {

std::string csv_text(std::string text) {
  // A spreadsheet would run these as formulas; a lone sign or a negative number is harmless.
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 &&
                          (text[0] != '-' || text.find_first_not_of("0123456789.", 1) != text.npos);
  if (is_formula) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\n\r\t") == std::string::npos) return text;
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string csv_field(const Json::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return csv_text(*text);
  if (const auto* count = std::get_if<std::int64_t>(&value)) return std::to_string(*count);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  const auto* number = std::get_if<double>(&value);
  return number != nullptr && std::isfinite(*number) ? fmt::format("{}", *number) : "";
}

}  // namespace

std::string render_csv(const Table& table) {
  const std::vector<std::size_t> shown = table.columns_in(Format::csv);
  std::string text;
  const auto add_line = [&](const auto& field_at) {
    for (const std::size_t i : shown) text += field_at(i) + (i == shown.back() ? '\n' : ',');
  };
  add_line([&](std::size_t i) { return csv_text(table.columns()[i].key); });
  for (const std::vector<Cell>& row : table.rows())
    add_line([&](std::size_t i) { return csv_field(row[i].value().value()); });
  return text;
}

}  // namespace weft
