#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/error.hpp"
#include "sim/units.hpp"

namespace weft {

enum class Dimension : std::uint8_t { number, size, time, rate };

/// A unit's dimension, and its worth in bytes, seconds or bytes a second.
struct Unit {
  Dimension dimension;
  double factor;
};

/// "KiB", "us", "Gb/s" and so on; nothing if `name` is not a unit.
std::optional<Unit> find_unit(std::string_view name);

// Each reads the whole of `text`, or throws an InputError at `where` that shows a correct example.
std::int64_t parse_integer(std::string_view text, const Location& where);
double parse_number(std::string_view text, const Location& where);
/// In percent, with or without the sign.
double parse_percent(std::string_view text, const Location& where);
bool parse_flag(std::string_view text, const Location& where);
Bytes parse_size(std::string_view text, const Location& where);
Time parse_time(std::string_view text, const Location& where);
Rate parse_rate(std::string_view text, const Location& where);

/// Bytes, seconds, bytes a second or a plain number, as text that the functions above read back.
/// Sizes are exact; the others have six figures.
std::string quantity_text(double value, Dimension dimension);

}  // namespace weft
