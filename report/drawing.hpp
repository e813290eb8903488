#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft {

/// A place in a drawing, from its top left corner.
struct Spot {
  double x = 0;
  double y = 0;
};

struct Pen {
  const char* colour = "none";
  double width = 1;
  bool dashed = false;
};

struct Lettering {
  enum class Anchor : char { start, middle, end };

  Anchor anchor = Anchor::start;
  double size = 12;
  const char* colour = "#1f2937";
  bool bold = false;
  /// On a white ground, which keeps it readable over lines.
  bool backed = false;
  double angle = 0;  // degrees clockwise
};

/// An SVG picture that needs no style sheet. All text is escaped. A `tip` shows under the pointer.
class Drawing {
 public:
  static constexpr const char* ink = "#1f2937";
  static constexpr const char* faint_ink = "#5b6472";
  static constexpr const char* rule = "#e2e5ea";
  static constexpr const char* alarm = "#c62828";

  Drawing(double width, double height) : width_(width), height_(height) {}

  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] double height() const { return height_; }
  void set_height(double height) { height_ = height; }

  void line(const std::vector<Spot>& spots, const Pen& pen, std::string_view tip = "");
  void arrow(Spot from, Spot to, const Pen& pen, std::string_view tip = "");
  /// Bent towards `via`.
  void curve(Spot from, Spot via, Spot to, const Pen& pen, std::string_view tip = "");
  /// The head of an arrow that comes from the direction of `from`.
  void arrowhead(Spot from, Spot point, const Pen& pen);
  /// Filled, and see-through.
  void band(const std::vector<Spot>& corners, const char* colour, std::string_view tip = "");
  void box(Spot corner, Spot size, const char* fill, const Pen& pen = {},
           std::string_view tip = "");
  void circle(Spot centre, double radius, const char* fill, const Pen& pen = {},
              std::string_view tip = "");
  /// Centred vertically on `at`.
  void text(Spot at, std::string_view words, const Lettering& lettering = {});
  void place(const Drawing& other, Spot corner);

  // A film has a second for each frame, and a page sets its clock.

  /// From the first up to the second.
  using Frames = std::pair<std::size_t, std::size_t>;
  /// Shows `other` only in those frames. Its dashes run along their lines.
  void show(const Drawing& other, const std::vector<Frames>& when);
  /// Shows `other` with its corner going along `path`, as long on each leg.
  void move(const Drawing& other, const std::vector<Spot>& path, Frames when);

  /// One element, which is also a whole file.
  [[nodiscard]] std::string svg() const;

  /// A little more than most fonts need.
  static double text_width(std::string_view words, double size);
  /// Cut short, between characters, to fit `width`.
  static std::string fit(std::string_view words, double size, double width);

 private:
  void element(const char* name, const std::string& attributes, std::string_view tip);

  double width_;
  double height_;
  std::string body_;
};

/// A key to a drawing's colours, in rows as wide as `width`.
class Legend {
 public:
  enum class Symbol : char { box, line, arrow, marker, dot };

  explicit Legend(double width) : drawing_(width, 0) {}

  void add(std::string_view name, Symbol symbol, const Pen& pen);
  [[nodiscard]] const Drawing& drawing() const { return drawing_; }

 private:
  Drawing drawing_;
  double used_ = 0;  // of the last row
};

}  // namespace weft
