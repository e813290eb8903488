#include "input/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "input/read_whole.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

struct Factor {
  std::string_view name;
  double value;
};

constexpr auto prefixes = std::to_array<Factor>({{"", 1},
                                                 {"k", 1e3},
                                                 {"M", 1e6},
                                                 {"G", 1e9},
                                                 {"T", 1e12},
                                                 {"Ki", 0x1p10},
                                                 {"Mi", 0x1p20},
                                                 {"Gi", 0x1p30},
                                                 {"Ti", 0x1p40}});
constexpr auto time_units =
    std::to_array<Factor>({{"ps", 1e-12}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}});
constexpr auto other_time_units = std::to_array<Factor>({{"\u00b5s", 1e-6},
                                                         {"\u03bcs", 1e-6},
                                                         {"nsec", 1e-9},
                                                         {"usec", 1e-6},
                                                         {"msec", 1e-3},
                                                         {"sec", 1},
                                                         {"min", 60},
                                                         {"h", 3600}});
constexpr auto rate_units = std::to_array<Factor>(
    {{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}, {"TB/s", 1e12}});
constexpr double largest_size = 0x1p50;

std::optional<double> factor_of(std::string_view name, std::span<const Factor> table) {
  for (const auto& factor : table) {
    if (same_word(factor.name, name)) return factor.value;
  }
  return std::nullopt;
}

/// Letter case is free except where it is all that tells bits from bytes. It does so only in a
/// unit of mixed case: "gb/s" and "GB/S" could be either, and "Gb" is not a size.
std::optional<Unit> data_unit(std::string_view prefix, std::string_view base) {
  const auto scale = factor_of(prefix, prefixes);
  if (!scale) return std::nullopt;
  const bool cased = prefix.empty() || prefix == "k" || lowercase(prefix) != prefix;
  if (base == "B" || (base == "b" && lowercase(prefix) == prefix) || same_word(base, "byte") ||
      same_word(base, "bytes")) {
    return Unit{Dimension::size, *scale};
  }
  if (base == "B/s" || base == "Bps") return Unit{Dimension::rate, *scale};
  if ((base == "b/s" && cased) || base == "bps" || same_word(base, "bit/s")) {
    return Unit{Dimension::rate, *scale / 8};
  }
  return std::nullopt;
}

/// Without the underscores that group digits, and without a plus sign.
std::string plain_digits(std::string_view text) {
  std::string plain(trim(text));
  std::erase(plain, '_');
  if (plain.starts_with('+')) plain.erase(0, 1);
  return plain;
}

[[noreturn]] void refuse(std::string_view text, const Location& where, std::string_view expected) {
  if (trim(text).empty()) throw InputError(where, fmt::format("expected {} here", expected));
  const bool comma = text.find(',') != std::string_view::npos;
  throw InputError(where,
                   fmt::format("{} is not {}{}", in_quotes(text), expected,
                               comma ? "; use a decimal point, and no commas in a number" : ""));
}

/// Zero needs no unit, and neither do bytes.
double parse_quantity(std::string_view text, const Location& where, Dimension dimension,
                      std::string_view expected) {
  const std::string plain = plain_digits(text);
  const char* end = plain.data() + plain.size();
  double value = 0;
  const auto [rest, error] = std::from_chars(plain.data(), end, value);
  if (error == std::errc::result_out_of_range) {
    throw InputError(where, in_quotes(text) + " is past the limit of a number");
  }
  if (error != std::errc() || !std::isfinite(value)) refuse(text, where, expected);
  if (value < 0 && dimension != Dimension::number) {
    throw InputError(where, fmt::format("{} is negative; expected {}", in_quotes(text), expected));
  }
  const auto name = trim({rest, end});
  if (name.empty()) {
    if (dimension == Dimension::number || value == 0) return value;
    if (dimension == Dimension::size && value == std::floor(value)) return value;
    throw InputError(where, fmt::format("{} needs a unit; expected {}", in_quotes(text), expected));
  }
  const auto unit = find_unit(name);
  if (!unit || unit->dimension != dimension) refuse(text, where, expected);
  return value * unit->factor;
}

std::string in_largest_unit(double value, std::span<const Factor> units) {
  Factor chosen = units.front();
  for (const auto& unit : units) {
    if (value >= unit.value * (1 - 5e-7)) chosen = unit;
  }
  return fmt::format("{:.6g}{}", value / chosen.value, chosen.name);
}

}  // namespace

std::optional<Unit> find_unit(std::string_view name) {
  if (const auto factor = factor_of(name, time_units)) return Unit{Dimension::time, *factor};
  if (const auto factor = factor_of(name, other_time_units)) return Unit{Dimension::time, *factor};
  const auto base = name.find_first_of("bB");
  if (base == std::string_view::npos) return std::nullopt;
  return data_unit(name.substr(0, base), name.substr(base));
}

std::int64_t parse_integer(std::string_view text, const Location& where) {
  constexpr std::string_view expected = "a whole number, such as 16";
  if (std::int64_t value = 0; read_whole(plain_digits(text), value)) return value;

  const double number = parse_quantity(text, where, Dimension::number, expected);  // such as 1e6
  if (std::abs(number) >= 0x1p63) {
    throw InputError(where, in_quotes(text) + " is past the limit of a 64-bit integer");
  }
  if (number != std::floor(number)) refuse(text, where, expected);
  return static_cast<std::int64_t>(number);
}

double parse_number(std::string_view text, const Location& where) {
  return parse_quantity(text, where, Dimension::number, "a plain number, such as 0.75");
}

double parse_percent(std::string_view text, const Location& where) {
  return parse_number(text.substr(0, text.find_last_not_of("% ") + 1), where);
}

bool parse_flag(std::string_view text, const Location& where) {
  const std::string word = lowercase(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  refuse(text, where, "true or false");
}

Bytes parse_size(std::string_view text, const Location& where) {
  const double size = parse_quantity(text, where, Dimension::size,
                                     "a size, such as 512, 4KiB (4096 bytes) or 4kB (4000)");
  if (size > largest_size) {
    throw InputError(where, in_quotes(text) + " is past the limit of a size, 1024 TiB");
  }
  return Bytes(std::llround(size));
}

Time parse_time(std::string_view text, const Location& where) {
  const double seconds =
      parse_quantity(text, where, Dimension::time, "a duration, such as 250ns or 1.5us");
  if (seconds > Time::limit().in_seconds()) {
    throw InputError(where, in_quotes(text) + " is past the limit of simulated time, 10 days");
  }
  return Time::seconds(seconds);
}

Rate parse_rate(std::string_view text, const Location& where) {
  constexpr std::string_view expected = "a rate, such as 25Gb/s (bits) or 900MB/s (bytes)";
  const double rate = parse_quantity(text, where, Dimension::rate, expected);
  if (rate == 0 || !std::isfinite(rate)) refuse(text, where, expected);
  return Rate::bytes_per_second(rate);
}

std::string quantity_text(double value, Dimension dimension) {
  if (value == 0) return "0";
  if (dimension == Dimension::time) return in_largest_unit(value, time_units);
  if (dimension == Dimension::rate) return in_largest_unit(value, rate_units);
  if (dimension == Dimension::number) {
    return value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
  }
  std::string size = to_text(Bytes(std::llround(value)));
  std::erase(size, ' ');
  return size;
}

}  // namespace weft
