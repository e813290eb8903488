#include "validation/read/follower.hpp"

#include <algorithm>
#include <utility>

#include "input/text.hpp"

namespace weft::reading {

std::optional<CommandLine> CommandLine::in(std::string_view line,
                                           bool (*is_wanted)(std::string_view)) {
  std::optional<CommandLine> command;
  for (const std::string_view word : words_of(line, " \t'\"`;()*")) {
    std::string_view name = word.substr(word.find_last_of("/$#") + 1);
    name = name.substr(0, name.find_last_not_of(".,:") + 1);
    if (name.ends_with(".exe")) name.remove_suffix(4);
    if (!is_wanted(name)) {
      if (command) command->arguments_.push_back(word);
    } else if (!command) {
      command.emplace().program_ = name;
    } else if (name != command->program_) {
      return std::nullopt;
    }
  }
  return command;
}

std::optional<std::string_view> CommandLine::find(std::string_view flags) const {
  for (const std::string_view flag : split_words(flags)) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (!arguments_[i].starts_with(flag)) continue;
      const std::string_view rest = arguments_[i].substr(flag.size());
      if (rest.empty()) return i + 1 < arguments_.size() ? arguments_[i + 1] : "";
      if (rest.starts_with('=')) return rest.substr(1);
      if (flag.size() == 2 && rest.find_first_of(digits) == 0) return rest;
    }
  }
  return std::nullopt;
}

bool CommandLine::is_loopback() const {
  return std::ranges::any_of(arguments_, [](std::string_view word) {
    return word == "localhost" || word == "127.0.0.1" || word == "::1";
  });
}

Words words_of(std::string_view line, std::string_view separators) {
  Words words;
  for (std::size_t at = 0; (at = line.find_first_not_of(separators, at)) != line.npos;) {
    words.push_back(line.substr(at, line.find_first_of(separators, at) - at));
    at += words.back().size();
  }
  return words;
}

std::string_view field(std::string_view line, std::string_view name) {
  std::string plain = lowercase(line);
  std::ranges::replace(plain, '_', ' ');
  const std::size_t at = plain.find(name);
  if (at == plain.npos) return {};
  const std::size_t colon = plain.find_first_not_of("\" \t", at + name.size());
  if (colon == plain.npos || plain[colon] != ':') return {};
  const Words rest = words_of(line.substr(colon + 1), " \t\",[|");
  return rest.empty() ? std::string_view() : rest.front();
}

MeasuredTable pair_table(std::string benchmark, std::string unit, const Location& where,
                         bool on_one_node) {
  return {.benchmark = std::move(benchmark),
          .unit = std::move(unit),
          .ranks = 2,
          .launch = on_one_node ? Launch{.nodes = 1, .per_node = 2, .ranks = 2} : Launch{},
          .where = where};
}

void add_caveat(MeasuredTable& table, std::string_view caveat) {
  if (table.caveat.find(caveat) != std::string::npos) return;
  table.caveat.append(table.caveat.empty() ? "" : "; it ").append(caveat);
}

}  // namespace weft::reading
