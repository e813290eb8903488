#pragma once

#include <span>

#include "models/mpi/thread.hpp"

namespace weft {

/// Works out who waits for whom once no event is left. `threads` holds `per_rank` for each rank.
void diagnose_hang(std::span<const Thread> threads, int per_rank, const Library& library,
                   const Workload& workload, Hang& hang);

}  // namespace weft
