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
Option skip();
Option where();
Option brief();
/// All that say what files of benchmark output hold and how they were run, --platform included.
std::vector<Option> measured_files();
}  // namespace flags

/// The tables in files, with --benchmark naming any that have no title, and without those that
/// --skip or --where leave out. Prints the notices.
std::vector<MeasuredTable> tables_of(const std::vector<std::string>& paths,
                                     const Arguments& arguments);

/// What `inputs` name: cases, or else files of benchmark output, which make one case together. With
/// --platform, that is each case's platform. Prints the notices.
std::vector<Case> cases_of(const std::vector<std::string>& inputs, const Arguments& arguments);

}  // namespace weft
