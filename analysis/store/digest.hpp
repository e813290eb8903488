#pragma once

#include <string>
#include <string_view>

namespace weft {

/// Sixteen hexadecimal digits that change when the text does.
std::string text_digest(std::string_view text);
/// Of a file of any size and kind; throws IoError.
std::string file_digest(const std::string& path);

}  // namespace weft
