// A value is its line, a letter for its kind, its length and a colon; then its contents.
// On line 3, {size: [8]} is 3m1:3s4:size3l1:3s1:8.

#include "input/packed_yaml.hpp"

#include <fmt/core.h>

#include <charconv>

namespace weft {
namespace {

Yaml unpack_next(std::string_view& rest, const std::string& file) {
  Location where{file};
  std::size_t length = 0;
  const char* const end = rest.data() + rest.size();
  const char* const kind = std::from_chars(rest.data(), end, where.line).ptr;
  rest = {std::from_chars(kind + 1, end, length).ptr + 1, end};
  if (*kind == 's') {
    std::string text(rest.substr(0, length));
    rest.remove_prefix(length);
    return Yaml::scalar(std::move(text), std::move(where));
  }
  if (*kind == 'l') {
    std::vector<Yaml> items(length);
    for (Yaml& item : items) item = unpack_next(rest, file);
    return Yaml::list(std::move(items), std::move(where));
  }
  std::vector<Yaml::Entry> entries(length);
  for (Yaml::Entry& entry : entries) {
    const Yaml key = unpack_next(rest, file);
    entry = {key.text(), unpack_next(rest, file), key.where()};
  }
  return Yaml::map(std::move(entries), std::move(where));
}

}  // namespace

std::string pack(const Yaml& value) {
  const int line = value.where().line;
  if (value.is_scalar()) return fmt::format("{}s{}:{}", line, value.text().size(), value.text());
  std::string contents;
  if (value.is_list()) {
    for (const Yaml& item : value.items()) contents += pack(item);
    return fmt::format("{}l{}:{}", line, value.items().size(), contents);
  }
  for (const auto& [key, child, where] : value.entries())
    contents += pack(Yaml::scalar(key, where)) + pack(child);
  return fmt::format("{}m{}:{}", line, value.entries().size(), contents);
}

Yaml unpack(std::string_view packed, const std::string& file) {
  return unpack_next(packed, file);
}

}  // namespace weft
