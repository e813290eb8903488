#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenarios/benchmark.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

/// Those whose output can be read: "A, B or C".
std::string suite_names();

/// Every table of their figures, or of CSV, in a job's output, in order. A table without a
/// title is taken to be of `untitled`. Refuses text that has no table, or none that it can name.
Reading read_output(std::string_view output, const std::string& file,
                    const std::optional<Benchmark>& untitled = {});

Reading read_file(const std::string& path, const Location& named_at,
                  const std::optional<Benchmark>& untitled = {});

}  // namespace weft
