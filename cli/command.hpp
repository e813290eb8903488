#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "input/yaml.hpp"

namespace weft {

class Engine;

enum class ExitStatus : std::uint8_t {
  done = 0,
  problem_found = 1,
  bad_input = 2,
  hang = 3,
  failure = 4,
};

/// A flag ("--sizes") or a positional argument ("SCENARIO").
struct Option {
  std::string name;
  /// What a flag takes, such as "N"; "" if nothing. "FILE" or "FILE.html" marks an output.
  std::string value;
  std::string help;
  bool required = false;
  bool repeats = false;
  std::string short_name;  // such as "-o"
};

/// What the user gave for each option, by the option's name.
class Arguments {
 public:
  using Given = std::map<std::string, std::vector<std::string>>;

  explicit Arguments(Given given, const Engine* simgrid = nullptr)
      : given_(std::move(given)), simgrid_(simgrid) {}

  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  /// "" if not given.
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const;
  /// A scalar located at its flag, so that errors name the flag; absent if not given.
  [[nodiscard]] Yaml value(const std::string& name) const;
  /// That engine, in the program that links it; else null.
  [[nodiscard]] const Engine* simgrid() const { return simgrid_; }

 private:
  Given given_;
  const Engine* simgrid_;
};

/// The file cli/commands/NAME.cpp defines `Command NAME_command()`, and the build finds it there.
struct Command {
  std::string name;
  std::string summary;  // one line
  std::string details;  // more for its own --help, if needed
  std::vector<std::string> examples;
  std::vector<Option> options;
  /// Throws InputError or IoError.
  std::function<ExitStatus(const Arguments&)> run;
};

/// "0.1.0"
const char* version();

/// By name.
std::vector<Command> commands();

/// Runs the command that the arguments name, and reports what it throws. `simgrid` is that
/// engine, in the program that links it.
ExitStatus run_command_line(int argc, const char* const* argv, const Engine* simgrid = nullptr);

}  // namespace weft
