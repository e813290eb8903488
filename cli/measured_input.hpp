#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "validation/case.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

namespace flags {
Option benchmark();
/// All that say what files of benchmark output hold and how they were run, --platform included.
std::vector<Option> measured_files();
}  // namespace flags

/// The tables in one file, with --benchmark naming any that have no title. Prints its notices.
std::vector<MeasuredTable> tables_of(const std::string& path, const Arguments& arguments);

/// What `inputs` name: cases, or else files of benchmark output, which make one case together. With
/// --platform, that is each case's platform. Prints the notices.
std::vector<Case> cases_of(const std::vector<std::string>& inputs, const Arguments& arguments);

}  // namespace weft
