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
  std::string_view packed;  // the text, parsed by the build
};

/// By kind, then name.
const std::vector<Builtin>& builtins();

std::vector<std::string_view> builtin_kinds();

/// In any letter case; null if no built-in of one of `kinds` has the name.
const Builtin* find_builtin(std::string_view name, const std::vector<std::string_view>& kinds);

/// "builtin:KIND/NAME.yaml", which is where its values are located.
std::string builtin_file(const Builtin& builtin);
Yaml load_builtin(const Builtin& builtin);
bool is_builtin(const Location& where);
/// A name that means the built-in, whatever files there are.
Yaml builtin_reference(std::string name);

/// The name of a built-in, or of a file without its folder and extension.
std::string document_name(const Yaml& document);

/// Refuses a map whose `format` this version does not read.
void check_format(const Yaml& document);

/// Loads a file, or else a built-in of one of `kinds`, and checks its `format`.
/// A path is relative to the file of `named_at`; a built-in names only other built-ins.
Yaml load_document(const std::string& name_or_path, const std::vector<std::string_view>& kinds,
                   const Location& named_at);

}  // namespace weft
