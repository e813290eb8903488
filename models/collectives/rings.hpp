#pragma once

#include "models/collectives/script.hpp"

namespace weft {

// Building blocks in which each rank sends round a circle of ranks. `Blocks` have one for each
// rank.

/// Every rank starts with its own block and ends with all: through the next rank, at doubling
/// distances, or two blocks at a time through each neighbour in turn (for an even number of ranks).
void ring_allgather(Script& s, const Blocks& blocks);
void bruck_allgather(Script& s, const Blocks& blocks);
void neighbour_allgather(Script& s, const Blocks& blocks);
/// The same at halving distances, with each block in a message of its own.
void sparbit_allgather(Script& s, const Blocks& blocks);
/// The same, with every rank sending to all others at once.
void direct_allgather(Script& s, const Blocks& blocks);

/// Every rank ends with the sum of its own block. Each segment makes a turn of its own.
void ring_reduce_scatter(Script& s, const Blocks& sums, Bytes segment);
void pairwise_reduce_scatter(Script& s, const Blocks& input, Span own);

void dissemination_barrier(Script& s);
/// A token goes round twice, the second time by synchronous sends.
void double_ring_barrier(Script& s);

/// Exchanges the task's blocks with `width` peers at a time. Its row says whether it leaves out
/// empty ones.
void direct_alltoall(Script& s, int width);
void bruck_alltoall(Script& s);

}  // namespace weft
