#pragma once

#include <memory>
#include <vector>

#include "platforms/parameters/declarations.hpp"

namespace weft {

/// The keys inside `network.topology`.
std::vector<Field> topology_fields();

/// Wires, damages, checks and routes the fabric that a platform describes.
std::shared_ptr<const Topology> read_topology(const ClusterParams& params, Provenance& provenance);

}  // namespace weft
