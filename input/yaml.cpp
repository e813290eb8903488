#include "input/yaml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "input/suggest.hpp"
#include "input/text.hpp"

namespace weft {

struct Yaml::Node {
  enum class Kind : std::uint8_t { absent, scalar, list, map };

  Kind kind = Kind::absent;
  Location where;
  std::string text;
  std::vector<Yaml> items;
  std::vector<Entry> entries;
};

namespace {

/// A key with no value is often half of something else.
std::string advice_on_key(const Yaml::Entry& unknown, const std::vector<std::string_view>& keys) {
  if (unknown.value.is_blank() && !nearest(unknown.key, keys)) {
    if (unknown.key.find_first_of(":=") != std::string::npos) {
      return "write a colon and a space between a key and its value";
    }
    return "inside { }, a value that holds a comma needs quotes; " + suggest(unknown.key, keys);
  }
  return suggest(unknown.key, keys);
}

}  // namespace

Yaml::Yaml() = default;

Yaml::Yaml(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Yaml Yaml::scalar(std::string text, Location where) {
  return Yaml({.kind = Node::Kind::scalar, .where = std::move(where), .text = std::move(text)});
}

Yaml Yaml::list(std::vector<Yaml> items, Location where) {
  return Yaml({.kind = Node::Kind::list, .where = std::move(where), .items = std::move(items)});
}

Yaml Yaml::map(std::vector<Entry> entries, Location where) {
  return Yaml({.kind = Node::Kind::map, .where = std::move(where), .entries = std::move(entries)});
}

const Yaml::Node& Yaml::node() const {
  static const Node absent;
  return node_ ? *node_ : absent;
}

Yaml::operator bool() const {
  return node_ != nullptr;
}

bool Yaml::is_scalar() const {
  return node().kind == Node::Kind::scalar;
}

bool Yaml::is_list() const {
  return node().kind == Node::Kind::list;
}

bool Yaml::is_map() const {
  return node().kind == Node::Kind::map;
}

bool Yaml::is_blank() const {
  return is_scalar() && node().text.empty();
}

const Location& Yaml::where() const {
  return node().where;
}

const std::string& Yaml::text() const {
  if (!is_scalar()) refuse_kind("a single value");
  return node().text;
}

const std::vector<Yaml>& Yaml::items() const {
  if (!is_list()) refuse_kind("a list, such as [a, b] or lines that start with '- '");
  return node().items;
}

const std::vector<Yaml::Entry>& Yaml::entries() const {
  if (!is_map()) refuse_kind("keys with values, such as {key: value}");
  return node().entries;
}

Yaml Yaml::find(std::string_view key) const {
  const auto& all = entries();
  auto found = std::ranges::find(all, key, &Entry::key);
  if (found == all.end()) {
    found = std::ranges::find_if(all, [&](const Entry& e) { return same_word(e.key, key); });
  }
  return found == all.end() ? Yaml() : found->value;
}

Yaml Yaml::require(std::string_view key) const {
  Yaml value = find(key);
  if (!value) refuse(fmt::format("the key '{}' is missing here", key));
  return value;
}

void Yaml::allow_only(const std::vector<std::string_view>& keys) const {
  std::vector<bool> seen(keys.size());
  for (const auto& entry : entries()) {
    auto key = std::ranges::find(keys, entry.key);
    if (key == keys.end()) {
      key = std::ranges::find_if(keys, [&](auto known) { return same_word(known, entry.key); });
    }
    if (key == keys.end()) {
      throw InputError(entry.where, fmt::format("unknown key {}; {}", in_quotes(entry.key),
                                                advice_on_key(entry, keys)));
    }
    const auto index = static_cast<std::size_t>(key - keys.begin());
    if (seen[index]) {
      throw InputError(entry.where, fmt::format("the key '{}' is given twice; keep one", *key));
    }
    seen[index] = true;
  }
}

std::size_t Yaml::choice(const std::vector<std::string_view>& choices) const {
  const auto word = trim(text());
  const auto found = std::ranges::find_if(choices, [&](auto one) { return same_word(one, word); });
  if (found == choices.end()) {
    refuse(fmt::format("unknown value {}; {}", in_quotes(word), suggest(word, choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void Yaml::refuse(const std::string& message) const {
  throw InputError(where(), message);
}

void Yaml::refuse_kind(const char* expected) const {
  std::string found = "nothing";
  if (is_list()) found = "a list";
  if (is_map()) found = "keys with values";
  if (!node().text.empty()) found = in_quotes(node().text);
  refuse(fmt::format("expected {}, but found {}", expected, found));
}

}  // namespace weft
