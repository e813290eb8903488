#pragma once

#include <string>
#include <string_view>

#include "validation/read/cells.hpp"

namespace weft::reading {

/// Without what a terminal, an editor or a web page adds to text: colours, line numbers and odd
/// spaces. Each line keeps its place.
std::string as_printed(std::string_view text);

/// Each line, trimmed, without what launchers, loggers and mail put before it.
Words untagged_lines(std::string_view text);

}  // namespace weft::reading
