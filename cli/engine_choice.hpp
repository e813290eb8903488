#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace weft {

/// Runs `command` on the engine that --engine names. For SimGrid that is `simgrid` if this program
/// has it; if not, weft-simgrid is started with the command's `words`.
ExitStatus run_on_chosen_engine(const Command& command, const Arguments& arguments,
                                const std::vector<std::string>& words, const Engine* simgrid);

}  // namespace weft
