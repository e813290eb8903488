// Prints docs/parameters.md from the declarations.

#include <fmt/core.h>

#include <array>

#include "input/text.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

constexpr std::string_view introduction = R"(# Platform parameters

<!-- Generated: build/tests/parameters_page > docs/parameters.md -->

Every key that a [platform](platforms.md) or `--set` takes. Most defaults here are replaced by the
platform's processor, bus, adapter, switch and library: `weft show PLATFORM` prints the values in
force. A default is assumed unless a source is given.

*Fit* marks what calibration may move: the factor within which the starting value is expected to be
right, or "search" for a threshold, and then the part with which the fitted value is kept.
)";

std::string cell(std::string_view text) {
  return join(split(join(split(text, '|'), "\\|"), '<'), "&lt;");
}

std::string code(const std::string& text) {
  return text.empty() ? "" : "`" + text + "`";
}

std::string takes(const Parameter& parameter) {
  using Type = Parameter::Type;
  if (parameter.type == Type::flag) return "true, false";
  if (parameter.type == Type::choice) return join(views_of(parameter.choices), ", ");
  if (parameter.type == Type::part) return code("weft list " + parameter.part_kind) + ", or a file";
  if (parameter.type == Type::structured) return "";
  constexpr std::array nouns = {"time", "size", "rate", "count", "number"};
  std::string text = nouns.at(static_cast<std::size_t>(parameter.type));
  if (!parameter.min.empty()) text += " from " + parameter.min;
  if (!parameter.max.empty()) text += " up to " + parameter.max;
  return text;
}

std::string fit(const Parameter& parameter) {
  if (parameter.spread <= 1 && !parameter.threshold) return "";
  constexpr std::array owners = {"host", "adapter", "library"};
  return fmt::format("{}, {}",
                     parameter.threshold ? "search" : fmt::format("x{}", parameter.spread),
                     owners.at(static_cast<std::size_t>(parameter.owner)));
}

std::string meaning(const Parameter& parameter) {
  std::string text = parameter.help;
  const auto in_family = [&](const TransportModel& model) {
    return model.family == parameter.family || model.kin == parameter.family;
  };
  if (!parameter.family.empty()) text += " " + join(transports_that(in_family), " and ") + " only.";
  if (!parameter.source.empty()) text += " Default from: " + parameter.source + ".";
  return cell(text);
}

/// Its first two words, if they hold further keys; else its first.
std::string heading_of(const std::string& key) {
  const auto words = split(key, '.');
  const std::string two = fmt::format("{}.{}", words[0], words[1]);
  return Schema::get().is_section(two) ? two : std::string(words[0]);
}

void print_page() {
  std::map<std::string, std::string> rows;
  std::vector<std::string> headings;
  for (const Parameter& parameter : Schema::get().parameters()) {
    const std::string heading = heading_of(parameter.key);
    if (!rows.contains(heading)) headings.push_back(heading);
    rows[heading] += fmt::format("| `{}` | {} | {} | {} | {} |\n", parameter.key, takes(parameter),
                                 code(parameter.fallback), fit(parameter), meaning(parameter));
    for (const Field& field : parameter.fields) {
      rows[heading] +=
          fmt::format("| `{}.{}` | | | | {} |\n", parameter.key, field.key, cell(field.help));
    }
  }
  fmt::print("{}", introduction);
  for (const auto& heading : headings) {
    fmt::print("\n## {}\n\n| Key | Takes | Default | Fit | Meaning |\n|---|---|---|---|---|\n{}",
               heading, rows[heading]);
  }
}

}  // namespace
}  // namespace weft

int main() {  // NOLINT(bugprone-exception-escape): a bad declaration should stop it loudly
  weft::print_page();
}
