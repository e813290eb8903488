#pragma once

#include <string>

#include "report/document.hpp"

namespace weft {

/// A trace in the JSON format that Perfetto and chrome://tracing read. A node is a process and a
/// thread a track, with a slice for each call, its core's work inside, and an arrow for each
/// message. `warn` is told if the runs do not fit.
std::string timeline_of(const RunViews& views, const std::function<void(const std::string&)>& warn);

}  // namespace weft
