#include "report/document.hpp"

#include <algorithm>

#include "input/text.hpp"
#include "report/pictures/run_view.hpp"
#include "report/render/blocks.hpp"

namespace weft {
namespace {

using WordStyle = DocumentBlock::Words::Style;
using LayoutKind = DocumentBlock::Layout::Kind;

bool has_nothing_for(Format format, const DocumentBlock& block) {
  const bool for_json = format == Format::json;
  if (const auto* field = block.as<DocumentBlock::Field>())
    return (for_json ? field->key : field->label).empty();
  if (const auto* rows = block.as<DocumentBlock::Rows>())
    return for_json ? rows->key.empty() : format != Format::csv && rows->table.rows().empty();
  const auto* words = block.as<DocumentBlock::Words>();
  return words != nullptr && trim(words->text).empty();
}

DocumentBlock words_block(WordStyle style, std::string text, In in) {
  return {DocumentBlock::Words{style, std::move(text)}, in};
}

}  // namespace

Document::Document() = default;
Document::Document(const Document& other) = default;
Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(const Document& other) = default;
Document& Document::operator=(Document&& other) noexcept = default;
Document::~Document() = default;

Document& Document::append(DocumentBlock block) {
  blocks_.push_back(std::move(block));
  return *this;
}

Document& Document::field(std::string key, std::string label, Cell value, In in) {
  return append({DocumentBlock::Field{std::move(key), std::move(label), std::move(value)}, in});
}

Document& Document::data(std::string key, Json value) {
  return field(std::move(key), "", std::move(value));
}

Document& Document::table(Table table, In in) {
  return this->table("", std::move(table), in);
}

Document& Document::table(std::string key, Table table, In in) {
  return append({DocumentBlock::Rows{std::move(key), std::move(table)}, in});
}

Document& Document::section(std::string name, In in) {
  return append(words_block(WordStyle::section, std::move(name), in));
}

Document& Document::heading(std::string name, In in) {
  return append(words_block(WordStyle::heading, std::move(name), in));
}

Document& Document::verdict(std::string words, bool problem, In in) {
  return append(
      words_block(problem ? WordStyle::problem : WordStyle::verdict, std::move(words), in));
}

Document& Document::text(std::string words, In in) {
  return append(words_block(WordStyle::text, std::move(words), in));
}

Document& Document::note(std::string words, In in) {
  return append(words_block(WordStyle::note, std::move(words), in));
}

Document& Document::lines(std::string words, In in) {
  return append(words_block(WordStyle::lines, std::move(words), in));
}

Document& Document::list(const std::vector<std::string>& items, In in) {
  std::string words;
  for (const std::string& item : items) words += Cell(item).shown() + "\n";
  return append(words_block(WordStyle::list, std::move(words), in));
}

Document& Document::preformatted(std::string words, In in) {
  return append(words_block(WordStyle::preformatted, std::move(words), in));
}

Document& Document::chart(Chart chart, In in) {
  return append({std::move(chart), in});
}

Document& Document::drawing(Drawing drawing, std::string caption, In in) {
  return append({DocumentBlock::Picture{std::move(drawing), std::move(caption)}, in});
}

Document& Document::add(Document part, In in) {
  DocumentBlock::Layout layout{LayoutKind::plain};
  layout.parts.push_back(std::move(part));
  return append({std::move(layout), in});
}

Document& Document::columns(std::vector<Document> parts) {
  if (parts.empty()) return *this;
  return append({DocumentBlock::Layout{LayoutKind::columns, std::move(parts)}, In::all});
}

Document& Document::fold(std::string summary, Document inside) {
  return append(
      {DocumentBlock::Layout{LayoutKind::fold, {std::move(inside)}, std::move(summary)}, In::page});
}

Document& Document::slider(std::string name, std::vector<Document> frames, std::size_t first) {
  if (frames.empty()) return *this;
  return append(
      {DocumentBlock::Layout{LayoutKind::slider, std::move(frames), std::move(name), first},
       In::page});
}

Document& Document::later(In in, std::function<void(Document&, const RunViews&)> make) {
  return append({std::move(make), in});
}

Document& Document::later(In in, const std::function<void(Document&)>& make) {
  return later(in, [make](Document& made, const RunViews& /*drawn*/) { make(made); });
}

void Document::select(Format format, const RunViews& drawn,
                      std::vector<DocumentBlock>& chosen) const {
  for (const DocumentBlock& block : blocks_) {
    if (!shows(block.in, format) || has_nothing_for(format, block)) continue;
    const auto* layout = block.as<DocumentBlock::Layout>();
    if (const auto* make = block.as<DocumentBlock::Later>()) {
      Document made;
      (*make)(made, drawn);
      made.select(format, drawn, chosen);
    } else if (layout != nullptr && (format != Format::page || layout->kind == LayoutKind::plain)) {
      for (const Document& part : layout->parts) part.select(format, drawn, chosen);
    } else {
      if (block.is(WordStyle::section) && !chosen.empty() && chosen.back().is(WordStyle::section))
        chosen.pop_back();
      chosen.push_back(block);
    }
  }
}

std::vector<DocumentBlock> Document::blocks_in(Format format, const RunViews& drawn) const {
  std::vector<DocumentBlock> chosen;
  select(format, drawn, chosen);
  if (!chosen.empty() && chosen.back().is(WordStyle::section)) chosen.pop_back();
  return chosen;
}

Json Document::json() const {
  Json object = Json::object();
  for (const DocumentBlock& block : blocks_in(Format::json, {})) {
    if (const auto* field = block.as<DocumentBlock::Field>())
      object.add(field->key, field->value.value());
    if (const auto* rows = block.as<DocumentBlock::Rows>())
      object.add(rows->key, rows->table.json());
  }
  return object;
}

std::string Document::render(Format format) const {
  return render(format, {});
}

std::string Document::render(Format format, const RunViews& drawn) const {
  if (format == Format::page) return render_page(*this, drawn);
  if (format == Format::json) {
    const Json object = json();
    return std::get<Json::Fields>(object.value()).empty() ? "" : object.pretty();
  }
  const std::vector<DocumentBlock> blocks = blocks_in(format, drawn);
  if (format == Format::svg) return render_svg(blocks);
  if (format != Format::csv) return render_text(blocks);
  for (const DocumentBlock& block : blocks) {
    if (const auto* rows = block.as<DocumentBlock::Rows>()) return render_csv(rows->table);
  }
  return "";
}

}  // namespace weft
