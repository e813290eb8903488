#include "cli/paragraph.hpp"

#include "input/text.hpp"

namespace weft {

std::string paragraph(const std::string& text, const std::string& lead) {
  constexpr std::size_t page_width = 100;
  std::string folded = lead;
  std::size_t column = lead.size();
  for (const std::string_view word : split_words(text)) {
    if (column > lead.size()) {
      const bool fits = column + 1 + word.size() <= page_width;
      folded += fits ? " " : "\n" + std::string(lead.size(), ' ');
      column = fits ? column + 1 : lead.size();
    }
    folded += word;
    column += word.size();
  }
  return folded + "\n";
}

}  // namespace weft
