#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platforms/import/survey.hpp"
#include "platforms/platform.hpp"

namespace weft {

struct ImportedFabric {
  /// What turns a platform into one with this fabric.
  std::vector<Setting> settings;
  std::vector<std::string> notices;
};

/// What can be imported: "a, or b".
std::string fabric_format_names();

/// Reads whichever of those the text is.
ImportedFabric import_fabric(std::string_view pasted, const std::string& file,
                             const TreeAssumptions& assume = {});

}  // namespace weft
