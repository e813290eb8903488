#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/file_guard.hpp"
#include "input/files.hpp"
#include "models/cluster_params.hpp"
#include "report/files/written.hpp"
#include "report/pictures/dot.hpp"

namespace weft {
namespace {

SmpiOptions smpi_options(const Platform& platform, const Arguments& arguments) {
  const ShapeFlags shape = shape_of(arguments);
  SmpiOptions options{.nodes = shape.nodes.value_or(platform.nodes()),
                      .per_node = shape.per_node.value_or(1),
                      .jobs = jobs_of(arguments)};
  if (const Yaml match = arguments.value("--match")) {
    options.match = static_cast<SmpiMatch>(match.choice({"bandwidth", "on-node"}));
  }
  return options;
}

void write_for_smpi(const Platform& platform, const Arguments& arguments) {
  const std::string path = arguments.text("--output");
  const std::string hosts =
      path.substr(0, path.size() - (path.ends_with(".xml") ? 4 : 0)) + ".hosts";
  claim_output(hosts, {"the host file"});
  if (platform.params().gpus.count > 0)
    notice("SimGrid has no GPUs, so only what MPI uses is exported");
  const SmpiExport smpi = export_to_smpi(platform, smpi_options(platform, arguments));
  write_text(path, smpi.platform);
  write_text(hosts, smpi.hosts);
  Presenter(arguments).present(export_document(smpi.fit, path, hosts));
}

ExitStatus do_export(const Arguments& arguments) {
  const bool for_smpi = arguments.value("--to").choice({"dot", "simgrid"}) == 1;
  const Platform platform = platform_of(arguments.value("PLATFORM"), arguments);
  if (for_smpi) {
    write_for_smpi(platform, arguments);
    return ExitStatus::done;
  }
  for (const char* flag : {"--nodes", "--per-node", "--match"}) {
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
          "reproduces Weft's curves; a host file goes beside it, with .hosts for .xml.",
      .examples =
          {"weft export edr-fat-tree --to dot -o fabric.dot && dot -Tsvg fabric.dot -o fabric.svg",
           "weft export ddr-8x8 --to simgrid -o ddr.xml"},
      .options = {{.name = "PLATFORM", .help = "A built-in name or a path", .required = true},
                  {.name = "--to", .value = "dot|simgrid", .help = "The tool", .required = true},
                  flags::output("The file to write"),
                  flags::force(),
                  {"--nodes", "N", "simgrid: export only the first N nodes"},
                  {"--per-node", "N", "simgrid: ranks on each node in the host file (default: 1)"},
                  {"--match", "bandwidth|on-node",
                   "simgrid: besides latency between nodes, match osu_bw (default) or latency "
                   "within a node"},
                  flags::set(),
                  flags::jobs()},
      .run = do_export};
}

}  // namespace weft
