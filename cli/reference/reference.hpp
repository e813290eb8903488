#pragma once

// What is installed beside the program, each made from the declarations that the program runs on.

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "input/json.hpp"

namespace weft {

std::string man_page(const std::vector<Command>& all, const std::string& version);
std::string bash_completion(const std::vector<Command>& all);

/// The JSON Schema of each kind of file, by the kind's name.
Json::Fields file_schemas();

}  // namespace weft
