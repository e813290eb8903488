#pragma once

#include <string>
#include <string_view>

#include "input/yaml.hpp"

namespace weft {

/// A document with its line numbers, in a form that is read back far faster than YAML is parsed.
std::string pack(const Yaml& value);
/// Trusts `packed`, so it is only for what the build has made.
Yaml unpack(std::string_view packed, const std::string& file);

}  // namespace weft
