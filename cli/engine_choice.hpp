#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace weft {

/// Runs `command` on the engine that --engine names. If that is SimGrid and this program lacks it,
/// weft-simgrid is started with the command's `words`.
ExitStatus run_on_chosen_engine(const Command& command, const Arguments& arguments,
                                const std::vector<std::string>& words);

}  // namespace weft
