#include "validation/read/pasted.hpp"

#include <algorithm>
#include <array>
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

/// Without what a web page's source, raw mail or a list's archive has for spaces and the like.
std::string unescaped(std::string text) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> escapes{
      {{"&nbsp;", " "},
       {"&gt;", ">"},
       {"&lt;", "<"},
       {"<br>", ""},
       {"<pre>", ""},
       {"</pre>", ""},
       {"=C2=A0", " "},
       {"=20\n", "\n"},
       {"\\#", "#"}}};
  for (const auto& [escape, meaning] : escapes) {
    std::string plain;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(escape, start)) != text.npos;
         start = at + escape.size())
      plain.append(text, start, at - start).append(meaning);
    if (start > 0) text = plain.append(text, start);
  }
  // In a row of figures: emphasis, and the ? that an archive puts for a no-break space.
  for (const std::string_view line : split(text, '\n')) {
    if (line.find_first_not_of("0123456789. \t>*?`") != line.npos || !has_terms(line)) continue;
    const bool has_lost_spaces = std::ranges::count(line, '?') > 1;
    const auto start = text.begin() + (line.data() - text.data());
    std::replace_if(
        start, start + std::ssize(line),
        [&](char c) { return c == '*' || c == '`' || (c == '?' && has_lost_spaces); }, ' ');
  }
  return text;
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
  line = trim(line.substr(std::min(line.size(), line.find_first_not_of("> \t`"))));
  line = line.substr(0, line.find_last_not_of('`') + 1);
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

/// pdsh's "node01:", and the rest of the line.
std::pair<std::string_view, std::string_view> parted_at_host(std::string_view line) {
  const std::size_t end = line.find_first_of(" \t");
  if (end == std::string_view::npos || !line.substr(0, end).ends_with(':')) return {"", line};
  return {line.substr(0, end), trim(line.substr(end))};
}

/// The rows in `words`, if they are several of `width` cells whose sizes double.
Words rows_run_together(std::span<const std::string_view> words, std::size_t width) {
  if (width < 2 || words.size() < 2 * width || words.size() % width != 0) return {};
  Words rows;
  for (std::size_t i = 0; i < words.size(); i += width) {
    const auto size = contains(words[i], ".") ? std::nullopt : size_in(words[i]);
    if (!size || !contains(words[i + width - 1], ".") ||
        (i > 0 && *size != std::max(1_B, size_in(words[i - width]).value_or(0_B) * 2))) {
      return {};
    }
    rows.emplace_back(words[i].begin(), words[i + width - 1].end());
  }
  return rows;
}

}  // namespace

std::string as_printed(std::string_view text) {
  const std::string plain = unescaped(uncoloured(text));
  return without_line_numbers(only_groups_digits(plain) ? plain : with_plain_spaces(plain),
                              are_line_numbers);
}

Words untagged_lines(std::string_view text) {
  std::set<std::string_view> hosts;
  Words lines = split(text, '\n');
  // A host's name is known by coming before a heading, as "Warning:" does not.
  for (std::string_view& line : lines) {
    line = unstamped(line);
    const auto [host, rest] = parted_at_host(line);
    if (rest.starts_with('#') || rest.starts_with("[ ID]") || contains(rest, "#sent") ||
        contains(rest, "# iterations")) {
      hosts.insert(host);
    }
  }
  for (std::string_view& line : lines) {
    const auto [host, rest] = parted_at_host(line);
    line = untagged(hosts.contains(host) ? rest : line);
  }
  return lines;
}

Words unfolded(std::string_view line, std::string_view columns) {
  const bool has_title = line.starts_with("# OSU");
  if (!has_title && line.find_first_of(digits) != 0) return {line};
  const Words words = split_words(line);
  const auto figures = std::find_if_not(words.rbegin(), words.rend(), is_numeric).base();
  const std::size_t width =
      contains(columns, "#repetitions") && !has_title ? split_words(columns).size() : 2;
  const Words rows = rows_run_together({figures, words.end()}, width);
  if (rows.empty() || (!has_title && figures != words.begin())) return {line};
  Words parts;
  for (std::string_view text(line.begin(), figures->begin()); !text.empty();) {
    const std::size_t end = std::min(text.find(" # "), text.size());
    parts.push_back(trim(text.substr(0, end)));
    text = trim(text.substr(end));
  }
  parts.insert(parts.end(), rows.begin(), rows.end());
  return parts;
}

}  // namespace weft::reading
