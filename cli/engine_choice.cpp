#include "cli/engine_choice.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "cli/child_process.hpp"
#include "cli/flags.hpp"
#include "input/files.hpp"

namespace weft {
namespace {

std::string simgrid_program() {
  std::string path =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("weft-simgrid");
  if (is_file(path)) return path;
  throw InputError({"--engine"},
                   fmt::format("this Weft was built without SimGrid (there is no {}); install "
                               "libsimgrid-dev and build again",
                               path));
}

ExitStatus run_in_child(std::vector<std::string> words) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const ChildEnd end = run_child(std::move(words), std::move(environment));
  if (end.exit_status && *end.exit_status <= static_cast<int>(ExitStatus::failure)) {
    return static_cast<ExitStatus>(*end.exit_status);
  }
  // The user's own Ctrl-C ends this process as it would without a child.
  if (end.signal == SIGINT || end.signal == SIGTERM || end.signal == SIGHUP) std::raise(end.signal);
  throw IoError(fmt::format("the SimGrid engine failed ({}); try --engine native", end.text()));
}

}  // namespace

ExitStatus run_on_chosen_engine(const Command& command, const Arguments& arguments,
                                const std::vector<std::string>& words) {
  if (!wants_simgrid(arguments) || arguments.simgrid() != nullptr) return command.run(arguments);
  std::vector<std::string> line{simgrid_program(), command.name};
  line.insert(line.end(), words.begin(), words.end());
  return run_in_child(std::move(line));
}

}  // namespace weft
