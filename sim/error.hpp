#pragma once

#include <stdexcept>
#include <string>

namespace weft {

/// Where the user wrote something: a file and line, or a flag such as "--set" with no line.
struct Location {
  std::string file;
  int line = 0;

  /// "file:line", "file" or "".
  [[nodiscard]] std::string text() const;
};

/// Bad input (exit status 2). The message gives the cause and the likely fix.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(const Location& where, const std::string& message);
};

/// A file or stream could not be written (exit status 4).
class IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void broken_invariant(const char* what);

/// Guards a conservation law or state of a model, in every build. Never for user input.
inline void invariant(bool holds, const char* what) {
  if (!holds) broken_invariant(what);
}

}  // namespace weft
