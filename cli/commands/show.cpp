#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"
#include "report/files/listing.hpp"

namespace weft {
namespace {

struct Named {
  std::string kind;  // "" for a file that is neither a platform nor a part
  Yaml document;
  Yaml reference;
};

bool is_part_kind(const std::string& kind) {
  return !kind.empty() &&
         std::ranges::count(Schema::get().parameters(), kind, &Parameter::part_kind);
}

std::string kind_of_file(const Yaml& document) {
  for (const char* key : {"program", "measurements", "candidates", "platform"}) {
    if (document.find(key)) return "";
  }
  const Yaml parent = document.find("extends");
  if (parent && !find_builtin(parent.text(), {"platform"})) {
    if (const Builtin* part = find_builtin(parent.text(), builtin_kinds())) {
      return std::string(part->kind);
    }
  }
  const bool is_part = document.find("names") || document.find("transports");
  return is_part ? "library" : "platform";
}

/// NAME, KIND/NAME or a path.
Named find_named(const std::string& name) {
  std::vector<std::string_view> kinds = builtin_kinds();
  // Where a library and its collective rules share a name, the library is meant.
  kinds.insert(kinds.begin(), {"platform", "library"});
  const auto words = split(name, '/');
  const Builtin* builtin =
      words.size() == 2 ? find_builtin(words[1], {words[0]}) : find_builtin(name, kinds);
  if (builtin != nullptr && !is_file(name)) {
    return {std::string(builtin->kind), load_builtin(*builtin),
            builtin_reference(std::string(builtin->name))};
  }
  const Yaml document = load_document(name, kinds, {});
  return {kind_of_file(document), document, Yaml::scalar(name)};
}

ExitStatus do_show(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const auto ranks = shape_of(arguments).ranks;
  const Named named = find_named(arguments.text("NAME"));
  if (named.kind == "platform") {
    presenter.present(
        platform_document(platform_of(named.document, arguments).for_job(ranks.value_or(0))));
    return ExitStatus::done;
  }
  if (ranks || arguments.has("--set")) {
    throw InputError(fmt::format("--set and --ranks apply to a platform, and {} is not one",
                                 in_quotes(arguments.text("NAME"))));
  }
  presenter.present(is_part_kind(named.kind) ? part_document(named.kind, named.reference)
                                             : yaml_document(named.document));
  return ExitStatus::done;
}

}  // namespace

Command show_command() {
  Option ranks = flags::ranks();
  ranks.help = "Show the library's defaults for a job of this size";
  return {.name = "show",
          .summary = "Print a built-in or a file, fully resolved",
          .details = "A platform or a part is shown key by key, with where each value comes from.",
          .examples = {"weft show ddr-8x8 --set network.link=qdr-4x", "weft show openmpi-4.1",
                       "weft show osu_latency > mine.yaml"},
          .options = {{.name = "NAME",
                       .help = "A file, a built-in name, or KIND/NAME",
                       .required = true},
                      flags::set(),
                      ranks,
                      flags::format()},
          .run = do_show};
}

}  // namespace weft
