#pragma once

#include <string>
#include <vector>

#include "analysis/derive/derived.hpp"
#include "analysis/derive/outline.hpp"

namespace weft {

/// An activity of the largest recording, and how it changes with the number of ranks.
struct ScaledActivity {
  Activity activity;
  /// Each "", or the tail of an expression that is 1 on the recorded ranks, such as " * scale".
  std::string count_factor;
  std::vector<std::string> size_factors;
  std::string communicator;  // "" for the world
};

inline constexpr std::array<const char*, most_axes> axis_names = {"x", "y", "z", "w"};

/// Four figures of `value`, or all of a whole number.
std::string number_text(double value);

/// Works out from `outlines`, which have the largest last, how the grid, the loop, the computing
/// and each activity scale. Adds the parameters, communicators and findings that say so.
std::vector<ScaledActivity> scale_outlines(std::vector<Outline> outlines, DerivedScenario& derived);

}  // namespace weft
