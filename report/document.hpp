#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/table.hpp"

namespace weft {

struct DocumentBlock;
class Drawing;
struct RunView;
using RunViews = std::vector<RunView>;

/// What a command has to say, as blocks from the top down. Each format shows the blocks that are
/// `In` it, and escapes their text as it needs. A block with nothing in it is left out. A document
/// can also be a part of another.
class Document {
 public:
  /// The head of a page, or the label of a slider's frame.
  std::string title;
  std::string subtitle;
  /// For standard error, whatever the format.
  std::vector<std::string> notices;
  /// The runs that --report and --plot draw. Called only if one of those is given.
  std::function<RunViews()> drawn_runs;
  /// Those that --timeline records, if they are others.
  std::function<RunViews()> timeline_runs;

  Document();
  Document(const Document& other);
  Document(Document&& other) noexcept;
  Document& operator=(const Document& other);
  Document& operator=(Document&& other) noexcept;
  ~Document();

  /// One figure: under `key` in JSON, on a line after `label` in text, and as a headline on a page.
  /// Without a key it is only for people, and without a label only for JSON.
  Document& field(std::string key, std::string label, Cell value, In in = In::all);
  /// For JSON alone.
  Document& data(std::string key, Json value);
  /// For people; or, with In::csv, the one table that is the CSV.
  Document& table(Table table, In in = In::people);
  /// The same, and in JSON an array under `key`.
  Document& table(std::string key, Table table, In in = In::people | In::json);

  /// Left out if nothing follows it before the next. A page lists its sections at the top.
  Document& section(std::string name, In in = In::people);
  /// Of the next block.
  Document& heading(std::string name, In in = In::people);
  /// The conclusion. A page sets it apart, in red if it is a `problem`.
  Document& verdict(std::string words, bool problem = false, In in = In::people);
  /// A paragraph for each line, folded to the terminal. `Backticks` mark code.
  Document& text(std::string words, In in = In::people);
  /// The same, in small print on a page.
  Document& note(std::string words, In in = In::people);
  /// The same, but never folded, as a path or a command must not be.
  Document& lines(std::string words, In in = In::people);
  Document& list(const std::vector<std::string>& items, In in = In::people);
  /// Space for space, on a page too.
  Document& preformatted(std::string words, In in = In::people);

  Document& chart(Chart chart, In in = In::page);
  /// In an SVG file the caption is its title.
  Document& drawing(Drawing drawing, std::string caption = "", In in = In::page);

  /// The blocks of `part`, in those of their formats that are also `in`.
  Document& add(Document part, In in = In::all | In::plot);
  /// On a page side by side, two to a row where there is room; elsewhere in turn.
  Document& columns(std::vector<Document> parts);
  /// On a page only, closed until clicked or printed.
  Document& fold(std::string summary, Document inside);
  /// On a page only, one frame at a time, starting from `first`.
  Document& slider(std::string name, std::vector<Document> frames, std::size_t first = 0);

  /// Blocks that are costly: `make` adds them only when one of these formats is rendered, so what
  /// it refers to must live until then. For a page or a plot it is given the drawn runs, complete.
  Document& later(In in, std::function<void(Document&, const RunViews&)> make);
  Document& later(In in, const std::function<void(Document&)>& make);

  /// As JSON, a document with no data is "".
  [[nodiscard]] std::string render(Format format) const;
  [[nodiscard]] std::string render(Format format, const RunViews& drawn) const;
  /// An object, such as an item of an array in another document.
  [[nodiscard]] Json json() const;
  /// For a renderer: the blocks that `format` shows, with the costly ones made.
  [[nodiscard]] std::vector<DocumentBlock> blocks_in(Format format, const RunViews& drawn) const;

 private:
  Document& append(DocumentBlock block);
  void select(Format format, const RunViews& drawn, std::vector<DocumentBlock>& chosen) const;

  std::vector<DocumentBlock> blocks_;
};

}  // namespace weft
