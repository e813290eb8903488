#pragma once

#include "analysis/store/record_text.hpp"
#include "scenarios/ranges/circumstances.hpp"
#include "scenarios/ranges/range.hpp"

namespace weft {

WEFT_LIST_FIELDS(Range, low, high)
WEFT_LIST_FIELDS(PathEvidence, fitted, changed, smallest, largest)
WEFT_LIST_FIELDS(Calibrated, network, node, nodes, per_node, fit_error, other_software)
WEFT_LIST_FIELDS(Circumstances, nodes, per_node, ranks, fullness, communicates, computing,
                 link_load, most_bytes_a_second, longest_message, network, collective, forced,
                 assumed, size, call, algorithm, crosses_switches, computes, is_disturbed,
                 follows_processor, doubt, uses_mpi, on_gpus, transport, adapter, library,
                 processor, generic_processor, eager_limit, node_eager_limit, calibrated)

}  // namespace weft
