#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "models/node/placement.hpp"
#include "platforms/platform.hpp"

namespace weft {

/// The flags that mean the same to every command.
namespace flags {
Option platform();
Option nodes();
Option per_node();
Option ranks();
Option map_by();
Option cores();
Option set();
Option format();
Option jobs();
Option seed();
/// All that a command needs in order to run on either engine.
Option engine();
/// `-o`, `--output`; required.
Option output(std::string help);
/// For every command that writes a file.
Option force();
}  // namespace flags

/// Whichever of --nodes, --per-node, --ranks, --map-by and --cores were given. Counts are above 0.
struct ShapeFlags {
  std::optional<int> nodes;
  std::optional<int> per_node;
  std::optional<int> ranks;
  std::optional<MapBy> map_by;
  std::vector<int> cores;
};

ShapeFlags shape_of(const Arguments& arguments);
/// --cores as a list; absent if it was not given.
Yaml cores_of(const Arguments& arguments);
/// Each --set, in order. A value that starts with a bracket or brace is a YAML list or map.
std::vector<Setting> settings_of(const Arguments& arguments);
bool wants_simgrid(const Arguments& arguments);
/// 0, if not given: one for each core. SimGrid serves one run at a time, so with it 1.
int jobs_of(const Arguments& arguments);
std::optional<std::uint64_t> seed_of(const Arguments& arguments);

/// The platform at `reference` with every --set applied; prints its notices.
Platform platform_of(const Yaml& reference, const Arguments& arguments);

}  // namespace weft
