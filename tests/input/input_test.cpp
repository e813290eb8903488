#include <doctest/doctest.h>

#include <algorithm>
#include <limits>

#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/json.hpp"
#include "input/quantity.hpp"
#include "input/suggest.hpp"
#include "sim/random.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

Yaml parse(const std::string& text) {
  return Yaml::parse(text, "f.yaml");
}

std::string syntax_error(const std::string& text) {
  return refusal_of([&] { parse(text); });
}

TEST_CASE("quantities are read as people type them") {
  for (const char* text :
       {"4096", "4KiB", "4 kib", "4KIB", "+4_096 bytes", "4.096kB", "4.096 KB"}) {
    CHECK_MESSAGE(parse_size(text, {}) == 4_KiB, text);
  }
  for (const char* text : {"1.5us", "1.5 US", "1500ns", "1.5\u00b5s", "1.5e-6s", " 1.5 usec "}) {
    CHECK_MESSAGE(parse_time(text, {}) == 1500_ns, text);
  }
  for (const char* text : {"8Gb/s", "8 Gbps", "8gbit/s", "1GB/s", "1000 MB/s"}) {
    CHECK_MESSAGE(parse_rate(text, {}).in_bytes_per_second() == doctest::Approx(1e9), text);
  }
  CHECK(parse_integer("1e6", {}) == 1'000'000);
  CHECK(parse_integer("9007199254740993", {}) == 9'007'199'254'740'993);
  CHECK(parse_time("0", {}) == Time());
  CHECK(parse_flag("Yes", {}));
  CHECK_FALSE(parse_flag("off", {}));
}

TEST_CASE("a quantity that could mean two things, or nothing, is refused") {
  for (const char* text : {"4K", "4Mb", "1,5KiB", "-1", "0.5", "5us", "", "nan", "4KiB x"}) {
    CHECK_THROWS_AS(parse_size(text, {}), InputError);
  }
  for (const char* text : {"25", "25gb/s", "25GB/S", "25Gb", "0", "1e308TB/s"}) {
    CHECK_THROWS_AS(parse_rate(text, {}), InputError);
  }
  CHECK(refusal_of([] { parse_time("5", {"f", 3}); }) == Has{"f:3", "needs a unit", "250ns"});
  CHECK(refusal_of([] { parse_number("0,5", {}); }) == Has{"decimal point"});
  CHECK(refusal_of([] { parse_integer("2.5", {}); }) == Has{"whole number"});
  CHECK(refusal_of([] { parse_integer("99999999999999999999", {}); }) == Has{"limit"});
  CHECK(refusal_of([] { parse_size("1e30", {}); }) == Has{"limit"});
  CHECK(refusal_of([] { parse_time("241h", {}); }) == Has{"limit"});
}

TEST_CASE("a written quantity reads back") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto value = static_cast<double>(1 + random.below(std::uint64_t{1} << random.below(40)));
    CHECK(parse_size(quantity_text(value, Dimension::size), {}).count() == value);
    CHECK(ratio(parse_time(quantity_text(value / 1e12, Dimension::time), {}),
                Time::picoseconds(value)) == doctest::Approx(1).epsilon(5e-6));
    CHECK(parse_rate(quantity_text(value, Dimension::rate), {}).in_bytes_per_second() ==
          doctest::Approx(value).epsilon(5e-6));
  }
}

TEST_CASE("a slip draws the nearest word, and anything else the list") {
  CHECK(suggest("szie", {"to", "size"}) == "did you mean 'size'?");
  CHECK(suggest("eager", {"eager_limit", "wait"}) == "did you mean 'eager_limit'?");
  CHECK(suggest("x", {"to", "n"}) == "expected one of: to, n");
}

TEST_CASE("values know their lines, and keys may be in another letter case") {
  const Yaml map = parse("Size: 1\nempty:\n\nlist:\n  - a\n  - b\nN: 1\nn: 2\n");
  CHECK(map.find("size").text() == "1");
  CHECK(map.find("n").text() == "2");
  CHECK(map.find("empty").is_blank());
  CHECK(map.find("empty").where().line == 2);
  CHECK(map.find("list").items()[1].where().line == 6);
  CHECK_FALSE(map.find("other"));
  CHECK(refusal_of([&] {
          map.allow_only({"size", "empty", "lists", "n"});
        }) == Has{"f.yaml:4", "did you mean 'lists'"});
  CHECK(refusal_of([&] {
          map.allow_only({"size", "empty", "list", "n"});
        }) == Has{"f.yaml:8", "twice"});
  CHECK(refusal_of([&] { std::ignore = map.find("list").text(); }) == Has{"f.yaml:5", "a list"});
}

TEST_CASE("bad YAML is refused with its line and cause") {
  CHECK(syntax_error("a: 1\nb: [1, 2\nc: 3\n") == Has{"f.yaml:", "not valid YAML"});
  CHECK(syntax_error("a: 1\na: 2\n") == Has{"f.yaml:2", "twice"});
  CHECK(syntax_error("a:\n\tb: 1\n") == Has{"f.yaml:2", "tabs"});
  CHECK(syntax_error("a: 1\n---\nb: 2\n") == Has{"f.yaml:3", "second"});
  CHECK(syntax_error(",") == Has{"comma"});
  CHECK(syntax_error("---\na: 1\n---\n") == "not refused");
  CHECK(refusal_of([] { parse("{size:8}").allow_only({"to"}); }) == Has{"colon and a space"});
  CHECK(refusal_of([] { parse("{to: min(1, 2)}").allow_only({"to"}); }) == Has{"quotes"});
}

TEST_CASE("nesting and aliases have limits") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  CHECK(syntax_error(nested(200)) == "not refused");
  CHECK(syntax_error(nested(201)) == Has{"limit"});
  CHECK(syntax_error(nested(100'000)) == Has{"limit"});
  CHECK(syntax_error("a: &a " + nested(199) + "\nb: [*a]") == Has{"limit"});
  CHECK(syntax_error("&a [*a]") == Has{"limit"});

  std::string doubling = "- &a [1]\n";
  for (int level = 0; level < 40; ++level)
    doubling += level % 2 ? "- &a [*b, *b]\n" : "- &b [*a, *a]\n";
  CHECK(syntax_error(doubling) == Has{"limit"});
  CHECK(parse("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}").find("b").dump_line() == "{y: 3, x: 1}");
}

TEST_CASE("any text survives being written as YAML") {
  for (const char* text :
       {"", "null", "~", "a: b", "# c", "[1", " x ", "a\nb", "*a", "- d", "a, b"}) {
    const Yaml value = Yaml::scalar(text);
    const Yaml back = parse(Yaml::map({{"one", value}, {"list", Yaml::list({value})}}).dump());
    CHECK(back.find("one").text() == text);
    CHECK(back.find("list").items().at(0).text() == text);
  }
}

TEST_CASE("JSON keeps its order and its text") {
  const double infinite = std::numeric_limits<double>::infinity();
  CHECK(Json::object({{"z", 1500_ns}, {"a", 4_KiB}, {"\"", std::vector{infinite}}}).compact() ==
        R"({"z":1.5e-06,"a":4096,"\"":[null]})");
  CHECK(Json("\xff").compact() == "\"\ufffd\"");
}

TEST_CASE("files are read whatever their line ends, and written whole or not at all") {
  Scratch scratch;
  CHECK(read_text(scratch.write("a", "\xEF\xBB\xBFx\r\ny\rz\n\n"), {}) == "x\ny\nz\n\n");
  CHECK(refusal_of([&] { read_text(scratch.write("a", {"x\0", 2}), {}); }) == Has{"UTF-8"});
  CHECK(refusal_of([&] { read_text(scratch.path("b"), {"f", 2}); }) == Has{"f:2", "No such file"});
  CHECK_THROWS_AS(read_text(scratch.path("."), {}), InputError);
  CHECK_THROWS_AS(write_text(scratch.path("missing/b"), "x"), IoError);
  CHECK_THROWS_AS(write_text("/dev/full", "x"), IoError);
  CHECK(scratch.files() == std::vector<std::string>{"a"});
}

bool same_with_places(const Yaml& a, const Yaml& b) {
  const auto same_entry = [](const Yaml::Entry& x, const Yaml::Entry& y) {
    return x.key == y.key && x.where.text() == y.where.text() && same_with_places(x.value, y.value);
  };
  if (a.where().text() != b.where().text()) return false;
  if (a.is_map()) return std::ranges::equal(a.entries(), b.entries(), same_entry);
  if (a.is_list()) return std::ranges::equal(a.items(), b.items(), same_with_places);
  return a.text() == b.text();
}

TEST_CASE("each built-in, as the build packed it, is what its text says, line for line") {
  REQUIRE_FALSE(builtins().empty());
  for (const Builtin& builtin : builtins()) {
    CAPTURE(builtin_file(builtin));
    CHECK(
        same_with_places(Yaml::parse(builtin.text, builtin_file(builtin)), load_builtin(builtin)));
  }
}

TEST_CASE("a document is a file beside the one that names it, or else a built-in") {
  Scratch scratch;
  const Location here{scratch.path("sub/main.yaml"), 4};
  const auto load = [&](const char* name) { return load_document(name, {"platform"}, here); };
  scratch.write("sub/mine.yaml", "format: 1\n");
  scratch.write("sub/later.yaml", "format: 2\n");
  scratch.write("sub/empty.yaml", "# nothing\n");
  CHECK(document_name(load("mine.yaml")) == "mine");
  CHECK(load("DDR-8x8").where().file == "builtin:platform/ddr-8x8.yaml");
  CHECK(refusal_of([&] { load("ddr-8x9"); }) == Has{"main.yaml:4", "did you mean 'ddr-8x8'"});
  CHECK(refusal_of([&] { load("mine"); }) == Has{"did you mean 'mine.yaml'"});
  CHECK(refusal_of([&] { load("connectx"); }) == Has{"built-in adapter"});
  CHECK(refusal_of([&] { load("later.yaml"); }) == Has{"later.yaml:1", "format: 1"});
  CHECK(refusal_of([&] { load("empty.yaml"); }) == Has{"empty.yaml:1", "is empty"});
}

}  // namespace
}  // namespace weft
