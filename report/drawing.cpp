#include "report/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/text.hpp"

namespace weft {
namespace {

constexpr double letter_width = 0.56;  // of the font's size

bool starts_character(unsigned char byte) {
  return (byte & 0xC0U) != 0x80U;
}

std::string stroke_of(const Pen& pen) {
  if (std::string_view(pen.colour) == "none") return "";
  return fmt::format(R"( stroke="{}" stroke-width="{:.3g}"{})", pen.colour, pen.width,
                     pen.dashed ? R"( stroke-dasharray="5 3")" : "");
}

std::string points_of(const std::vector<Spot>& spots) {
  std::string text;
  for (const Spot& spot : spots)
    text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", spot.x, spot.y);
  return fmt::format(R"(points="{}")", text);
}

}  // namespace

void Drawing::element(const char* name, const std::string& attributes, std::string_view tip) {
  body_ += tip.empty() ? fmt::format("<{} {}/>\n", name, attributes)
                       : fmt::format("<{0} {1}><title>{2}</title></{0}>\n", name, attributes,
                                     escape_markup(tip));
}

void Drawing::line(const std::vector<Spot>& spots, const Pen& pen, std::string_view tip) {
  element("polyline", points_of(spots) + stroke_of(pen), tip);
}

void Drawing::arrow(Spot from, Spot to, const Pen& pen, std::string_view tip) {
  // The shaft stops inside the head, or its corners would blunt the point.
  const double kept = std::max(0.0, 1 - 4 / std::hypot(to.x - from.x, to.y - from.y));
  line({from, {from.x + (to.x - from.x) * kept, from.y + (to.y - from.y) * kept}}, pen, tip);
  arrowhead(from, to, pen);
}

void Drawing::curve(Spot from, Spot via, Spot to, const Pen& pen, std::string_view tip) {
  element("path",
          fmt::format(R"(d="M{:.1f},{:.1f}Q{:.1f},{:.1f} {:.1f},{:.1f}"{})", from.x, from.y, via.x,
                      via.y, to.x, to.y, stroke_of(pen)),
          tip);
}

void Drawing::arrowhead(Spot from, Spot point, const Pen& pen) {
  const double angle = std::atan2(point.y - from.y, point.x - from.x);
  const double length = 5.5 + 2 * pen.width;
  const auto barb = [&](double turn) {
    return Spot{point.x - length * std::cos(angle + turn),
                point.y - length * std::sin(angle + turn)};
  };
  element("polygon",
          fmt::format(R"({} fill="{}")", points_of({point, barb(0.4), barb(-0.4)}), pen.colour),
          "");
}

void Drawing::band(const std::vector<Spot>& corners, const char* colour, std::string_view tip) {
  element("polygon", fmt::format(R"({} fill="{}" fill-opacity="0.16")", points_of(corners), colour),
          tip);
}

void Drawing::box(Spot corner, Spot size, const char* fill, const Pen& pen, std::string_view tip) {
  element("rect",
          fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"{})",
                      corner.x, corner.y, size.x, size.y, fill, stroke_of(pen)),
          tip);
}

void Drawing::circle(Spot centre, double radius, const char* fill, const Pen& pen,
                     std::string_view tip) {
  element("circle",
          fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"{})", centre.x, centre.y,
                      radius, fill, stroke_of(pen)),
          tip);
}

void Drawing::text(Spot at, std::string_view words, const Lettering& lettering) {
  constexpr std::array anchors = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  const auto anchor = static_cast<std::size_t>(lettering.anchor);
  if (lettering.backed) {
    const double width = 0.88 * text_width(words, lettering.size) + 2;
    element("rect",
            fmt::format(
                R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:g}" fill="#fff" opacity="0.85")",
                at.x - width * static_cast<double>(anchor) / 2, at.y - lettering.size / 2, width,
                lettering.size + 1),
            "");
  }
  const std::string turn = lettering.angle == 0
                               ? ""
                               : fmt::format(R"svg( transform="rotate({:g} {:.1f} {:.1f})")svg",
                                             lettering.angle, at.x, at.y);
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{:g}" fill="{}"{}{}{}>{}</text>)"
                       "\n",
                       at.x, at.y + 0.35 * lettering.size, lettering.size, lettering.colour,
                       anchors[anchor], lettering.bold ? R"( font-weight="bold")" : "", turn,
                       escape_markup(words));
}

void Drawing::place(const Drawing& other, Spot corner) {
  body_ += fmt::format("<g transform=\"translate({:.1f} {:.1f})\">\n{}</g>\n", corner.x, corner.y,
                       other.body_);
}

void Drawing::show(const Drawing& other, const std::vector<Frames>& when) {
  if (when.empty()) return;
  std::string begins;
  std::string ends;
  for (const auto& [begin, end] : when) {
    begins += fmt::format("{}{}s", begins.empty() ? "" : ";", begin);
    ends += fmt::format("{}{}s", ends.empty() ? "" : ";", end);
  }
  const bool has_dashes = other.body_.find("stroke-dasharray") != std::string::npos;
  body_ += fmt::format(
      R"(<g visibility="hidden"><set attributeName="visibility" to="visible" begin="{}" end="{}"/>)"
      "{}\n{}</g>\n",
      begins, ends,
      has_dashes ? R"(<animate attributeName="stroke-dashoffset" from="8" to="0" dur="3s" )"
                   R"(repeatCount="indefinite"/>)"
                 : "",
      other.body_);
}

void Drawing::move(const Drawing& other, const std::vector<Spot>& path, Frames when) {
  std::string places;
  for (const Spot& spot : path)
    places += fmt::format("{}{:.1f},{:.1f}", places.empty() ? "" : ";", spot.x, spot.y);
  Drawing moving = other;
  moving.body_ +=
      fmt::format(R"(<animateMotion calcMode="linear" values="{}" begin="{}s" dur="{}s"/>)", places,
                  when.first, when.second - when.first);
  show(moving, {when});
}

std::string Drawing::svg() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="Helvetica, Arial, sans-serif" fill="none" )"
      R"(stroke-linejoin="round"><rect width="100%" height="100%" fill="#fff"/>)"
      "\n{2}</svg>\n",
      width_, height_, body_);
}

double Drawing::text_width(std::string_view words, double size) {
  return letter_width * size * static_cast<double>(std::ranges::count_if(words, starts_character));
}

std::string Drawing::fit(std::string_view words, double size, double width) {
  if (text_width(words, size) <= width) return std::string(words);
  double left = width - 2 * letter_width * size;
  const auto end = std::ranges::find_if(words, [&](unsigned char byte) {
    return starts_character(byte) && (left -= letter_width * size) < 0;
  });
  return std::string(words.begin(), end) + "...";
}

void Legend::add(std::string_view name, Symbol symbol, const Pen& pen) {
  constexpr double row = 20;
  const double symbol_width = symbol == Symbol::line || symbol == Symbol::arrow ? 24 : 12;
  const std::string shown = Drawing::fit(name, 12, drawing_.width() - 40);
  const double width = symbol_width + 6 + Drawing::text_width(shown, 12);
  if (drawing_.height() == 0 || used_ + width > drawing_.width()) {
    drawing_.set_height(drawing_.height() + row);
    used_ = 0;
  }
  const Spot start{used_, drawing_.height() - row / 2};
  const Spot end{used_ + symbol_width, start.y};
  if (symbol == Symbol::box) drawing_.box({start.x, start.y - 6}, {12, 12}, pen.colour);
  if (symbol == Symbol::line) drawing_.line({start, end}, pen);
  if (symbol == Symbol::arrow) drawing_.arrow(start, end, pen);
  if (symbol == Symbol::marker) drawing_.circle({start.x + 6, start.y}, 3.5, "#fff", pen);
  if (symbol == Symbol::dot) drawing_.circle({start.x + 6, start.y}, 6, pen.colour);
  drawing_.text({end.x + 6, start.y}, shown);
  used_ += width + 12;
}

}  // namespace weft
