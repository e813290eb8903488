#pragma once

#include <string>
#include <string_view>

namespace weft {

/// `word` as a shell must be given it, in quotes if it needs them.
inline std::string shell_word(std::string_view word) {
  constexpr std::string_view special = " \t\r\n[]{}'\"$`\\;&|<>()*?#~!";
  if (!word.empty() && word.find_first_of(special) == word.npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace weft
