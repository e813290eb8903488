#pragma once

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// Adds what the fabric's own tools show: cables that are slow, idle or absent. Returns the slow
/// ones.
std::vector<FabricCable> add_listed_faults(const Delivery& delivery, const Platform& platform,
                                           Acceptance& acceptance);

}  // namespace weft
