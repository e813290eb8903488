#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <set>
#include <system_error>

#include "sim/error.hpp"

namespace weft {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

/// Standard error, shared by the threads of a sweep.
struct Terminal {
  std::mutex mutex;
  std::set<std::string> said;
  bool status_shown = false;

  void write(std::string_view text, bool is_status) {
    const std::string line = std::string(status_shown ? wipe_line : "").append(text);
    std::fwrite(line.data(), 1, line.size(), stderr);
    status_shown = is_status && !text.empty();
  }
};

Terminal& terminal() {
  static Terminal one;
  return one;
}

void wipe_and_stop(int signal) {
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, wipe_line.data(), wipe_line.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void print(std::string_view text) {
  show_status("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void notice(const std::string& message) {
  const std::lock_guard lock(terminal().mutex);
  if (terminal().said.insert(message).second) terminal().write("note: " + message + "\n", false);
}

void print_error(std::string_view message) {
  const std::lock_guard lock(terminal().mutex);
  terminal().write(std::string("weft: ").append(message) + "\n", false);
}

void show_status(std::string_view text) {
  const std::lock_guard lock(terminal().mutex);
  if (!text.empty() && !terminal().status_shown) std::signal(SIGINT, wipe_and_stop);
  terminal().write(text, true);
}

void log_status(const std::string& text) {
  const std::lock_guard lock(terminal().mutex);
  terminal().write(text + "\n", false);
}

}  // namespace weft
