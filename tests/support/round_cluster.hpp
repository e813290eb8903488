#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenarios/result.hpp"

namespace weft {

using Overrides = std::vector<std::pair<std::string, std::string>>;

/// Runs `program`, and whatever keys follow it, on two nodes whose every cost is a round number.
/// round_cluster.cpp has the numbers, from which the tests work out their times by hand.
Result run_round(const std::string& program, const Overrides& overrides = {});

/// The text of that scenario.
std::string round_scenario(const std::string& program);

/// When that run ends, in nanoseconds.
double nanoseconds_of(const std::string& program, const Overrides& overrides = {});

/// A program in which rank 0 does `first` and every other rank `others`.
std::string either(const std::string& first, const std::string& others);

}  // namespace weft
