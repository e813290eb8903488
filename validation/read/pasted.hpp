#pragma once

#include <string>
#include <string_view>

#include "validation/read/cells.hpp"

namespace weft::reading {

/// Without what a terminal, an editor or a web page adds to text: colours, escapes, line numbers
/// and odd spaces. Each line keeps its place.
std::string as_printed(std::string_view text);

/// Each line, trimmed, without what launchers, loggers and mail put before it.
Words untagged_lines(std::string_view text);

/// The lines that a web page or mail has run together into this one; usually just itself.
/// `columns` is the line that heads the table so far.
Words unfolded(std::string_view line, std::string_view columns);

}  // namespace weft::reading
