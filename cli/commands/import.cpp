#include <fmt/core.h>

#include <cctype>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/files.hpp"
#include "models/cluster_params.hpp"
#include "platforms/import/import.hpp"
#include "report/files/written.hpp"

namespace weft {
namespace {

TreeAssumptions assumptions_of(const Arguments& arguments) {
  TreeAssumptions assume{.add_root = arguments.has("--add-root"),
                         .topology = arguments.text("--topology")};
  if (const Yaml given = arguments.value("--oversubscription")) {
    std::string_view ratio = given.text();
    if (ratio.ends_with(":1")) ratio.remove_suffix(2);
    assume.oversubscription = parse_number(ratio, given.where());
    if (assume.oversubscription < 1) given.refuse("the ratio is at least 1, which is a full tree");
  }
  return assume;
}

/// The base platform's own description no longer holds.
Yaml described(const Yaml& document, std::string description) {
  std::vector<Yaml::Entry> entries = document.entries();
  std::erase_if(entries, [](const Yaml::Entry& entry) { return entry.key == "description"; });
  entries.insert(entries.begin() + 1, {"description", Yaml::scalar(std::move(description))});
  return Yaml::map(std::move(entries));
}

ExitStatus do_import(const Arguments& arguments) {
  const std::string path = arguments.text("FILE");
  const std::string file = input_name(path);
  const ImportedFabric imported =
      import_fabric(read_text(path, {}), file, assumptions_of(arguments));
  const Platform base = Platform::load(arguments.value("--platform"));
  const Platform platform = base.with(imported.settings).with(settings_of(arguments));
  for (const std::string& message : imported.notices) notice(message);
  for (const std::string& message : platform.notices()) notice(message);
  const FabricParams& fabric = platform.params().fabric;
  if (fabric.link_rate > base.params().fabric.link_rate) {
    notice(
        fmt::format("the links are faster than those of {}; check that its nodes.bus and "
                    "network.adapter are this cluster's",
                    base.name()));
  }
  const std::string output = arguments.text("--output");
  write_text(output,
             described(platform.to_file(),
                       fmt::format("The fabric of {}, with the nodes of {}", file, base.name()))
                 .dump());
  Presenter(arguments).present(import_document(platform, output));
  return ExitStatus::done;
}

}  // namespace

Command import_command() {
  Option base = flags::platform();
  base.help = "The platform whose hosts, adapters and MPI library the new one takes";
  base.required = true;
  std::string formats = fabric_format_names();
  formats[0] = static_cast<char>(std::toupper(formats[0]));
  return {
      .name = "import",
      .summary = "Make a platform from a description of a real fabric",
      .examples =
          {"weft import fabric.txt --platform ddr-8x8 -o ours.yaml",
           "weft import topology.conf --platform edr-fat-tree --oversubscription 2 -o ours.yaml"},
      .options =
          {{.name = "FILE", .help = formats, .required = true},
           base,
           flags::output("The platform file to write"),
           flags::force(),
           flags::set(),
           {.name = "--oversubscription",
            .value = "RATIO",
            .help = "For Slurm's files: a leaf's nodes for each of its uplinks (default 1)"},
           {.name = "--add-root",
            .help = "For Slurm's files: join separate trees, or blocks, under an assumed switch"},
           {.name = "--topology",
            .value = "NAME",
            .help = "For topology.yaml: the one to take, if not the cluster's default"}},
      .run = do_import};
}

}  // namespace weft
