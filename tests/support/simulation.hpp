#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenarios/simulate.hpp"

namespace weft {

/// Keys and values as `--set` takes them.
using TextSettings = std::vector<std::pair<std::string, std::string>>;

inline std::vector<Setting> as_overrides(const TextSettings& settings) {
  std::vector<Setting> overrides;
  for (const auto& [key, value] : settings) {
    overrides.push_back({key, Yaml::argument(value, {"--set"})});
  }
  return overrides;
}

inline Scenario scenario_from(const std::string& text) {
  return {Yaml::parse(text, "test.yaml"), "test.yaml"};
}

/// Runs the first point of a scenario given as text, which needs no `format`.
inline Result simulate_text(const std::string& text, const TextSettings& settings = {},
                            const JobOptions& options = {}) {
  const Scenario scenario = scenario_from(text);
  const Point point = scenario.points(as_overrides(settings)).front();
  return simulate(Platform::load(scenario.platform(point)), scenario, point, options);
}

/// The message with which a scenario is refused; empty if it runs.
inline std::string refusal_of(const std::string& text, const TextSettings& settings = {}) {
  try {
    simulate_text(text, settings);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace weft
