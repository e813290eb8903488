#include "analysis/derive/derived.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "input/yaml.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

constexpr std::size_t comment_width = 110;

/// Users' names stay inside the comment, whatever line ends they hold.
std::string as_comment(std::string text, const std::string& indent) {
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::string lines;
  std::string line;
  for (const std::string_view word : split_words(text)) {
    if (!line.empty() && line.size() + word.size() > comment_width) {
      lines += fmt::format("{}#{}\n", indent, line);
      line.clear();
    }
    line += fmt::format(" {}", word);
  }
  return lines + fmt::format("{}#{}\n", indent, line);
}

}  // namespace

int sharing_on(const std::string& platform, int ranks, int at_least) {
  const int nodes = Platform::load(Yaml::argument(platform, {"--platform"})).nodes();
  int sharing = std::max({1, at_least, (ranks - 1) / nodes + 1});
  while (ranks % sharing != 0) ++sharing;
  return sharing;
}

void DerivedScenario::add_doubt(double factor) {
  parameters.push_back({"doubt", fmt::format("{:.3g}", doubt),
                        "each doubling of the ranks widens the ranges by this", true});
  uncertainty = fmt::format("{:.3f} * doubt ** abs(log2(scale))", factor);
  if (unsure_share > 0.002) {
    parameters.push_back({"unsure_share", fmt::format("{:.2g}", unsure_share),
                          "the ranges allow for this share of the computing being serial or not",
                          true});
    uncertainty += " * (1 + unsure_share * max(0, scale - 1))";
  }
  uncertainty = fmt::format("min(1000, {})", uncertainty);
}

std::string DerivedScenario::text(const std::string& platform) const {
  std::string file;
  for (const std::string& finding : findings) file += as_comment(finding, "");
  const auto entry = [](const char* key, const std::string& value) {
    return Yaml::map({{key, Yaml::scalar(value)}}).dump();
  };
  file += "format: 1\n" + entry("description", description) + entry("platform", platform);
  // With `ranks` here, more nodes would bring no more ranks.
  const int sharing = sharing_on(platform, ranks, per_node);
  if (per_node == 0)
    file += as_comment("Assumed: the ranks are spread over as many nodes as there are", "");
  file += fmt::format("nodes: {}\nper_node: {}\nparams:\n", ranks / sharing, sharing);
  for (const auto& [name, value, remark, is_assumed] : parameters) {
    const std::string line = fmt::format("  {}: {}", name, value);
    const std::string said = (is_assumed ? "Assumed: " : "") + remark;
    if (said.empty()) {
      file += line + "\n";
    } else if (std::max<std::size_t>(line.size(), 30) + said.size() < comment_width) {
      file += fmt::format("{:30} {}", line, as_comment(said, " "));
    } else {
      file += as_comment(said, "  ") + line + "\n";
    }
  }
  file += as_comment(
      "Name the processor that this ran on, and the computing will follow the platform's.", "  ");
  file += "  recorded_on: same\n";
  if (per_node == 0)
    file += as_comment("Assumed: its ranks were on as few nodes as hold them", "  ");
  file += fmt::format(
      "  recorded_per_node: {}\n",
      per_node > 0 ? std::to_string(per_node) : "0 if recorded_on == 'same' else base_ranks");
  file +=
      fmt::format("{:30} {}", "  memory_bound: 0.5",
                  as_comment("Assumed: the share of the computing that waited for memory", " "));
  file +=
      "computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: "
      "memory_bound}\n";
  file +=
      "require: [{that: \"scaling in ('weak', 'strong')\", message: scaling must be weak or "
      "strong}]\n";
  if (!uncertainty.empty()) file += fmt::format("uncertainty: {}\n", uncertainty);
  if (!communicators.empty()) file += "communicators:\n";
  for (const std::string& line : communicators) file += "  " + line + "\n";
  file += "program:\n";
  for (const std::string& line : program) file += "  " + line + "\n";
  return file;
}

}  // namespace weft
