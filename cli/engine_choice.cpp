#include "cli/engine_choice.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/flags.hpp"
#include "input/files.hpp"
#include "models/engine.hpp"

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
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  int error = posix_spawn(&child, argv[0], nullptr, nullptr, argv.data(), environ);
  if (error == 0 && waitpid(child, &status, 0) < 0) error = errno;
  if (error != 0) throw IoError(fmt::format("cannot run {}: {}", words[0], std::strerror(error)));
  if (WIFEXITED(status) && WEXITSTATUS(status) <= static_cast<int>(ExitStatus::failure)) {
    return static_cast<ExitStatus>(WEXITSTATUS(status));
  }
  throw IoError(fmt::format("the SimGrid engine failed ({}); try --engine native",
                            WIFEXITED(status) ? fmt::format("exit status {}", WEXITSTATUS(status))
                                              : strsignal(WTERMSIG(status))));
}

}  // namespace

ExitStatus run_on_chosen_engine(const Command& command, const Arguments& arguments,
                                const std::vector<std::string>& words, const Engine* simgrid) {
  if (!wants_simgrid(arguments)) return command.run(arguments);
  if (simgrid != nullptr) {
    const DefaultEngine chosen(*simgrid);
    return command.run(arguments);
  }
  std::vector<std::string> line{simgrid_program(), command.name};
  line.insert(line.end(), words.begin(), words.end());
  return run_in_child(std::move(line));
}

}  // namespace weft
