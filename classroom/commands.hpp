#pragma once

#include "cli/command.hpp"

namespace weft {

// What the classroom's page asks, beside Weft's own commands. They are run in classroom/, and all
// but the last print JSON for web/src/engine.ts.

Command contents_command();
Command lesson_command();
Command experiment_command();
Command scene_command();
Command vet_command();
Command manual_command();

}  // namespace weft
