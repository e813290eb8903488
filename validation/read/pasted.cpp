#include "validation/read/pasted.hpp"

#include <algorithm>
#include <set>

#include "input/line_numbers.hpp"
#include "input/text.hpp"

namespace weft::reading {
namespace {

/// Without the escape sequences that colour a terminal or a CI log.
std::string uncoloured(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\033[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    const std::size_t last = text.find_first_not_of("0123456789;", at + 2);
    text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
  }
  return plain.append(text);
}

/// Whether no-break spaces stand only between thousands, as in a French "4 096".
bool only_groups_digits(std::string_view text) {
  const auto digits_at = [&](std::size_t at) {
    return std::min(text.find_first_not_of(digits, at), text.size()) - at;
  };
  for (const std::string_view space : odd_spaces) {
    for (auto at = text.find(space); at != std::string_view::npos; at = text.find(space, at + 1)) {
      if (at == 0 || digits_at(at - 1) == 0 || digits_at(at + space.size()) != 3) return false;
    }
  }
  return true;
}

/// Sizes can count 1, 2, 3 too, so the numbers must also stand before a heading.
bool shows_numbering(const NumberedLine& line) {
  const std::vector<std::string> terms = terms_of(line.rest);
  return line.as_cat_numbers || trim(line.rest).starts_with('#') ||
         (!terms.empty() && !is_numeric(terms[0]) && std::ranges::any_of(terms, names_size));
}

bool are_line_numbers(std::span<const NumberedLine> run) {
  constexpr std::size_t shortest_run = 3;
  return run.size() >= shortest_run && std::ranges::any_of(run, shows_numbering);
}

/// Without a leading "[Fri 10:00:01]", "2026-01-02 10:00:01" or "2026-01-02T10:00:01.5Z".
std::string_view unstamped(std::string_view line) {
  line = trim(line);
  const bool bracketed = line.starts_with('[');
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || colon + 3 >= line.size() || line[colon + 3] != ':' ||
      !is_numeric(line.substr(colon + 1, 2))) {
    return line;
  }
  const std::size_t end = bracketed ? line.find(']') : line.find_first_of(" \t", colon);
  const bool dated = bracketed || line.find_first_not_of("0123456789-/T ") == colon;
  return dated && end != std::string_view::npos && end > colon ? trim(line.substr(end + 1)) : line;
}

/// Without what launchers and mail put before each line: "[1,0]<stdout>:", "[0] ", "0: ", "> ".
std::string_view untagged(std::string_view line) {
  line = trim(line);
  while (line.starts_with('>')) line = trim(line.substr(1));
  constexpr std::string_view stream = "<stdout>:";
  if (const auto at = line.find(stream); at != std::string_view::npos) {
    line = trim(line.substr(at + stream.size()));
  }
  const bool bracketed = line.starts_with('[');
  const std::size_t end = line.find_first_not_of("0123456789", bracketed ? 1 : 0);
  const bool tagged =
      end != std::string_view::npos && end > 0 && line[end] == (bracketed ? ']' : ':');
  return tagged ? trim(line.substr(end + 1)) : line;
}

/// Without pdsh's "node01: ". A name is known by coming before a heading, as "Warning:" does not.
std::string_view without_host(std::string_view line, std::set<std::string_view>& hosts) {
  const std::size_t end = line.find_first_of(" \t");
  if (end == std::string_view::npos || !line.substr(0, end).ends_with(':')) return line;
  const std::string_view rest = trim(line.substr(end));
  if (rest.starts_with('#')) hosts.insert(line.substr(0, end));
  return hosts.contains(line.substr(0, end)) ? rest : line;
}

}  // namespace

std::string as_printed(std::string_view text) {
  const std::string plain = uncoloured(text);
  return without_line_numbers(only_groups_digits(plain) ? plain : with_plain_spaces(plain),
                              are_line_numbers);
}

Words untagged_lines(std::string_view text) {
  std::set<std::string_view> hosts;
  Words lines = split(text, '\n');
  for (std::string_view& line : lines) line = untagged(without_host(unstamped(line), hosts));
  return lines;
}

}  // namespace weft::reading
