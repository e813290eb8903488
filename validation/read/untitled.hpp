#pragma once

#include "scenarios/benchmark.hpp"
#include "validation/read/heading.hpp"

namespace weft::reading {

/// Rows that no title names, read as the output of `benchmark`. Refuses them unless their columns
/// are laid out as that benchmark's are.
MeasuredTable table_as(Block block, const Benchmark& benchmark);

/// Refuses two columns without headings if the second runs as a count of repetitions or elements
/// does.
void refuse_counts(const std::vector<Row>& rows, const Location& where);

/// Refuses a table that does not say what it is, and asks for the flag.
[[noreturn]] void refuse_untitled(const Location& where);

}  // namespace weft::reading
