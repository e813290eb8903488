#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "input/json.hpp"
#include "input/text.hpp"
#include "report/assets.hpp"
#include "report/render/blocks.hpp"
#include "report/render/chart_layout.hpp"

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
    std::string tip = value_text(point.y, chart.y);
    if (point.high > point.low)
      tip += fmt::format(" ({} to {})", value_text(point.low, chart.y),
                         value_text(point.high, chart.y));
    Json entry = Json::object(
        {{"x", point.x}, {"y", point.y}, {"tip", tip + " at " + value_text(point.x, chart.x)}});
    if (!point.label.empty()) entry.add("label", point.label);
    if (point.high > point.low) entry.add("low", point.low).add("high", point.high);
    points.push(std::move(entry));
  }
  return Json::object({{"name", series.name},
                       {"colour", palette(series.colour)},
                       {"style", styles[static_cast<std::size_t>(series.style)]},
                       {"band", series.band},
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

std::string chart_html(const Chart& chart) {
  return figure_html(
      fmt::format(R"({}<div class="chart{}"><canvas role="img" aria-label="{}" data-chart="{}">)"
                  "</canvas></div>",
                  chart.title.empty() ? "" : tagged("h3", chart.title), chart.strip ? " strip" : "",
                  escape_markup(chart.y.title + " against " + chart.x.title),
                  escape_markup(chart_json(lay_out(chart)).compact())),
      chart.caption);
}

std::string table_html(const Table& table) {
  constexpr std::size_t most_rows = 500;
  const auto& rows = table.rows();
  std::vector<std::string> lines(1 + std::min(rows.size(), most_rows));
  for (const std::size_t column : table.columns_in(Format::page)) {
    const char* alignment = table.has_numbers(column) ? " class=\"n\"" : "";
    // A heading such as peak_unexpected may wrap.
    const std::string heading = escape_markup(table.columns()[column].heading);
    lines[0] += fmt::format("<th{}>{}</th>", alignment, join(split(heading, '_'), "_<wbr>"));
    for (std::size_t i = 1; i < lines.size(); ++i)
      lines[i] +=
          fmt::format("<td{}>{}</td>", alignment, escape_markup(rows[i - 1][column].shown()));
  }
  std::string html = "<div class=\"table\"><table><thead><tr>" + lines[0] + "</tr></thead>\n";
  for (std::size_t i = 1; i < lines.size(); ++i) html += "<tr>" + lines[i] + "</tr>\n";
  html += "</table></div>\n";
  if (rows.size() <= most_rows) return html;
  return html + paragraphs_html(fmt::format("The first {} of {} rows. `--format csv` has them all.",
                                            most_rows, rows.size()),
                                " class=\"note\"");
}

struct PageWriter {
  const RunViews& drawn;
  std::vector<std::string> sections;
  bool has_charts = false;

  std::string write(const Document& document) {
    std::string html;
    std::string fields;
    const auto end_fields = [&] {
      if (!fields.empty()) html += "<dl class=\"figures\">" + std::exchange(fields, "") + "</dl>\n";
    };
    for (const DocumentBlock& block : document.blocks_in(Format::page, drawn)) {
      if (const auto* field = block.as<DocumentBlock::Field>()) {
        fields +=
            "<div>" + tagged("dt", field->label) + tagged("dd", field->value.shown()) + "</div>";
        continue;
      }
      end_fields();
      if (const auto* rows = block.as<DocumentBlock::Rows>()) html += table_html(rows->table);
      if (const auto* words = block.as<DocumentBlock::Words>()) html += write(*words);
      if (const auto* layout = block.as<DocumentBlock::Layout>()) html += write(*layout);
      if (const auto* picture = block.as<DocumentBlock::Picture>())
        html += figure_html(picture->drawing.svg(), picture->caption);
      if (const auto* chart = block.as<Chart>()) {
        html += chart_html(*chart);
        has_charts = true;
      }
    }
    end_fields();
    return html;
  }

  std::string write(const DocumentBlock::Words& words) {
    using enum DocumentBlock::Words::Style;
    std::string html;
    switch (words.style) {
      case section:
        sections.push_back(words.text);
        return fmt::format("<h2 id=\"section-{}\">{}</h2>\n", sections.size(),
                           escape_markup(words.text));
      case heading:
        return tagged("h3", words.text) + '\n';
      case verdict:
      case problem:
        return fmt::format("<div class=\"verdict{}\">{}</div>\n",
                           words.style == problem ? " problem" : "",
                           paragraphs_html(words.text, ""));
      case list:
        for (const std::string_view item : split(trim(words.text), '\n'))
          html += "<li>" + with_code_marked(item) + "</li>\n";
        return "<ul>\n" + html + "</ul>\n";
      case preformatted:
        return tagged("pre", words.text) + '\n';
      case text:
      case note:
      case lines:
        break;
    }
    return paragraphs_html(words.text, words.style == note ? " class=\"note\"" : "");
  }

  std::string write(const DocumentBlock::Layout& layout) {
    if (layout.kind == DocumentBlock::Layout::Kind::slider) return write_slider(layout);
    if (layout.kind == DocumentBlock::Layout::Kind::fold)
      return "<details>" + tagged("summary", layout.name) + write(layout.parts[0]) + "</details>\n";
    std::string html = "<div class=\"columns\">\n";
    for (const Document& part : layout.parts) html += "<div>" + write(part) + "</div>\n";
    return html + "</div>\n";
  }

  std::string write_slider(const DocumentBlock::Layout& slider) {
    // With Chart.js, the curves and the tables, a page then stays under 5 MB.
    constexpr std::size_t most_bytes = 3'500'000;
    std::vector<std::string> frames;
    std::size_t largest = 1;
    for (const Document& frame : slider.parts)
      largest = std::max(largest, frames.emplace_back(write(frame)).size());
    std::vector<std::size_t> kept = spread_over(frames.size(), most_bytes / largest + 1);
    const auto first = std::min(std::ranges::lower_bound(kept, slider.first), kept.end() - 1);
    *first = slider.first;
    const std::string& label = slider.parts.at(*first).title;
    if (kept.size() == 1)
      return paragraphs_html(label.empty() ? "" : "With " + label + ".", "") + frames[*first];
    std::string html = fmt::format(
        R"(<div class="slider"><label>{}<input type="range" min="0" max="{}" value="{}">{}</label>)",
        tagged("span", slider.name), kept.size() - 1, first - kept.begin(),
        tagged("output", label));
    for (const std::size_t i : kept) {
      html += fmt::format("<div class=\"frame\" data-label=\"{}\"{}>{}</div>\n",
                          escape_markup(slider.parts[i].title), i == *first ? "" : " hidden",
                          frames[i]);
    }
    return html + "</div>\n";
  }
};

}  // namespace

std::string render_page(const Document& document, const RunViews& drawn) {
  PageWriter page{drawn};
  const std::string body = page.write(document);
  std::string links;
  for (std::size_t i = 0; i < page.sections.size(); ++i)
    links += fmt::format("<a href=\"#section-{}\">{}</a>", i + 1, escape_markup(page.sections[i]));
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
                     escape_markup(document.title), assets::page_css,
                     escape_markup(document.subtitle), page.sections.size() > 2 ? links : "", body,
                     page.has_charts ? assets::chart_min_js : "", assets::page_js);
}

}  // namespace weft
