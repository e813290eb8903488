#include <fmt/core.h>

#include <system_error>

#include "cli/child_process.hpp"
#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/file_guard.hpp"
#include "input/text.hpp"
#include "recorder/environment.hpp"
#include "recorder/trace_folder.hpp"
#include "report/files/written.hpp"

namespace weft {
namespace {

ChildEnd run_recorded(const Arguments& arguments, const TraceFolder& folder) {
  const std::vector<std::string>& command = arguments.all("COMMAND");
  try {
    return run_child(command, recording_environment(folder.partial(), arguments.has("--cpu-time")));
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot run {}: {}", in_quotes(command[0]), error.code().message()));
  }
}

CheckedTrace load_recorded(const TraceFolder& folder, const ChildEnd& end) {
  const bool failed = end.exit_status != 0;
  if (folder.is_empty()) {
    if (failed)
      throw IoError(fmt::format("the command failed ({}), and nothing was recorded", end.text()));
    throw InputError(
        "nothing was recorded; the command must start a program that calls MPI_Init and is linked "
        "to MPI dynamically, and must pass its environment on");
  }
  try {
    return load_trace(folder.partial(), {});
  } catch (const InputError&) {
    if (!failed) throw;
    throw IoError(fmt::format("the command failed ({}); what the ranks had written is in '{}'",
                              end.text(), folder.partial()));
  }
}

ExitStatus do_record(const Arguments& arguments) {
  // Any word of the command may name a file that the program reads.
  for (const std::string& word : arguments.all("COMMAND")) note_input(word);
  const TraceFolder folder(arguments.text("--output"));
  const ChildEnd end = run_recorded(arguments, folder);
  const CheckedTrace recorded = load_recorded(folder, end);
  folder.commit();
  Presenter(arguments).present(record_document(recorded, arguments.text("--output")));
  if (end.exit_status == 0) return ExitStatus::done;
  notice(fmt::format("the trace is whole, but the command failed ({})", end.text()));
  return ExitStatus::problem_found;
}

}  // namespace

Command record_command() {
  Option output = flags::output("The folder to write; an earlier recording there is replaced");
  output.value = "DIR";
  return {
      .name = "record",
      .summary = "Record a real MPI run as a trace",
      .details =
          "The program needs no change. run, check, explain and compare take the folder as a "
          "scenario.",
      .examples = {"weft record -o app.trace -- mpirun -n 2 ./app",
                   "weft run app.trace --platform edr-fat-tree"},
      .options = {output,
                  flags::force(),
                  {.name = "--cpu-time",
                   .help =
                       "Count only the time that a rank is on a core, for ranks that share cores"},
                  {.name = "COMMAND",
                   .help = "After --, the command that starts the program",
                   .required = true,
                   .repeats = true}},
      .run = do_record};
}

}  // namespace weft
