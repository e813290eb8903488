#include "cli/accept_plan.hpp"
#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/presenter.hpp"
#include "report/accept/acceptance.hpp"
#include "validation/pairs/read_delivery.hpp"

namespace weft {
namespace {

ExitStatus do_accept(const Arguments& arguments) {
  if (arguments.has("--plan")) return write_plan(arguments);
  if (arguments.has("--output"))
    throw InputError({"--output"}, "this is for --plan; a page is written with --report");
  if (!arguments.has("FILE"))
    throw InputError({"accept"},
                     "name the logs, or their folder; --plan writes a job that makes them");
  const Presenter presenter(arguments);
  const Platform platform = platform_of(arguments.value("--platform"), arguments);
  std::optional<Benchmark> untitled;
  if (const Yaml name = arguments.value("--benchmark"))
    untitled = Benchmark::load(name.text(), name.where());
  const Acceptance acceptance =
      judge_delivery(read_delivery(arguments.all("FILE"), untitled), platform);
  presenter.present(acceptance_document(acceptance, platform.name()));
  return acceptance.passed() ? ExitStatus::done : ExitStatus::problem_found;
}

}  // namespace

Command accept_command() {
  Option platform = flags::platform();
  platform.help = "The cluster as it was ordered";
  platform.required = true;
  return {.name = "accept",
          .summary = "Judge a delivered cluster, and name the parts to send back",
          .details =
              "Holds each pair of nodes against the others and against the platform, and names the "
              "fewest nodes, links or switches that explain what is slow. Exits 1 if anything is "
              "under suspicion or missing.",
          .examples =
              {"weft accept --plan --platform cluster.yaml -o delivery",
               "weft accept logs/ iblinkinfo.txt --platform cluster.yaml --report delivery.html"},
          .options = with_picture_flags(
              {{.name = "FILE",
                .help = "Matrices of all pairs, logs of pairs, the fabric's description, or "
                        "folders of them",
                .repeats = true},
               platform,
               flags::set(),
               flags::benchmark(),
               {.name = "--plan", .help = "Write a Slurm script that takes the measurements"},
               {.name = "--output",
                .value = "DIR",
                .help = "For --plan: the script's folder",
                .short_name = "-o"},
               flags::format()}),
          .run = do_accept};
}

}  // namespace weft
