#include <fmt/core.h>

#include <climits>
#include <cstdio>
#include <system_error>

#include "analysis/real_hang.hpp"
#include "cli/child_process.hpp"
#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/file_guard.hpp"
#include "input/quantity.hpp"
#include "input/text.hpp"
#include "recorder/environment.hpp"
#include "recorder/source_lines.hpp"
#include "recorder/trace_folder.hpp"
#include "report/files/written.hpp"
#include "report/shell_word.hpp"
#include "scenarios/traces/stopped.hpp"

namespace weft {
namespace {

ChildEnd run_recorded(const Arguments& arguments, const TraceFolder& folder) {
  const std::vector<std::string>& command = arguments.all("COMMAND");
  std::optional<Time> limit;
  if (const Yaml given = arguments.value("--timeout")) {
    limit = parse_time(given.text(), given.where());
    if (*limit < 1000_ms) given.refuse("a job needs at least 1s to start; give a longer time");
  }
  try {
    return run_child(command, recording_environment(folder.partial(), arguments.has("--cpu-time")),
                     limit);
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot run {}: {}", in_quotes(command[0]), error.code().message()));
  }
}

CheckedTrace load_recorded(const TraceFolder& folder, const ChildEnd& end) {
  const bool failed = end.exit_status != 0;
  if (folder.is_empty()) {
    if (end.was_stopped)
      throw IoError(
          "the command was stopped before MPI_Init had returned, so nothing was recorded");
    if (failed)
      throw IoError(fmt::format("the command failed ({}), and nothing was recorded", end.text()));
    throw InputError(
        "nothing was recorded; the command must start a program that calls MPI_Init and is linked "
        "to MPI dynamically, and must pass its environment on");
  }
  try {
    return load_trace(folder.partial(), {});
  } catch (const StoppedRecording&) {
    throw;
  } catch (const InputError&) {
    if (!failed) throw;
    throw IoError(fmt::format("the command failed ({}); what the ranks had written is in '{}'",
                              end.text(), folder.partial()));
  }
}

std::string find_source(const std::string& binary, std::uint64_t place) {
  const std::string command =
      fmt::format("addr2line -e {} {:x} 2>/dev/null", shell_word(binary), place);
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::array<char, PATH_MAX> text{};
  if (!output || std::fgets(text.data(), text.size(), output.get()) == nullptr) return "";
  const std::string_view found = text.data();
  const std::size_t colon = found.rfind(':');
  const int line = colon == std::string::npos ? 0 : std::atoi(&text[colon + 1]);
  return line > 0 ? fmt::format("{} {}", line, found.substr(0, colon)) : "";
}

/// A run that did not reach its end never replaces one that did.
ExitStatus keep_stopped(const TraceFolder& folder, const ChildEnd& end, const std::string& path) {
  add_source_lines(folder.partial(), find_source);
  if (!end.was_stopped && read_real_hang(folder.partial()).deadlock.stuck.empty()) {
    throw IoError(fmt::format(
        "the command {} before every rank had reached MPI_Finalize; what the ranks had written is "
        "in '{}', and weft check shows where each was",
        end.exit_status == 0 ? "ended" : fmt::format("failed ({})", end.text()), folder.partial()));
  }
  bool keeps_earlier = true;
  try {
    load_trace(path, {});
  } catch (const InputError&) {
    keeps_earlier = false;
    folder.commit();
  }
  notice(fmt::format(
      "the program was stopped before its end{}; to see who waited for whom, run weft check {}",
      keeps_earlier ? fmt::format(", so the whole recording in '{}' stays", path) : "",
      shell_word(keeps_earlier ? folder.partial() : path)));
  return ExitStatus::problem_found;
}

ExitStatus do_record(const Arguments& arguments) {
  // Any word of the command may name a file that the program reads.
  for (const std::string& word : arguments.all("COMMAND")) note_input(word);
  const TraceFolder folder(arguments.text("--output"));
  const ChildEnd end = run_recorded(arguments, folder);
  CheckedTrace recorded;
  try {
    recorded = load_recorded(folder, end);
  } catch (const StoppedRecording&) {
    return keep_stopped(folder, end, arguments.text("--output"));
  }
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
  return {.name = "record",
          .summary = "Record a real MPI run as a trace",
          .details =
              "The program needs no change. run, check, explain and compare take the folder as a "
              "scenario.",
          .examples = {"weft record -o app.trace -- mpirun -n 2 ./app",
                       "weft run app.trace --platform edr-fat-tree"},
          .options =
              {output,
               flags::force(),
               {.name = "--cpu-time",
                .help = "Count only the time that a rank is on a core, for ranks that share cores"},
               {.name = "--timeout",
                .value = "TIME",
                .help = "Stop the program after this long, such as 60s, and keep where it hangs"},
               {.name = "COMMAND",
                .help = "After --, the command that starts the program",
                .required = true,
                .repeats = true}},
          .run = do_record};
}

}  // namespace weft
