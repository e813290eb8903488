#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validation/read/heading.hpp"

namespace weft::reading {

/// What a job log holds, once the noise is set aside.
struct Log {
  std::vector<Block> blocks;
  /// What benchmarks printed as they ran.
  std::vector<MeasuredTable> progress;
  std::vector<std::string> notices;
  /// A tool that printed a table here, and whose figures are not those of an MPI benchmark.
  std::string_view other_tool;
  Location other_tool_at;
};

/// The result refers to `text`.
Log scan_log(std::string_view text, const std::string& file);

}  // namespace weft::reading
