#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "report/render/blocks.hpp"
#include "report/render/terminal_chart.hpp"

namespace weft {
namespace {

/// Counts characters, not the bytes that continue one in UTF-8.
std::size_t terminal_width(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

std::string aligned_table(const Table& table) {
  // One long cell pushes its own row along, and does not widen every other.
  constexpr std::size_t widest_column = 48;
  std::vector<std::string> lines(1 + table.rows().size());
  for (const std::size_t column : table.columns_in(Format::table)) {
    const Cell heading(table.columns()[column].heading);
    const auto shown = [&](std::size_t line) -> const std::string& {
      return (line == 0 ? heading : table.rows()[line - 1][column]).shown();
    };
    std::size_t width = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (const auto own = terminal_width(shown(i)); own <= widest_column)
        width = std::max(width, own);
    }
    const bool on_right = table.has_numbers(column);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - std::min(width, terminal_width(shown(i))), ' ');
      lines[i] += (on_right ? padding + shown(i) : shown(i) + padding) + "  ";
    }
  }
  std::string text;
  for (std::string& line : lines) text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

/// Lines after the first are indented as far as `lead` reaches.
std::string folded_paragraph(std::string_view text, const std::string& lead) {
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

std::string terminal_words(const DocumentBlock::Words& words) {
  using enum DocumentBlock::Words::Style;
  const std::string& all = words.text;
  if (words.style == section)
    return fmt::format("{}\n{}\n", all, std::string(terminal_width(all), '-'));
  if (words.style == heading || words.style == lines || words.style == preformatted)
    return all.ends_with('\n') ? all : all + "\n";
  std::string folded;
  for (const std::string_view line : split(trim(all), '\n'))
    folded += folded_paragraph(line, words.style == list ? "- " : "");
  return folded;
}

std::string terminal_block(const DocumentBlock& block) {
  if (const auto* field = block.as<DocumentBlock::Field>())
    return fmt::format("{:<16} {}\n", field->label, field->value.shown());
  if (const auto* rows = block.as<DocumentBlock::Rows>()) return aligned_table(rows->table);
  if (const auto* words = block.as<DocumentBlock::Words>()) return terminal_words(*words);
  const auto* chart = block.as<Chart>();
  return chart == nullptr || chart->strip ? "" : terminal_chart(*chart);
}

}  // namespace

std::string render_text(const std::vector<DocumentBlock>& blocks) {
  using enum DocumentBlock::Words::Style;
  std::string all;
  const DocumentBlock* last = nullptr;
  for (const DocumentBlock& block : blocks) {
    const std::string own = terminal_block(block);
    if (own.empty()) continue;
    const bool joined = last == nullptr || last->is(section) || last->is(heading) ||
                        (last->as<DocumentBlock::Field>() && block.as<DocumentBlock::Field>());
    all += (joined ? "" : "\n") + own;
    last = &block;
  }
  return all;
}

}  // namespace weft
