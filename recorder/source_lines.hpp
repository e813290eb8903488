#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace weft {

/// Gives "LINE FILE" for a place in a binary, or nothing.
using SourceFinder = std::function<std::string(const std::string& binary, std::uint64_t place)>;

/// Adds to the files of stopped ranks the source line of the call that each was in. That must be
/// done before the program is built again.
void add_source_lines(const std::string& folder, const SourceFinder& find);

}  // namespace weft
