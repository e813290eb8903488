#include "validation/pairs/host_names.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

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
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = std::find_if(at, text.end(), is_in_piece);
    at = std::find_if_not(start, text.end(), is_in_piece);
    if (at != start) pieces.emplace_back(start, at);
  }
  return pieces;
}

/// With # for each number.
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

}  // namespace

std::optional<HostPair> hosts_named_in(std::string_view text, bool may_be_numbers) {
  const std::vector<std::string_view> pieces = pieces_of(text.substr(0, longest_line));
  const auto name_at = [&](std::size_t first, std::size_t count) {
    return std::string_view(pieces[first].begin(), pieces[first + count - 1].end());
  };
  std::optional<HostPair> best;
  std::pair<bool, std::size_t> best_rank;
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
      if (const std::pair rank(is_name, count); rank >= best_rank) {
        best_rank = rank;
        best = {std::string(one), std::string(other)};
      }
    }
  }
  return best;
}

}  // namespace weft
