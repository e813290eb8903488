#pragma once

#include <string>

#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {

/// On ddr-8x8, with a rank on each node and no noise.
inline Result replay_of(const std::string& path, TextSettings settings = {}) {
  settings.insert(settings.begin(), {{"platform", "ddr-8x8"}, {"nodes.noise.duration", "0s"}});
  const Scenario scenario = Scenario::load(path, {});
  const Point point = scenario.points(as_overrides(settings)).front();
  return simulate(Platform::load(scenario.platform(point)), scenario, point, {});
}

inline Result replay_text(const std::string& name, const std::string& text,
                          const TextSettings& settings = {}) {
  return replay_of(Scratch().write(name, text), settings);
}

inline std::string refusal_of_trace(const std::string& name, const std::string& text) {
  return refusal_of([&] { replay_text(name, text); });
}

/// Of the scenario that a trace should be the same as.
inline Time time_of_program(int ranks, const std::string& program) {
  return simulate_text("platform: ddr-8x8\nnodes: " + std::to_string(ranks) +
                       "\nprogram: " + program)
      .report.time;
}

}  // namespace weft
