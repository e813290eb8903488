#pragma once

#include "scenarios/benchmark.hpp"
#include "validation/read/heading.hpp"

namespace weft::reading {

/// Rows that no title names, read as the output of `benchmark`. Refuses them unless their columns
/// are laid out as that benchmark's are.
MeasuredTable table_as(Block block, const Benchmark& benchmark);

/// Refuses a table that does not say what it is, and asks for the flag.
[[noreturn]] void refuse_untitled(const Location& where);

}  // namespace weft::reading
