// What cli/ asks of an operating system, as a browser's worker gives it.

#include <fmt/core.h>

#include <optional>
#include <set>

#include "cli/child_process.hpp"
#include "cli/engine_choice.hpp"
#include "cli/flags.hpp"
#include "cli/machine.hpp"
#include "input/text.hpp"
#include "report/shell_word.hpp"

/// In web/imports.js.
extern "C" void tell_worker(const char* channel, const char* text, std::size_t size);

namespace weft {
namespace {

/// Of the 1 GB that the module may grow to.
constexpr Bytes most_memory(800'000'000);
constexpr double most_seconds = 60;

struct CommandState {
  Supervisor supervisor;
  std::set<std::string> said;

  explicit CommandState(const std::string& native_command)
      : supervisor(
            {.memory = {most_memory, most_memory, "the browser allows"},
             .most_seconds = most_seconds,
             .elsewhere = "\nWith Weft installed, save the files and run:\n" + native_command}) {}
};

std::optional<CommandState> current;

void tell(const char* channel, std::string_view text) {
  tell_worker(channel, text.data(), text.size());
}

}  // namespace

void print(std::string_view text) {
  tell("output", text);
}

void notice(const std::string& message) {
  if (current->said.insert(message).second) tell("notice", message);
}

void print_error(std::string_view message) {
  tell("error", message);
}

void show_status(std::string_view text) {
  if (!text.empty()) tell("progress", text);
}

void log_status(const std::string& text) {
  show_status(text);
}

Supervisor& process_supervisor() {
  return current->supervisor;
}

void with_signals_held(const std::function<void()>& work) {
  work();
}

ExitStatus run_on_chosen_engine(const Command& command, const Arguments& arguments,
                                const std::vector<std::string>& /*words*/) {
  if (wants_simgrid(arguments)) throw InputError({"--engine"}, "the browser has only Weft's own");
  return command.run(arguments);
}

}  // namespace weft

/// Runs a command line, given with a word to a line, and returns its exit status.
extern "C" int weft_command(const char* lines) {
  std::vector<std::string> words{"weft"};
  for (const std::string_view word : weft::split(lines, '\n')) words.emplace_back(word);
  std::vector<const char*> argv;
  std::string native;
  for (const std::string& word : words) {
    argv.push_back(word.c_str());
    native += weft::shell_word(word) + " ";
  }
  weft::current.emplace(std::string(weft::trim(native)));
  return static_cast<int>(weft::run_command_line(static_cast<int>(argv.size()), argv.data()));
}
