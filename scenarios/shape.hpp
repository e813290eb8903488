#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/node/placement.hpp"
#include "platforms/platform.hpp"

namespace weft {

/// Ranks times threads.
inline constexpr int rank_limit = 1 << 22;

/// One of `nodes`, `per_node` and `ranks`.
struct ShapeCount {
  /// Who gave it: the scenario's top level, its sweep, or a flag.
  enum class Origin : std::uint8_t { file, sweep, override };

  std::optional<int> value;
  Origin origin = Origin::file;
  Location where;
};

/// What was said of a job's shape, which may be too little or too much.
struct ShapeRequest {
  ShapeCount nodes;
  ShapeCount per_node;
  ShapeCount ranks;
  MapBy map_by = MapBy::core;
};

/// Works out what is missing, and refuses a job that the platform cannot hold.
JobShape complete_shape(ShapeRequest request, const Platform& platform);

/// The overrides that give a scenario this shape.
std::vector<Setting> shape_settings(const JobShape& shape);

/// What to tell the user if some ranks or threads must share a core.
std::optional<std::string> crowding_notice(const JobShape& shape, int threads,
                                           const Platform& platform);

/// A platform whose nodes have as many of `processor` as is usual.
Platform usual_node_of(const Yaml& processor);

/// Refuses a platform whose nodes have no GPU for each of so many ranks.
void check_gpus(const Platform& platform, int per_node, const Location& where);

}  // namespace weft
