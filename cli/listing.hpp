#pragma once

#include <string>

#include "cli/output.hpp"
#include "platforms/platform.hpp"

namespace weft {

// What `weft show` prints.

std::string list_platform(const Platform& platform, Format format);
std::string list_part(const std::string& kind, const Yaml& reference, Format format);
/// Anything else. As a table it is YAML, to be copied and edited.
std::string list_document(const Yaml& document, Format format);

}  // namespace weft
