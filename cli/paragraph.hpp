#pragma once

#include <string>

#include "report/document.hpp"

namespace weft {

/// Folded to the page. Lines after the first are indented as far as `lead` reaches.
std::string paragraph(const std::string& text, const std::string& lead = "");

inline std::string rendered(const Table& table, Format format = Format::table) {
  return Document().table(table, In::all).render(format);
}

}  // namespace weft
