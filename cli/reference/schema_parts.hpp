#pragma once

// The pieces of JSON Schema (draft 7) that the schemas share.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/json.hpp"

namespace weft::json_schema {

inline Json names(const std::vector<std::string_view>& words) {
  return std::vector<std::string>(words.begin(), words.end());
}

inline Json of_type(const std::vector<std::string_view>& types) {
  return Json::object({{"type", names(types)}});
}

/// Text, a quantity or an expression.
inline Json scalar() {
  return of_type({"string", "number", "boolean"});
}

inline Json one_of(const std::vector<std::string_view>& words) {
  return Json::object({{"enum", names(words)}});
}

inline Json any_of(const Json::Items& choices) {
  return Json::object({{"anyOf", Json::array(choices)}});
}

inline Json reference_to(const std::string& definition) {
  return Json::object({{"$ref", "#/definitions/" + definition}});
}

inline Json list_of(const Json& item) {
  return of_type({"array", "null"}).add("items", item);
}

/// A map whose keys the user chooses.
inline Json map_of(const Json& value) {
  return of_type({"object", "null"}).add("additionalProperties", value);
}

/// A map with these keys and no others.
inline Json record(const Json::Fields& keys, const std::vector<std::string_view>& required = {}) {
  Json map = required.empty() ? of_type({"object", "null"})
                              : of_type({"object"}).add("required", names(required));
  return map.add("properties", Json::object(keys)).add("additionalProperties", false);
}

inline std::pair<std::string, Json> key(std::string name, const std::string& help,
                                        const Json& value = scalar()) {
  return {std::move(name), Json::object({{"description", help}, {"allOf", Json::array({value})}})};
}

/// `more`, after the keys that every file takes.
Json::Fields file_keys(Json::Fields more);
/// Offers the built-ins of `kinds`, and takes a path too.
Json name_or_path(const std::vector<std::string_view>& kinds);
Json platform();

}  // namespace weft::json_schema
