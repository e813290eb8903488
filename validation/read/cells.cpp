#include "validation/read/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>

#include "input/quantity.hpp"
#include "input/read_whole.hpp"
#include "input/text.hpp"

namespace weft::reading {
namespace {

/// What spreadsheets put between thousands, other than a point or a comma.
constexpr std::array<std::string_view, 7> plain_separators{
    " ", "'", "_", odd_spaces[0], odd_spaces[1], odd_spaces[2], odd_spaces[3]};

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Whether `whole` is digits in threes, such as "12,345".
bool is_grouped(std::string_view whole, char separator) {
  const std::size_t first = whole.find(separator);
  if (first == 0 || first > 3 || whole[0] == '0' || (whole.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i % 4 == first % 4 ? whole[i] != separator : !is_digit(whole[i])) return false;
  }
  return true;
}

/// The cell as a number whose decimal mark is `mark`, if it is one.
std::optional<double> number_in(std::string_view cell, char mark) {
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  for (const std::string_view separator : plain_separators) {
    for (auto at = text.find(separator); at != std::string::npos; at = text.find(separator, at)) {
      text.replace(at, separator.size(), 1, mark == '.' ? ',' : '.');
    }
  }
  const char other = mark == '.' ? ',' : '.';
  if (const auto last = text.rfind(other); last != std::string::npos) {
    const std::string_view whole = std::string_view(text).substr(0, text.find(mark));
    if (last >= whole.size() || !is_grouped(whole, other)) return std::nullopt;
    std::erase(text, other);
  }
  std::ranges::replace(text, mark, '.');
  double value = 0;
  if (!read_whole(text, value) || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

/// A figure as it is typed: "~1.5 us" has the number "1.5" and the unit "us".
struct TypedFigure {
  std::string_view number;
  std::string_view unit;
};

TypedFigure parts_of(std::string_view cell) {
  for (const std::string_view about : {"~", "\u2248"}) {
    if (cell.starts_with(about)) cell = trim(cell.substr(about.size()));
  }
  const std::size_t end = cell.find_last_of(digits) + 1;
  const std::size_t margin = std::min(cell.find("\u00b1"), cell.find("+/-"));
  // Markdown's emphasis may be round the number alone.
  const auto bare = [](std::string_view part) {
    part.remove_prefix(std::min(part.size(), part.find_first_not_of("* \t")));
    return part.substr(0, part.find_last_not_of("* \t") + 1);
  };
  return {bare(cell.substr(0, std::min(end, margin))), bare(cell.substr(end))};
}

/// The number in a figure, if all that follows it is a unit.
std::optional<double> figure_in(std::string_view cell, char mark) {
  const auto [number, unit] = parts_of(cell);
  if (unit.empty() || unit_of(cell)) return number_in(number, mark);
  return number_in(cell, mark);
}

char decimal_mark(const std::vector<Row>& rows, std::size_t column, const std::string& file,
                  bool commas_likely) {
  const Row* doubtful = nullptr;
  for (const Row& row : rows) {
    const std::string_view cell = row.cells[column];
    const auto with_point = figure_in(cell, '.');
    const auto with_comma = figure_in(cell, ',');
    if (with_point.has_value() != with_comma.has_value()) return with_point ? '.' : ',';
    const bool has_comma = cell.find(',') != std::string_view::npos;
    if (!doubtful && with_point != with_comma && (has_comma || commas_likely)) doubtful = &row;
  }
  if (!doubtful) return '.';
  const std::string_view cell = doubtful->cells[column];
  throw InputError(
      {file, doubtful->line},
      fmt::format("'{}' is ambiguous: it may be {} or {}; save the figures with two or "
                  "four decimals",
                  cell, figure_in(cell, '.').value_or(0), figure_in(cell, ',').value_or(0)));
}

std::optional<Scale> time_scale(std::string_view term) {
  static constexpr std::array<std::pair<std::string_view, double>, 16> names{{{"us", 1},
                                                                              {"usec", 1},
                                                                              {"usecs", 1},
                                                                              {"microseconds", 1},
                                                                              {"ns", 1e-3},
                                                                              {"nsec", 1e-3},
                                                                              {"nsecs", 1e-3},
                                                                              {"nanoseconds", 1e-3},
                                                                              {"ms", 1e3},
                                                                              {"msec", 1e3},
                                                                              {"msecs", 1e3},
                                                                              {"milliseconds", 1e3},
                                                                              {"s", 1e6},
                                                                              {"sec", 1e6},
                                                                              {"secs", 1e6},
                                                                              {"seconds", 1e6}}};
  for (const auto& [name, factor] : names) {
    if (term == name) return Scale{"us", factor};
  }
  return std::nullopt;
}

/// `word` is as written, since "Mb" and "MB" differ, unless its heading is in `title_case`.
std::optional<Scale> rate_scale(std::string_view word, bool title_case) {
  const std::string lower = lowercase(word);
  const std::size_t power = std::string_view("kmg").find(lower[0]) + 1;  // 0 if there is no prefix
  const bool binary = power > 0 && lower.size() > 1 && lower[1] == 'i';
  const std::size_t start = (power > 0 ? 1U : 0U) + (binary ? 1U : 0U);
  const std::string_view rest = std::string_view(lower).substr(start);
  // Those who write all in one case mean bytes by "mb/s", and bits by "mbps".
  const bool one_case =
      word == lower || std::ranges::none_of(word, [](unsigned char c) { return std::islower(c); });
  bool bits = rest == "bit" || rest == "bits";
  bool doubtful = false;
  if (rest == "b" || rest == "bs") {
    doubtful = word[start] == 'b' && (one_case || title_case);
    bits = word[start] == 'b' && !doubtful;
  } else if (rest == "bps") {
    bits = one_case || word[start] == 'b';
  } else if (!bits && rest != "byte" && rest != "bytes") {
    return std::nullopt;
  }
  const double bytes = std::pow(binary ? 1024 : 1000, static_cast<double>(power)) / (bits ? 8 : 1);
  return Scale{"MB/s", bytes / 1e6, doubtful};
}

Words runs_of_letters_and_digits(std::string_view text) {
  const auto inside = [](unsigned char c) { return std::isalnum(c) != 0; };
  Words runs;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), inside)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), inside);
    runs.emplace_back(at, end);
    at = end;
  }
  return runs;
}

}  // namespace

std::vector<std::string> terms_of(std::string_view text) {
  std::vector<std::string> terms;
  for (const std::string_view run : runs_of_letters_and_digits(text))
    terms.push_back(lowercase(run));
  return terms;
}

bool has_terms(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return std::isalnum(c) != 0; });
}

std::string identifier(std::string_view text) {
  return join(views_of(terms_of(text)), "_");
}

std::optional<int> count_after(std::string_view line, std::string_view marker) {
  const std::size_t at = line.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(line.substr(at + marker.size()));
  int count = 0;
  const auto error = std::from_chars(rest.data(), rest.data() + rest.size(), count).ec;
  // The bound keeps sums and products of two counts in range.
  if (error != std::errc() || count < 1 || count > (1 << 24)) return std::nullopt;
  return count;
}

bool is_among(std::string_view word, std::string_view words) {
  return contains(words, word) && std::ranges::count(split_words(words), word) > 0;
}

std::optional<double> plain_number(std::string_view cell) {
  return cell.find_first_of(digits) == 0 ? number_in(cell, '.') : std::nullopt;
}

std::size_t significant_figures(std::string_view cell) {
  cell.remove_prefix(std::min(cell.size(), cell.find_first_of("123456789")));
  return static_cast<std::size_t>(std::ranges::count_if(cell, is_digit));
}

bool is_numeric(std::string_view cell) {
  return cell.find_first_of(digits) < 3 && (number_in(cell, '.') || number_in(cell, ','));
}

bool is_figure(std::string_view cell) {
  return cell.find_first_of(digits) < 5 && (figure_in(cell, '.') || figure_in(cell, ','));
}

Words cells_of(std::string_view line) {
  Words cells;
  for (const std::string_view word : split_words(line)) {
    if (!cells.empty() && word.find_first_of(digits) == word.npos && is_numeric(cells.back())) {
      const std::string_view both(cells.back().begin(), word.end());
      if (unit_of(both) || size_in(both)) {
        cells.back() = both;
        continue;
      }
    }
    cells.push_back(word);
  }
  return cells;
}

bool look_alike(const Row& one, const Row& other) {
  const auto decimals = [](std::string_view cell) {
    const std::string_view number = parts_of(cell).number;
    return number.size() - std::min(number.size(), number.find_last_of(".,"));
  };
  return std::ranges::equal(one.cells, other.cells, {}, decimals, decimals) &&
         std::ranges::any_of(one.cells, decimals);
}

bool names_size(std::string_view heading) {
  const std::vector<std::string> terms = terms_of(heading);
  if (terms.size() > 4) return false;
  static constexpr std::array fillers{"message", "msg", "in", "b",  "byte",
                                      "kb",      "kib", "mb", "mib"};
  const auto among = [](const auto& known) {
    return [&](const std::string& term) { return std::ranges::count(known, term) > 0; };
  };
  return std::ranges::any_of(terms, among(size_words)) &&
         std::ranges::all_of(terms,
                             [&](const std::string& term) {
                               return among(size_words)(term) || among(fillers)(term);
                             }) &&
         !scale_in(heading);
}

std::optional<Bytes> size_in(std::string_view cell, double unit) {
  const std::size_t end = cell.find_last_of(digits) + 1;
  const std::string suffix = lowercase(trim(cell.substr(end)));
  if (const std::size_t power = std::string_view("kmg").find(suffix);
      suffix.size() == 1 && power < 3) {
    unit = std::pow(1024, static_cast<double>(power + 1));  // as the benchmarks' own flags count
  } else if (!suffix.empty()) {
    const auto named = find_unit(trim(cell.substr(end)));
    if (!named || named->dimension != Dimension::size) return std::nullopt;
    unit = named->factor;
  }
  // A size is whole, which settles what a point or a comma in it means.
  for (const char mark : {'.', ','}) {
    const double size = number_in(cell.substr(0, end), mark).value_or(-1) * unit;
    const bool whole = std::abs(size - std::round(size)) < 1e-6;
    if (whole && size >= 0 && size <= static_cast<double>(Bytes::limit().count())) {
      return Bytes(std::llround(size));
    }
  }
  return std::nullopt;
}

bool is_whole_column(const std::vector<Row>& rows, std::size_t column) {
  return std::ranges::all_of(rows, [&](const Row& row) {
    return !row.cells[column].empty() &&
           row.cells[column].find_first_not_of(digits) == std::string_view::npos;
  });
}

std::vector<Bytes> read_sizes(const std::vector<Row>& rows, std::size_t column,
                              const std::string& file, double unit) {
  std::vector<Bytes> sizes;
  std::vector<Bytes> binary;
  for (const Row& row : rows) {
    const std::string_view cell = row.cells[column];
    const std::optional<Bytes> size = size_in(cell, unit);
    if (!size) {
      throw InputError({file, row.line}, fmt::format("expected a size such as 4096 or 4KiB, not {}",
                                                     in_quotes(cell)));
    }
    sizes.push_back(*size);
    const std::string name = lowercase(parts_of(cell).unit);
    const bool is_decimal = name == "kb" || name == "mb" || name == "gb";
    binary.push_back(is_decimal ? size_in(cell.substr(0, cell.size() - 1)).value_or(*size) : *size);
  }
  const auto is_power_of_two = [](Bytes size) {
    return std::popcount(static_cast<std::uint64_t>(size.count())) <= 1;
  };
  return std::ranges::all_of(binary, is_power_of_two) ? binary : sizes;
}

std::vector<double> read_column(const std::vector<Row>& rows, std::size_t column,
                                const std::string& file, const Scale& scale, bool commas_likely) {
  const char mark = decimal_mark(rows, column, file, commas_likely);
  const bool has_other_units = std::ranges::any_of(rows, [&](const Row& row) {
    return unit_of(row.cells[column]).value_or(scale).factor != scale.factor;
  });
  std::vector<double> values;
  for (const Row& row : rows) {
    const std::string_view cell = row.cells[column];
    const auto refusal = [&](const std::string& expected) {
      return InputError({file, row.line},
                        fmt::format("expected {}, not {}", expected, in_quotes(cell)));
    };
    const double value = figure_in(cell, mark).value_or(-1);
    if (value < 0) throw refusal(fmt::format("a figure such as 12{}5", mark));
    const std::optional<Scale> own = unit_of(cell);
    if (own && !scale.unit.empty() && own->unit != scale.unit)
      throw refusal("a figure in " + scale.unit);
    if (!own && has_other_units && scale.assumed) throw refusal("a unit, as the other rows have");
    values.push_back(value * own.value_or(scale).factor);
  }
  return values;
}

std::optional<Scale> unit_of(std::string_view cell) {
  const std::string_view unit = parts_of(cell).unit;
  if (unit.empty() || unit.size() == cell.size()) return std::nullopt;
  const std::optional<Scale> scale = scale_in(unit);
  const std::size_t terms = scale && unit.find('/') != unit.npos ? 2 : 1;
  return terms_of(unit).size() == terms ? scale : std::nullopt;
}

std::optional<Scale> scale_in(std::string_view heading) {
  // The micro sign ends in the byte B5 in UTF-8, and is that byte in Latin-1.
  for (const std::string_view micro : {"\xb5s", "\u03bcs"}) {
    if (heading.find(micro) != std::string_view::npos) return Scale{"us", 1};
  }
  const Words words = runs_of_letters_and_digits(heading);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = lowercase(words[i]);
    const std::string next = i + 1 < words.size() ? lowercase(words[i + 1]) : "";
    const bool per_second = next == "s" || next == "sec" || next == "per";
    if (per_second || word.ends_with("bps") || word.ends_with("bs")) {
      if (auto rate = rate_scale(words[i], per_second && words[i + 1][0] == 'S')) return rate;
    }
    // "Messages/s" is no time, and seconds with a prefix that cannot be read are not seconds.
    const char before = words[i].data() == heading.data() ? ' ' : words[i].data()[-1];
    const bool prefixed =
        word[0] == 's' && (before == '?' || static_cast<unsigned char>(before) > 127);
    if (auto time = time_scale(word); time && before != '/' && !prefixed) return time;
  }
  return std::nullopt;
}

bool names_round_trip(std::string_view heading, std::string_view benchmark) {
  static constexpr std::array one_way{
      "osu_latency", "osu_multi_lat", "imb_pingpong", "netpipe",    "ib_write_lat",
      "ib_send_lat", "ucx_tag_lat",   "ucx_put_lat",  "ucx_am_lat", "fi_pingpong"};
  const std::vector<std::string> terms = terms_of(heading);
  const auto has = [&](const char* term) { return std::ranges::count(terms, term) > 0; };
  return std::ranges::count(one_way, benchmark) > 0 && !has("half") && !has("2") &&
         (has("rtt") || has("roundtrip") || (has("round") && has("trip")));
}

}  // namespace weft::reading
