#include "input/line_numbers.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <optional>

#include "input/text.hpp"

namespace weft {
namespace {

std::optional<NumberedLine> numbered(std::string_view line) {
  constexpr std::size_t cat_width = 6;
  NumberedLine result;
  const std::string_view text = trim(line);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result.number);
  if (error != std::errc() || result.number > std::numeric_limits<int>::max()) return std::nullopt;
  std::string_view rest(end, text.data() + text.size());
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

}  // namespace

std::string without_line_numbers(std::string_view text,
                                 bool (*are_line_numbers)(std::span<const NumberedLine> run)) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::vector<NumberedLine> run;
  const auto end_run = [&] {
    if (are_line_numbers(run)) {
      for (const NumberedLine& line : run) lines[line.place] = line.rest;
    }
    run.clear();
  };
  for (std::size_t place = 0; place < lines.size(); ++place) {
    // "nl" leaves blank lines without a number, and an excerpt skips numbers at its dots.
    if (trim(lines[place]).empty() || is_ellipsis(lines[place])) continue;
    auto line = numbered(lines[place]);
    if (!run.empty()) {
      const NumberedLine& last = run.back();
      const bool follows = line && line->number > last.number &&
                           (line->number == last.number + 1 || place > last.place + 1);
      if (!follows) end_run();
    }
    if (!line) continue;
    line->place = place;
    run.push_back(*line);
  }
  end_run();
  return join(lines, "\n");
}

bool is_ellipsis(std::string_view line) {
  constexpr std::size_t longest_remark = 60;
  const auto word = std::ranges::find_if(line, [](unsigned char c) { return std::isalnum(c); });
  const std::string_view lead(line.begin(), word);
  const auto leads = [&](std::string_view mark) { return lead.find(mark) != lead.npos; };
  if (leads("\u2026") || leads("\u22ee") || leads("..."))
    return line.size() - lead.size() < longest_remark;
  if (word == line.end()) return leads(".") || leads(":");
  const std::string remark = lowercase(line.substr(lead.size(), longest_remark));
  return remark.size() < longest_remark && remark.starts_with("snip");
}

}  // namespace weft
