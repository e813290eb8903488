#include "validation/read/pasted.hpp"

#include <algorithm>
#include <charconv>
#include <set>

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

/// A line as "cat -n", "nl", an editor or a web page shows it.
struct NumberedLine {
  std::int64_t number = 0;
  std::string_view rest;
  bool as_cat_numbers = false;  // six wide, then a tab
};

std::optional<NumberedLine> numbered(std::string_view line) {
  constexpr std::size_t cat_width = 6;
  NumberedLine result;
  const std::string_view text = trim(line);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), result.number);
  if (error != std::errc() || result.number > std::numeric_limits<int>::max()) return std::nullopt;
  std::string_view rest(end, text.end());
  result.as_cat_numbers = end == line.data() + std::min(cat_width, line.size()) &&
                          rest.starts_with('\t') && split_words(rest).size() > 1;
  const bool spaced = rest.empty() || rest.starts_with(' ') || rest.starts_with('\t');
  rest = trim(rest);
  for (const std::string_view mark : {":", "|", "\u2502", "\u2192", ". ", ".\t", ")"}) {
    if (!rest.starts_with(mark) && rest != trim(mark)) continue;
    result.rest = rest.substr(std::min(mark.size(), rest.size()));
    return result;
  }
  result.rest = rest;
  return spaced || rest.starts_with('#') ? std::optional(result) : std::nullopt;
}

/// Sizes can count 1, 2, 3 too, so the numbers must also stand before a heading.
bool shows_numbering(const NumberedLine& line) {
  const std::vector<std::string> terms = terms_of(line.rest);
  return line.as_cat_numbers || trim(line.rest).starts_with('#') ||
         (!terms.empty() && !is_numeric(terms[0]) && std::ranges::any_of(terms, names_size));
}

std::string unnumbered(std::string_view text) {
  constexpr std::size_t shortest_run = 3;
  Words lines = split(text, '\n');
  std::vector<std::pair<std::size_t, NumberedLine>> run;
  const auto end_run = [&] {
    const auto shows = [](const auto& entry) { return shows_numbering(entry.second); };
    if (run.size() >= shortest_run && std::ranges::any_of(run, shows)) {
      for (const auto& [place, line] : run) lines[place] = line.rest;
    }
    run.clear();
  };
  for (std::size_t place = 0; place < lines.size(); ++place) {
    // "nl" leaves blank lines without a number, and an excerpt skips numbers at its dots.
    if (trim(lines[place]).empty() || is_ellipsis(lines[place])) continue;
    const auto line = numbered(lines[place]);
    if (!run.empty()) {
      const auto& [last_place, last] = run.back();
      const bool follows = line && line->number > last.number &&
                           (line->number == last.number + 1 || place > last_place + 1);
      if (!follows) end_run();
    }
    if (line) run.emplace_back(place, *line);
  }
  end_run();
  return join(lines, "\n");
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
  return unnumbered(only_groups_digits(plain) ? plain : with_plain_spaces(plain));
}

Words untagged_lines(std::string_view text) {
  std::set<std::string_view> hosts;
  Words lines = split(text, '\n');
  for (std::string_view& line : lines) line = untagged(without_host(unstamped(line), hosts));
  return lines;
}

}  // namespace weft::reading
