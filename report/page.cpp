#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/json.hpp"
#include "input/text.hpp"
#include "report/assets.hpp"
#include "report/chart_layout.hpp"
#include "report/drawing.hpp"

namespace weft {
namespace {

std::string tagged(const char* name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", name, escape_markup(text));
}

std::string with_code_marked(std::string_view text) {
  const std::vector<std::string_view> pieces = split(text, '`');
  if (pieces.size() % 2 == 0) return escape_markup(text);
  std::string html;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    html += i % 2 == 1 ? tagged("code", pieces[i]) : escape_markup(pieces[i]);
  return html;
}

std::string paragraphs_html(std::string_view text, const char* attributes) {
  std::string html;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty())
      html += fmt::format("<p{}>{}</p>\n", attributes, with_code_marked(line));
  }
  return html;
}

std::string figure_html(const std::string& inside, std::string_view caption) {
  return fmt::format(
      "<figure>{}{}</figure>\n", inside,
      caption.empty() ? "" : "<figcaption>" + with_code_marked(caption) + "</figcaption>");
}

bool holds_numbers(const Page::Rows& rows, std::size_t column) {
  return std::all_of(rows.begin() + 1, rows.end(), [&](const std::vector<std::string>& row) {
    if (row.at(column).empty()) return true;
    return row[column].find_first_of("0123456789+-") == 0 && row[column].size() < 24;
  });
}

Json scale_json(const AxisScale& scale, const ChartAxis& axis) {
  Json ticks = Json::array();
  for (const AxisScale::Tick& tick : scale.ticks) ticks.push(Json::array({tick.value, tick.label}));
  return Json::object({{"title", axis.title},
                       {"min", scale.min},
                       {"max", scale.max},
                       {"log", scale.log},
                       {"named", !axis.categories.empty()},
                       {"ticks", std::move(ticks)}});
}

Json series_json(const ChartSeries& series, const Chart& chart) {
  constexpr std::array styles = {"line", "dashed", "markers"};
  Json points = Json::array();
  for (const ChartPoint& point : series.points) {
    Json entry = Json::object(
        {{"x", point.x},
         {"y", point.y},
         {"tip", value_text(point.y, chart.y) + " at " + value_text(point.x, chart.x)}});
    if (!point.label.empty()) entry.add("label", point.label);
    if (point.high > point.low) entry.add("low", point.low).add("high", point.high);
    points.push(std::move(entry));
  }
  return Json::object({{"name", series.name},
                       {"colour", palette(series.colour)},
                       {"style", styles[static_cast<std::size_t>(series.style)]},
                       {"points", std::move(points)}});
}

/// What assets/page.js draws from.
Json chart_json(const ChartLayout& layout) {
  constexpr std::array kinds = {"curves", "bars", "stacked"};
  const Chart& chart = layout.chart;
  Json series = Json::array();
  for (const ChartSeries& one : chart.series) series.push(series_json(one, chart));
  Json marks = Json::array();
  for (const ChartMark& mark : chart.marks) marks.push(Json::array({mark.x, mark.label}));
  return Json::object({{"kind", kinds[static_cast<std::size_t>(chart.kind)]},
                       {"x", scale_json(layout.x, chart.x)},
                       {"y", scale_json(layout.y, chart.y)},
                       {"series", std::move(series)},
                       {"marks", std::move(marks)},
                       {"marksLow", layout.marks_low},
                       {"labelsLeft", layout.labels_left}});
}

}  // namespace

void Page::section(const std::string& title) {
  sections_.push_back(title);
  body_ += fmt::format("<h2 id=\"section-{}\">{}</h2>\n", sections_.size(), escape_markup(title));
}

void Page::heading(std::string_view title) {
  body_ += tagged("h3", title) + '\n';
}

void Page::verdict(std::string_view text, bool problem) {
  body_ += fmt::format("<div class=\"verdict{}\">{}</div>\n", problem ? " problem" : "",
                       paragraphs_html(text, ""));
}

void Page::text(std::string_view paragraphs) {
  body_ += paragraphs_html(paragraphs, "");
}

void Page::note(std::string_view paragraphs) {
  body_ += paragraphs_html(paragraphs, " class=\"note\"");
}

void Page::list(const std::vector<std::string>& items) {
  if (items.empty()) return;
  body_ += "<ul>\n";
  for (const std::string& item : items) body_ += "<li>" + with_code_marked(item) + "</li>\n";
  body_ += "</ul>\n";
}

void Page::preformatted(std::string_view text) {
  body_ += tagged("pre", text) + '\n';
}

void Page::figures(const std::vector<Figure>& figures) {
  body_ += "<dl class=\"figures\">";
  for (const Figure& figure : figures)
    body_ += "<div>" + tagged("dt", figure.label) + tagged("dd", figure.value) + "</div>";
  body_ += "</dl>\n";
}

void Page::table(const Rows& rows) {
  constexpr std::size_t most_rows = 500;
  if (rows.size() < 2) return;
  std::vector<std::pair<std::size_t, const char*>> columns;
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    const bool blank = std::all_of(rows.begin() + 1, rows.end(),
                                   [&](const auto& row) { return row.at(column).empty(); });
    if (!blank) columns.emplace_back(column, holds_numbers(rows, column) ? " class=\"n\"" : "");
  }
  body_ += "<div class=\"table\"><table><thead>";
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows + 1); ++i) {
    body_ += "<tr>";
    for (const auto& [column, alignment] : columns) {
      body_ += fmt::format("<{0}{1}>{2}</{0}>", i == 0 ? "th" : "td", alignment,
                           escape_markup(rows[i].at(column)));
    }
    body_ += i == 0 ? "</tr></thead>\n" : "</tr>\n";
  }
  body_ += "</table></div>\n";
  if (rows.size() > most_rows + 1)
    note(fmt::format("The first {} of {} rows. `--format csv` has them all.", most_rows,
                     rows.size() - 1));
}

void Page::chart(const Chart& chart) {
  has_charts_ = true;
  body_ += figure_html(
      fmt::format(R"({}<div class="chart{}"><canvas role="img" aria-label="{}" data-chart="{}">)"
                  "</canvas></div>",
                  chart.title.empty() ? "" : tagged("h3", chart.title), chart.strip ? " strip" : "",
                  escape_markup(chart.y.title + " against " + chart.x.title),
                  escape_markup(chart_json(lay_out(chart)).compact())),
      chart.caption);
}

void Page::drawing(const Drawing& drawing, std::string_view caption) {
  body_ += figure_html(drawing.svg(), caption);
}

void Page::add_part(const Page& part) {
  body_ += part.body_;
  has_charts_ = has_charts_ || part.has_charts_;
}

void Page::columns(const std::vector<Page>& parts) {
  body_ += "<div class=\"columns\">\n";
  for (const Page& part : parts) {
    body_ += "<div>";
    add_part(part);
    body_ += "</div>\n";
  }
  body_ += "</div>\n";
}

void Page::fold(std::string_view summary, const Page& inside) {
  body_ += "<details>" + tagged("summary", summary);
  add_part(inside);
  body_ += "</details>\n";
}

void Page::slider(std::string_view name, const std::vector<Frame>& frames, std::size_t first) {
  if (frames.empty()) return;
  if (frames.size() == 1) return add_part(frames.front().content);
  body_ += fmt::format(
      R"(<div class="slider"><label>{}<input type="range" min="0" max="{}" value="{}">{}</label>)",
      tagged("span", name), frames.size() - 1, first, tagged("output", frames.at(first).label));
  for (std::size_t i = 0; i < frames.size(); ++i) {
    body_ += fmt::format(R"(<div class="frame" data-label="{}"{}>)", escape_markup(frames[i].label),
                         i == first ? "" : " hidden");
    add_part(frames[i].content);
    body_ += "</div>\n";
  }
  body_ += "</div>\n";
}

std::string Page::html(std::string_view title, std::string_view subtitle) const {
  std::string links;
  for (std::size_t i = 0; i < sections_.size(); ++i)
    links += fmt::format("<a href=\"#section-{}\">{}</a>", i + 1, escape_markup(sections_[i]));
  // The policy makes the browser itself refuse any request that the page might make.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p><nav>{3}</nav></header>
<main>
{4}</main>
<footer>Made by Weft. Figures are simulated unless they are marked as measured.</footer>
<script>{5}</script>
<script>{6}</script>
</body>
</html>
)",
                     escape_markup(title), assets::page_css, escape_markup(subtitle),
                     sections_.size() > 2 ? links : "", body_,
                     has_charts_ ? assets::chart_min_js : "", assets::page_js);
}

}  // namespace weft
