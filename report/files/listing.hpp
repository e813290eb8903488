#pragma once

#include <string>

#include "platforms/platform.hpp"
#include "report/document.hpp"

namespace weft {

// What `weft list` and `weft show` print.

/// All of them, if `kind` is "".
Document builtins_document(std::string_view kind);
Document platform_document(const Platform& platform);
Document part_document(const std::string& kind, const Yaml& reference);
/// Anything else. As text it is YAML, to be copied and edited.
Document yaml_document(const Yaml& yaml);

/// "(nodes: 8, switches: 1, cables: 8)"
std::string counts_text(const Platform& platform);
/// As YAML. A built-in keeps its comments.
std::string source_of(const Yaml& yaml);

}  // namespace weft
