#include "scenarios/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft {

Fields::Fields(const Yaml& map, const FieldKeys& keys) : map_(map) {
  std::vector<std::string_view> known = keys.required;
  known.insert(known.end(), keys.optional.begin(), keys.optional.end());
  // Expressions first: one that YAML has cut at a comma explains the stray key that follows it.
  for (const std::string_view key : known) {
    if (const Yaml value = map.find(key)) {
      expressions_.push_back({std::string(key), Expression(value)});
    }
  }
  known.insert(known.end(), keys.words.begin(), keys.words.end());
  map.allow_only(known);
  for (const std::string_view key : keys.required) static_cast<void>(map.require(key));
}

const Expression* Fields::find(std::string_view key) const {
  const auto found = std::ranges::find(expressions_, key, &NamedExpression::name);
  return found == expressions_.end() ? nullptr : &found->value;
}

void check_new_name(const std::string& name, const Location& where) {
  if (!is_identifier(name)) {
    throw InputError(
        where, fmt::format("'{}' cannot be a name; use letters, digits and underscores", name));
  }
  for (const char* taken : {"rank", "ranks", "node", "nodes", "per_node"}) {
    if (name != taken) continue;
    throw InputError(where, fmt::format("'{}' comes from the job's shape, which is set at the top "
                                        "level of the scenario; choose another name",
                                        name));
  }
}

}  // namespace weft
