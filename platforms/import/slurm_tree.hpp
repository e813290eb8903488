#pragma once

#include <string>
#include <vector>

#include "platforms/import/survey.hpp"
#include "sim/error.hpp"

namespace weft {

/// A switch or a block, in either of Slurm's formats.
struct SwitchLine {
  std::string name;
  std::vector<std::string> nodes;
  std::vector<std::string> children;
  Location where;
  bool is_block = false;
};

/// Works out cables for a tree that says only which switches are joined.
FabricSurvey survey_tree(std::vector<SwitchLine> lines, const TreeAssumptions& assume);

}  // namespace weft
