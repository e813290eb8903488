#include "validation/pairs/host_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>

#include "input/text.hpp"
#include "validation/read/cells.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_line = 400;
constexpr std::size_t most_pieces_of_a_name = 8;

bool is_in_piece(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || static_cast<unsigned char>(c) > 127;
}

/// The runs of letters and digits.
std::vector<std::string_view> pieces_of(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (auto at = text.begin(); at != text.end();) {
    auto start = std::find_if(at, text.end(), is_in_piece);
    at = std::find_if_not(start, text.end(), is_in_piece);
    if (at != start) pieces.emplace_back(start, at);
  }
  return pieces;
}

const std::regex& adapter_pattern() {
  static const std::regex pattern(
      "(?:^|[-_./ ])((?:mlx[45]_1?|hfi1_|ib|(?:rail|hca|nic|port)[-_]?)[0-9])(?![0-9a-z])",
      std::regex::icase);
  return pattern;
}

}  // namespace

std::string adapter_named_in(const std::string& text) {
  std::smatch match;
  return std::regex_search(text, match, adapter_pattern()) ? match.str(1) : "";
}

std::string pattern_of(std::string_view name) {
  std::string pattern;
  for (const char c : name) {
    if (reading::digits.find(c) == std::string_view::npos) {
      pattern += c;
    } else if (!pattern.ends_with('#')) {
      pattern += '#';
    }
  }
  return pattern;
}

std::string short_host(std::string_view name) {
  const bool is_address = name.find_first_not_of("0123456789.") == name.npos;
  return lowercase(is_address ? name : name.substr(0, name.find('.')));
}

std::vector<std::string> skipped_hosts(const std::vector<std::string>& names, int count) {
  if (names.empty()) return {};
  const std::string& first = names.front();
  const std::size_t end = first.find_last_of(reading::digits) + 1;
  if (end == 0) return {};
  const std::string before = first.substr(0, first.find_last_not_of(reading::digits, end - 1) + 1);
  const std::string after = first.substr(end);
  std::set<int> numbers;
  std::size_t width = SIZE_MAX;
  for (const std::string& name : names) {
    if (!name.starts_with(before) || !name.ends_with(after) ||
        pattern_of(name) != pattern_of(first))
      return {};
    const std::size_t digits = name.size() - before.size() - after.size();
    if (digits == 0 || digits > 9) return {};
    numbers.insert(reading::count_after(name.substr(before.size()), "").value_or(0));
    width = std::min(width, digits);
  }
  if (*numbers.rbegin() - *numbers.begin() + 1 != count || 2 * std::ssize(numbers) <= count)
    return {};
  std::vector<std::string> skipped;
  for (int number = *numbers.begin(); number < *numbers.rbegin(); ++number) {
    if (!numbers.contains(number))
      skipped.push_back(fmt::format("{}{:0{}}{}", before, number, width, after));
  }
  return skipped;
}

std::optional<HostPair> hosts_named_in(std::string_view text, bool may_be_numbers) {
  const std::string rest =
      std::regex_replace(std::string(text.substr(0, longest_line)), adapter_pattern(), "");
  const std::vector<std::string_view> pieces = pieces_of(rest);
  const auto name_at = [&](std::size_t first, std::size_t count) {
    return std::string_view(pieces[first].begin(), pieces[first + count - 1].end());
  };
  std::optional<HostPair> best;
  std::pair<bool, std::size_t> best_rank;
  std::vector<std::pair<std::size_t, std::size_t>> spans;  // of pieces, for each pair of names
  int numbers = 0;
  for (std::size_t count = 1; count <= most_pieces_of_a_name; ++count) {
    for (std::size_t first = 0; first + 2 * count <= pieces.size(); ++first) {
      std::size_t second = first + count;
      if (reading::is_among(pieces[second], "to vs and with")) ++second;
      if (second + count > pieces.size()) continue;
      const std::string_view one = name_at(first, count);
      const std::string_view other = name_at(second, count);
      const std::string pattern = pattern_of(one);
      const bool is_name =
          pattern.find_first_not_of("#._-") != std::string::npos || pattern == "#.#.#.#";
      if (pattern != pattern_of(other) || one == other ||
          pattern.find_first_of(" \t,:/=") != std::string::npos || !(is_name || may_be_numbers)) {
        continue;
      }
      if (is_name) spans.emplace_back(first, second + count);
      // Those of a date are too many or too long.
      numbers += std::max(one.size(), other.size()) > 6 ? 2 : 1;
      if (const std::pair rank(is_name, count); rank >= best_rank) {
        best_rank = rank;
        best = {std::string(one), std::string(other)};
      }
    }
  }
  if (spans.empty()) return numbers == 1 ? best : std::nullopt;
  const auto first_end = std::ranges::min(spans, {}, [](auto span) { return span.second; }).second;
  return std::ranges::max(spans).first < first_end ? best : std::nullopt;
}

}  // namespace weft
