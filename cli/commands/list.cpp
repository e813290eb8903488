#include "cli/flags.hpp"
#include "cli/table.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// The first line of its `description`.
std::string summary_of(const Builtin& builtin) {
  const Yaml document = load_builtin(builtin);
  Yaml description = document.find("description");
  if (!description) description = document.find("about");
  return description ? std::string(split(trim(description.text()), '\n').front()) : "";
}

/// "" for all. A plural will do.
std::string_view kind_of(const Yaml& word) {
  if (!word) return "";
  const auto kinds = builtin_kinds();
  const std::string typed = lowercase(word.text());
  for (const auto kind : kinds) {
    const std::string stem(kind.substr(0, kind.size() - 1));
    if (typed == std::string(kind) + "s" || typed == std::string(kind) + "es" ||
        typed == stem + "ies") {
      return kind;
    }
  }
  return kinds[word.choice(kinds)];
}

ExitStatus list(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const auto kind = kind_of(arguments.value("KIND"));
  Table table({"kind", "name", "description"});
  Json rows = Json::array();
  for (const Builtin& builtin : builtins()) {
    if (!kind.empty() && builtin.kind != kind) continue;
    const std::string its_kind(builtin.kind);
    const std::string name(builtin.name);
    const std::string summary = summary_of(builtin);
    table.add({its_kind, name, summary});
    rows.push(Json::object({{"kind", its_kind}, {"name", name}, {"description", summary}}));
  }
  print(format == Format::json ? Json::object({{"builtins", rows}}).pretty() : table.text(format));
  return ExitStatus::done;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "List the built-in platforms, parts, scenarios and cases",
          .examples = {"weft list", "weft list platforms"},
          .options = {{.name = "KIND", .help = "Only these, such as platforms or benchmarks"},
                      flags::format()},
          .run = list};
}

}  // namespace weft
