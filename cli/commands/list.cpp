#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "report/files/listing.hpp"

namespace weft {
namespace {

/// "" for all. A plural will do.
std::string_view listed_kind(const Yaml& word) {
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

ExitStatus do_list(const Arguments& arguments) {
  Presenter(arguments).present(builtins_document(listed_kind(arguments.value("KIND"))));
  return ExitStatus::done;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "List the built-in platforms, parts, scenarios and cases",
          .examples = {"weft list", "weft list platforms"},
          .options = {{.name = "KIND", .help = "Only these, such as platforms or benchmarks"},
                      flags::format()},
          .run = do_list};
}

}  // namespace weft
