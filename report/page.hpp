#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/chart.hpp"

namespace weft {

class Drawing;

/// An HTML report that stands alone, built from the top down. All text is escaped. A page can also
/// be a part of another: a fold, a column or a slider's frame.
class Page {
 public:
  struct Figure {
    std::string label;
    std::string value;
  };
  struct Frame;
  /// The first row holds the headings.
  using Rows = std::vector<std::vector<std::string>>;

  /// Starts a section, which is listed at the top.
  void section(const std::string& title);
  void heading(std::string_view title);
  /// The conclusion, set apart; in red if it is a `problem`.
  void verdict(std::string_view text, bool problem = false);
  /// A paragraph for each line. `Backticks` mark code.
  void text(std::string_view paragraphs);
  /// The same in small print.
  void note(std::string_view paragraphs);
  void list(const std::vector<std::string>& items);
  /// As a terminal would show it.
  void preformatted(std::string_view text);
  /// A row of headline figures.
  void figures(const std::vector<Figure>& figures);
  /// Numbers are aligned on the right, and blank columns dropped. Past 500 rows it says how many
  /// are left out.
  void table(const Rows& rows);
  void chart(const Chart& chart);
  void drawing(const Drawing& drawing, std::string_view caption);

  /// Side by side, two to a row where there is room.
  void columns(const std::vector<Page>& parts);
  /// Closed until clicked or printed.
  void fold(std::string_view summary, const Page& inside);
  /// One frame at a time, starting from `first`.
  void slider(std::string_view name, const std::vector<Frame>& frames, std::size_t first = 0);

  /// In bytes, less what every page has.
  [[nodiscard]] std::size_t size() const { return body_.size(); }
  /// The whole document, for `write_text`.
  [[nodiscard]] std::string html(std::string_view title, std::string_view subtitle) const;

 private:
  void add_part(const Page& part);

  std::string body_;
  std::vector<std::string> sections_;
  bool has_charts_ = false;
};

struct Page::Frame {
  std::string label;
  Page content;
};

}  // namespace weft
