#include "analysis/dot.hpp"
#include "cli/flags.hpp"
#include "input/files.hpp"

namespace weft {
namespace {

ExitStatus export_platform(const Arguments& arguments) {
  static_cast<void>(arguments.value("--to").choice({"dot"}));
  const Platform platform = platform_of(arguments.value("PLATFORM"), arguments);
  write_text(arguments.text("--output"), to_dot(platform));
  return ExitStatus::done;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write a platform for another tool",
      .examples =
          {"weft export edr-fat-tree --to dot -o fabric.dot && dot -Tsvg fabric.dot -o fabric.svg"},
      .options = {{.name = "PLATFORM", .help = "A built-in name or a path", .required = true},
                  {.name = "--to",
                   .value = "FORMAT",
                   .help = "dot, a drawing of the fabric for Graphviz",
                   .required = true},
                  flags::output("The file to write"),
                  flags::set()},
      .run = export_platform};
}

}  // namespace weft
