#pragma once

#include "models/collectives/schedule.hpp"

namespace weft {

/// Whether it is a gather, scatter or allgatherv that needs each member's own size.
bool has_uneven_blocks(const CollectiveCall& call);

/// Only the root knows the sizes of a gather or scatter, so it talks to each member itself. An
/// allgatherv goes round a ring, or else by Bruck's doubling.
std::unique_ptr<Schedule> plan_uneven(const CollectiveCall& call, bool by_ring);

}  // namespace weft
