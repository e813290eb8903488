#pragma once

#include "cli/command.hpp"

namespace weft {

/// `weft accept --plan`.
ExitStatus write_plan(const Arguments& arguments);

}  // namespace weft
