#pragma once

#include "models/mpi/job_report.hpp"
#include "report/drawing.hpp"

namespace weft {

/// Who waits for whom in a hang: the cycle as a ring, or without one the chain of waits from the
/// first stuck rank. Only the ends of a long one are drawn.
Drawing wait_graph(const Hang& hang);

}  // namespace weft
