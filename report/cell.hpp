#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/json.hpp"

namespace weft {

/// One value as a person reads it ("4 KiB") and as JSON and CSV give it (4096).
class Cell {
 public:
  /// Blank, and null in JSON.
  Cell() = default;
  /// Such as 0.032, which people see as "3.2%".
  Cell(Json value, std::string shown);
  Cell(const std::string& text) : Cell(text, text) {}
  Cell(std::string_view text) : Cell(std::string(text)) {}
  Cell(const char* text) : Cell(std::string(text)) {}
  Cell(bool flag) : Cell(flag, flag ? "yes" : "no") {}
  template <std::integral Integer>
  Cell(Integer count) : Cell(count, std::to_string(count)) {}
  /// Shown as `figure_text`.
  Cell(double figure);
  Cell(Time time) : Cell(time, to_text(time)) {}
  Cell(Bytes size) : Cell(size, to_text(size)) {}
  Cell(Rate rate) : Cell(rate, to_text(rate)) {}
  template <class T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}
  /// What people are not shown, such as a list or an object.
  template <std::same_as<Json> Data>
  Cell(Data value) : value_(std::move(value)) {}

  [[nodiscard]] const Json& value() const { return value_; }
  /// On one line.
  [[nodiscard]] const std::string& shown() const { return shown_; }
  [[nodiscard]] bool is_number() const;

 private:
  Json value_;
  std::string shown_;
};

/// 0.032 as "3.2%", with `sign` before it if it is positive.
Cell percent_cell(std::optional<double> share, const char* sign = "");
/// Totals are rarely round, and their last digits say nothing: "4.194 MB".
Cell total_cell(Bytes size);
/// Null in place of "".
Cell text_or_null(const std::string& text);

/// To at least three significant digits, with no exponent.
std::string figure_text(double value);
/// "1 rank", "4 ranks"
std::string count_of(std::int64_t count, std::string_view noun);
/// "8 B to 4 KiB", or one size if they are the same.
std::string size_range(Bytes smallest, Bytes largest);
/// With spaces for underscores.
std::string spaced(std::string_view name);

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push(convert(item));
  return array;
}

}  // namespace weft
