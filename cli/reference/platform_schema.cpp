#include <algorithm>

#include "cli/reference/schema_parts.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"

namespace weft::json_schema {
namespace {

Json number_in_range(const Parameter& parameter) {
  // A number with a unit is text, whose range only Weft can check.
  const bool bare =
      parameter.dimension() != Dimension::time && parameter.type != Parameter::Type::rate;
  const bool whole = parameter.type != Parameter::Type::number;
  Json number = of_type({whole ? "integer" : "number", "string"});
  number.add("pattern", "^\\s*([+-]?[0-9.]|unlimited)");
  if (!bare) return number.add("maximum", 0).add("minimum", 0);
  number.add("minimum", parameter.least);
  return parameter.max.empty() ? number : number.add("maximum", parameter.most);
}

Json declared_value(const Parameter& parameter) {
  using Type = Parameter::Type;
  if (parameter.is_numeric()) return number_in_range(parameter);
  if (parameter.type == Type::choice) return one_of(views_of(parameter.choices));
  if (parameter.type == Type::part) return name_or_path({parameter.part_kind});
  if (parameter.type == Type::flag) {
    return any_of({of_type({"boolean"}), one_of({"yes", "no", "on", "off"})});
  }
  if (parameter.fields.empty()) return Json::object();
  Json::Fields fields;
  for (const Field& field : parameter.fields) {
    fields.push_back(key(field.key, field.help, Json::object()));
  }
  return any_of({scalar(), record(fields)});
}

std::string help_on(const Parameter& parameter) {
  return parameter.help +
         (parameter.fallback.empty() ? "" : " Default: " + parameter.fallback + ".");
}

/// Dotted keys and a library's own names for its settings are left for Weft to check.
Json with_free_keys(Json map) {
  return map.add("patternProperties",
                 Json::object({{"\\.|^[A-Z0-9]+_|^(btl|mpi|pml|rpi|coll)_", true}}));
}

/// The keys directly beneath `prefix`, which is empty or ends in a dot.
Json::Fields declared_keys(const std::string& prefix) {
  const Schema& schema = Schema::get();
  Json::Fields keys;
  for (const Parameter& parameter : schema.parameters()) {
    if (!parameter.key.starts_with(prefix)) continue;
    const std::string word(split(parameter.key.substr(prefix.size()), '.').front());
    if (std::ranges::count(keys, word, &Json::Fields::value_type::first) != 0) continue;
    const Parameter* own = schema.find(prefix + word);
    if (!schema.is_section(prefix + word)) {
      keys.push_back(key(word, help_on(parameter), declared_value(parameter)));
      continue;
    }
    Json::Fields inner = declared_keys(prefix + word + '.');
    if (own == nullptr) {
      keys.emplace_back(word, with_free_keys(record(inner)));
    } else {
      inner.push_back(key("name", own->help, declared_value(*own)));
      keys.push_back(
          key(word, help_on(*own), any_of({declared_value(*own), with_free_keys(record(inner))})));
    }
  }
  return keys;
}

}  // namespace

Json name_or_path(const std::vector<std::string_view>& kinds) {
  std::vector<std::string_view> known;
  for (const Builtin& builtin : builtins()) {
    if (std::ranges::count(kinds, builtin.kind) != 0) known.push_back(builtin.name);
  }
  return of_type({"string"}).add("examples", names(known));
}

Json::Fields file_keys(Json::Fields more) {
  more.insert(more.begin(),
              {key("format", "The version of this file's format.", Json::object({{"const", 1}})),
               key("description", "One line that says what this is.")});
  return more;
}

Json platform() {
  const Json anything = Json::object();
  const auto revision = key("model_revision", "The revision of the models that were fitted.");
  Json::Fields keys = file_keys({
      key("extends", "The platform that this one changes.", name_or_path({"platform"})),
      key("source", "The document that the values come from."),
      key("calibration", "The measurements that the values come from."),
      key("assumed", "Why the values are assumed."),
      key("values", "Groups of values, each with its origin.", anything),
      key("fitted", "What calibration found, by part.", anything),
      key("fitted_to", "The record of a calibration.",
          Json::object({{"properties", Json::object({revision})}})),
      key("parts", "Parts that came from files, written in place.", anything),
  });
  for (auto& section : declared_keys("")) keys.push_back(std::move(section));
  return with_free_keys(record(keys));
}

}  // namespace weft::json_schema
