#include "report/document.hpp"

#include <doctest/doctest.h>

#include "report/drawing.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

Document sample_document() {
  Table table({"name", {"bytes", "size"}, {"share", In::data}, "blank"});
  table.add({"\u00b5", 4_KiB, percent_cell(0.25), {}});
  table.add({"b", Cell(-0.5, "-50%"), std::optional<double>(), ""});
  Document document;
  document.field("time", "whole run", 1500_ns).field("", "safe", true).data("seed", 7);
  document.section("Nothing").table(Table({"no rows"})).text("").list({});
  document.section("Rows").table("rows", table, In::all);
  document.list({"one", "two"}).note("Small print", In::page).section("Nothing more");
  return document;
}

TEST_CASE("a figure is stated once, and each format follows") {
  const Document document = sample_document();
  CHECK(document.render(Format::table) ==
        "whole run        1.5 us\nsafe             yes\n\n"
        "Rows\n----\nname   size\n\u00b5     4 KiB\nb      -50%\n\n- one\n- two\n");
  CHECK(document.render(Format::csv) == "name,bytes,share,blank\n\u00b5,4096,0.25,\nb,-0.5,,\n");
  CHECK(document.json().compact() ==
        R"({"time":1.5e-06,"seed":7,"rows":[{"name":"µ","bytes":4096,"share":0.25,"blank":null},)"
        R"({"name":"b","bytes":-0.5,"share":null,"blank":""}]})");
  const std::string html = document.render(Format::page);
  CHECK(html == Has{"<dt>whole run</dt><dd>1.5 us</dd>", "<li>two</li>", "Small print",
                    "<tr><th>name</th><th class=\"n\">size</th></tr>"});
  CHECK(html.find("Nothing") == std::string::npos);
  CHECK(Document().text("words").render(Format::json).empty());
}

TEST_CASE("text is folded at 100 columns, and lines are not") {
  const std::string fits = std::string(98, 'a') + " b";
  CHECK(Document().text(fits).render(Format::table) == fits + "\n");
  CHECK(Document().text(fits + "c").render(Format::table) == std::string(98, 'a') + "\nbc\n");
  CHECK(Document().lines(fits + "c").render(Format::table) == fits + "c\n");
}

TEST_CASE("costly blocks are made only for a format that shows them") {
  int made = 0;
  const auto make = [&](Document& part) { part.field("made", "made", ++made); };
  const Document document = Document().add(Document().later(In::people, make), In::page | In::data);
  for (const Format format : {Format::table, Format::csv, Format::json, Format::svg})
    CHECK(document.render(format).empty());
  CHECK(document.render(Format::page) == Has{"<dt>made</dt><dd>1</dd>"});
}

TEST_CASE("no text in CSV becomes a formula or another field") {
  Table table({"@name", "flag"});
  for (const char* text : {"=1,\"", "-x", "-1.5", "a\nb"}) table.add({text, false});
  CHECK(Document().table(table, In::csv).render(Format::csv) ==
        "'@name,flag\n\"'=1,\"\"\",false\n'-x,false\n-1.5,false\n\"a\nb\",false\n");
}

TEST_CASE("no text on a page or in a plot becomes markup") {
  const std::string text = "\"><hostile>";
  const Chart chart{.title = text,
                    .caption = "`" + text + "`" + text,
                    .x = {.title = text, .categories = {text}},
                    .y = {text},
                    .series = {{text, {{0, 1, text}}}, {text, {{0, 2}}}},
                    .marks = {{0, text}}};
  Table table({text});
  table.add({text});
  Document frame;
  frame.title = frame.subtitle = text;
  Document page = frame;
  for (int i = 0; i < 3; ++i) page.section(text).heading(text);
  page.verdict(text).text(text).note(text).lines(text).list({text}).preformatted(text);
  page.field("", text, text).table(table).chart(chart, In::page | In::svg);
  Drawing picture(400, 20);
  picture.box({0, 0}, {400, 20}, "#fff", {"#000"}, text);
  page.chart(chart, In::svg).drawing(picture, text, In::page | In::svg).fold(text, {});
  page.slider(text, {frame, frame}).slider(text, {frame});
  for (const Format format : {Format::page, Format::svg}) {
    CHECK(page.render(format).find("<hostile") == std::string::npos);
    CHECK(page.render(format) == Has{"&quot;&gt;&lt;hostile&gt;"});
  }
}

TEST_CASE("a page cuts a table past 500 rows, and thins a slider but for its first frame") {
  Table table({"n"});
  for (int i = 0; i < 500; ++i) table.add({i});
  CHECK(Document().table(table).render(Format::page).find("The first 500") == std::string::npos);
  table.add({500});
  CHECK(Document().table(table).render(Format::page) == Has{"The first 500 of 501 rows"});

  std::vector<Document> frames(9, Document().preformatted(std::string(1'500'000, 'x')));
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i].title = std::to_string(i);
  const bool thinned = Document().slider("runs", frames, 3).render(Format::page) ==
                       Has{R"(max="2" value="1")", R"(data-label="3">)", R"("8" hidden)"};
  CHECK(thinned);
}

}  // namespace
}  // namespace weft
