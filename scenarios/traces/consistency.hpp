#pragma once

#include "scenarios/traces/trace.hpp"

namespace weft {

/// Reads every rank to its end. Refuses a trace in which a message or a collective lacks its
/// partner, which would otherwise show as a hang of the program.
TraceSummary check_trace(const Trace& trace);

}  // namespace weft
