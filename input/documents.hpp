#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/yaml.hpp"

namespace weft {

/// A YAML file compiled into the executable: any in a folder named `builtin`, where
/// `platforms/builtin/adapter/connectx.yaml` has the kind "adapter" and the name "connectx".
struct Builtin {
  std::string_view kind;
  std::string_view name;
  std::string_view text;
};

/// By kind, then name.
const std::vector<Builtin>& builtins();

/// Loads a file, or else a built-in of one of `kinds`, and checks its `format`.
/// A path is relative to the file of `named_at`.
Yaml load_document(const std::string& name_or_path, const std::vector<std::string_view>& kinds,
                   const Location& named_at);

}  // namespace weft
