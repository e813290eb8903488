#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// How a child process ended.
struct ChildEnd {
  std::optional<int> exit_status;
  int signal = 0;  // if there is no exit status
  /// By a signal to this process, or at the time limit.
  bool was_stopped = false;

  /// "exit status 3", or the signal's name.
  [[nodiscard]] std::string text() const;
};

/// Runs a program, which is looked for on PATH, and waits for it. A signal that would end this
/// process is the child's to act on meanwhile. Throws std::system_error if it cannot be started.
ChildEnd run_child(std::vector<std::string> words, std::vector<std::string> environment,
                   std::optional<Time> limit = {});

/// Makes Ctrl-C and the like wait until `work` is over.
void with_signals_held(const std::function<void()>& work);

}  // namespace weft
