#include <fmt/core.h>

#include <algorithm>

#include "cli/reference/reference.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

// Where no word fits, `-o default` has bash complete file names.
constexpr std::string_view completion_script = R"bash(# bash completion for weft
_weft() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  [[ $word == -* ]] && before=-
  case $COMP_CWORD,${{COMP_WORDS[1]}},$before in
    1,* | 2,help,*) words='{}' ;;
{}  esac
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$word"
    [[ $word && $COMP_CWORD != 1 ]] && compgen -G "$word*.yaml"
  )
  [[ ${{COMPREPLY[0]-}} == *= ]] && compopt -o nospace 2>/dev/null
  return 0
}}
complete -o default -F _weft weft
)bash";

std::string builtin_words(const std::vector<std::string_view>& kinds) {
  std::vector<std::string_view> names;
  for (const Builtin& builtin : builtins()) {
    if (std::ranges::count(kinds, builtin.kind) != 0) names.push_back(builtin.name);
  }
  return join(names, " ");
}

/// The words that may stand for a placeholder such as "SCENARIO" or "table|csv|json".
std::string words_for(const std::string& command, std::string_view placeholder) {
  const std::string_view first = split(placeholder, '|').front();
  if (first == "P" || first == "PLATFORM" || first == "BASE") return builtin_words({"platform"});
  if (first == "SCENARIO") return builtin_words({"benchmark", "pattern", "field-case", "lesson"});
  if (first == "CASE" || first == "STUDY") return builtin_words({lowercase(first)});
  if (first == "KIND") return join(builtin_kinds(), " ");
  if (first == "NAME") {
    return command == "show" ? builtin_words(builtin_kinds()) : builtin_words({"benchmark"});
  }
  if (first.starts_with("KEY=")) {
    std::string keys;
    for (const Parameter& parameter : Schema::get().parameters()) keys += parameter.key + "= ";
    return keys;
  }
  return lowercase(placeholder) == placeholder ? join(split(placeholder, '|'), " ") : "";
}

std::string completion_cases(const Command& command) {
  const auto arm = [&](std::string_view before, std::string_view words) {
    return fmt::format("    *,{},{}) words='{}' ;;\n", command.name, before, words);
  };
  std::string arms;
  std::string flag_names = "--help";
  std::string operands;
  for (const Option& option : command.options) {
    if (!option.name.starts_with('-')) {
      operands += words_for(command.name, option.name);
      continue;
    }
    flag_names += " " + option.name;
    if (option.value.empty()) continue;
    const std::string words = words_for(command.name, option.value);
    arms += arm(option.name, words);
    if (!option.short_name.empty()) arms += arm(option.short_name, words);
  }
  return arms + arm("-", flag_names) + arm("*", operands);
}

}  // namespace

std::string bash_completion(const std::vector<Command>& all) {
  std::string names = "help --help --version";
  std::string arms = "    *,*,=) ;;\n";
  for (const Command& command : all) {
    names += " " + command.name;
    arms += completion_cases(command);
  }
  return fmt::format(completion_script, names, arms);
}

}  // namespace weft
