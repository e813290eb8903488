#pragma once

#include <string>

namespace weft {

/// Folded to the page. Lines after the first are indented as far as `lead` reaches.
std::string paragraph(const std::string& text, const std::string& lead = "");

}  // namespace weft
