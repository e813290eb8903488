#pragma once

#include <variant>

#include "report/document.hpp"
#include "report/drawing.hpp"

namespace weft {

/// What a document is made of. Only it and its renderers see these.
struct DocumentBlock {
  struct Field {
    std::string key;
    std::string label;
    Cell value;
  };
  struct Rows {
    std::string key;
    Table table;
  };
  struct Words {
    enum class Style : std::uint8_t {
      section,
      heading,
      verdict,
      problem,
      text,
      note,
      lines,
      list,
      preformatted,
    };
    Style style;
    std::string text;  // a list has a line for each item
  };
  struct Picture {
    Drawing drawing;
    std::string caption;
  };
  /// Only a page keeps the parts apart.
  struct Layout {
    enum class Kind : std::uint8_t { plain, columns, fold, slider };
    Kind kind;
    std::vector<Document> parts;
    std::string name;
    std::size_t first = 0;
  };
  using Later = std::function<void(Document&, const RunViews&)>;

  std::variant<Field, Rows, Words, Chart, Picture, Layout, Later> content;
  In in;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&content);
  }
  [[nodiscard]] bool is(Words::Style style) const {
    return as<Words>() != nullptr && as<Words>()->style == style;
  }
};

// The renderers, each given the blocks that its format shows.

std::string render_text(const std::vector<DocumentBlock>& blocks);
std::string render_csv(const Table& table);
/// A file that stands alone.
std::string render_page(const Document& document, const RunViews& drawn);
/// For a paper or a slide; "" if there is nothing to draw.
std::string render_svg(const std::vector<DocumentBlock>& blocks);

}  // namespace weft
