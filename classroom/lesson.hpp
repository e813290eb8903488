#pragma once

#include <string>
#include <vector>

#include "scenarios/simulate.hpp"

namespace weft {

/// What a student can move.
struct Control {
  std::string key;
  std::string label;
  std::vector<Yaml> values;
  /// For people: one for each value.
  std::vector<std::string> names;
  std::size_t start = 0;
};

/// A command to try on the lesson's scenario.
struct ExerciseCommand {
  std::string verb;
  /// Each after a space, and perhaps with its status: " --set size=64KiB  # exits 1".
  std::string flags;
};

struct Exercise {
  std::string question;
  std::vector<ExerciseCommand> commands;
  Yaml answer;
};

/// A file of classroom/lessons, whose keys docs/classroom.md describes.
struct Topic {
  std::string name;
  bool is_mystery = false;
  std::string title;
  Scenario scenario;
  std::vector<Setting> settings;  // of every run
  std::string story;
  std::string code;
  std::string question;
  std::vector<std::string> choices;
  std::vector<Control> controls;
  std::vector<Exercise> exercises;
  Yaml document;

  /// Its settings, each after a space, but for those that `command` makes itself.
  [[nodiscard]] std::string flags(std::string_view command = "") const;
  /// With each control at its start, unless `own` sets it.
  [[nodiscard]] std::vector<Setting> with(const std::vector<Setting>& own) const;
  /// With each control swept over all its values.
  [[nodiscard]] std::vector<Setting> grid() const;
};

std::vector<Setting> settings_in(const Yaml& map);

/// The lessons and mysteries of the folder `lessons`, in order.
std::vector<Topic> load_topics();
Topic load_topic(const std::string& name);

}  // namespace weft
