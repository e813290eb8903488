#include "report/cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weft {

Cell::Cell(Json value, std::string shown) : value_(std::move(value)), shown_(std::move(shown)) {
  std::ranges::replace_if(
      shown_, [](unsigned char c) { return c < ' '; }, ' ');
}

Cell::Cell(double figure) : Cell(figure, figure_text(figure)) {}

bool Cell::is_number() const {
  return std::holds_alternative<double>(value_.value()) ||
         std::holds_alternative<std::int64_t>(value_.value());
}

Cell percent_cell(std::optional<double> share, const char* sign) {
  if (!share) return {};
  const double shown = std::abs(*share) < 0.0005 ? 0 : 100 * *share;
  return {*share, fmt::format("{}{:.1f}%", shown > 0 ? sign : "", shown)};
}

Cell total_cell(Bytes size) {
  const auto count = static_cast<double>(size.count());
  if (count < 1e4) return {size, fmt::format("{} B", size.count())};
  const int step = std::min(4, static_cast<int>(std::log10(count * 1.0001) / 3));
  return {size, fmt::format("{:.4g} {}B", count / std::pow(1e3, step), " kMGT"[step])};
}

Cell text_or_null(const std::string& text) {
  return text.empty() ? Cell() : Cell(text);
}

std::string figure_text(double value) {
  const double magnitude = value == 0 ? 0 : std::floor(std::log10(std::abs(value)));
  return fmt::format("{:.{}f}", value,
                     magnitude >= 5 ? 0 : static_cast<int>(std::max(2.0, 2 - magnitude)));
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string size_range(Bytes smallest, Bytes largest) {
  return smallest == largest ? to_text(largest) : to_text(smallest) + " to " + to_text(largest);
}

std::string spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

}  // namespace weft
