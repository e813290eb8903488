#include "analysis/smpi/export.hpp"

#include <fmt/core.h>

#include "analysis/dot.hpp"
#include "cli/flags.hpp"
#include "input/files.hpp"

namespace weft {
namespace {

/// The accuracy that the documentation promises, less the step between sampled sizes.
constexpr double on_node_tolerance = 0.06;

void write_for_smpi(const Platform& platform, const Arguments& arguments) {
  const ShapeFlags shape = shape_of(arguments);
  const SmpiExport smpi =
      export_to_smpi(platform, shape.nodes.value_or(platform.nodes()),
                     shape.per_node.value_or(platform.cores_per_node()), jobs_of(arguments));
  const std::string path = arguments.text("--output");
  const std::string hosts =
      path.substr(0, path.size() - (path.ends_with(".xml") ? 4 : 0)) + ".hosts";
  write_text(path, smpi.platform);
  write_text(hosts, smpi.hosts);
  if (smpi.fit.on_node_error > on_node_tolerance) {
    notice(
        fmt::format("SMPI has one table of factors for all routes, so latency within a node "
                    "will be off by up to {:.0f}%",
                    100 * smpi.fit.on_node_error));
  }
  print(
      fmt::format("Wrote {} and {}, for smpirun's -platform and -hostfile.\n"
                  "Only communication is timed; --cfg=smpi/simulate-computation:yes adds the "
                  "program's own work.\n",
                  path, hosts));
}

ExitStatus export_platform(const Arguments& arguments) {
  const bool for_smpi = arguments.value("--to").choice({"dot", "simgrid"}) == 1;
  const Platform platform = platform_of(arguments.value("PLATFORM"), arguments);
  if (for_smpi) {
    write_for_smpi(platform, arguments);
    return ExitStatus::done;
  }
  for (const char* flag : {"--nodes", "--per-node"}) {
    if (arguments.has(flag)) throw InputError({flag}, "applies only with --to simgrid");
  }
  write_text(arguments.text("--output"), to_dot(platform));
  return ExitStatus::done;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write a platform for another tool",
      .details =
          "dot is a drawing of the fabric for Graphviz. simgrid is a platform on which smpirun "
          "reproduces Weft's latency curves; a host file goes beside it, with .hosts for .xml.",
      .examples =
          {"weft export edr-fat-tree --to dot -o fabric.dot && dot -Tsvg fabric.dot -o fabric.svg",
           "weft export ddr-8x8 --to simgrid -o ddr.xml"},
      .options = {{.name = "PLATFORM", .help = "A built-in name or a path", .required = true},
                  {.name = "--to", .value = "dot|simgrid", .help = "The tool", .required = true},
                  flags::output("The file to write"),
                  {"--nodes", "N", "simgrid: export only the first N nodes"},
                  {"--per-node", "N",
                   "simgrid: ranks on each node in the host file (default: its cores)"},
                  flags::set(),
                  flags::jobs()},
      .run = export_platform};
}

}  // namespace weft
