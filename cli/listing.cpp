#include "cli/listing.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "cli/table.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "models/network/topology.hpp"
#include "platforms/part.hpp"

namespace weft {
namespace {

template <class Number>
bool read_whole(const std::string& text, Number& number) {
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && rest == end;
}

Json scalar_json(const std::string& text) {
  if (std::int64_t count = 0; read_whole(text, count)) return count;
  if (double number = 0; read_whole(text, number) && std::isfinite(number)) return number;
  if (text == "true" || text == "false") return text == "true";
  return text;
}

/// Where `key` is the path to a numeric parameter, its value is in bytes, seconds or bytes a
/// second.
Json json_of(const Yaml& value, const std::string& key = "") {
  if (value.is_map()) {
    Json object = Json::object();
    for (const auto& entry : value.entries()) {
      object.add(entry.key, json_of(entry.value, key.empty() ? entry.key : key + '.' + entry.key));
    }
    return object;
  }
  if (value.is_list()) {
    Json array = Json::array();
    for (const Yaml& item : value.items()) array.push(json_of(item, "[]"));
    return array;
  }
  const Parameter* parameter = Schema::get().find(key);
  if (parameter == nullptr || !parameter->is_numeric()) return scalar_json(value.text());
  const double number = parameter->parse(value);
  const bool whole =
      parameter->type == Parameter::Type::size || parameter->type == Parameter::Type::count;
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json json_of(const Origin& origin) {
  return Json::object({{"origin", std::string(name_of(origin.kind))},
                       {"detail", origin.detail},
                       {"from", origin.from}});
}

/// Lists of rules or cables are cut short in a table; CSV and JSON have all of them.
std::string shown(const Yaml& value, Format format) {
  constexpr std::size_t widest = 44;
  std::string text = value.dump_line();
  if (format == Format::table && text.size() > widest && !value.is_scalar()) {
    if (value.is_list()) return fmt::format("a list of {}", value.items().size());
    constexpr std::size_t longest_map = 120;
    if (text.size() > longest_map) text.replace(longest_map, std::string::npos, "...");
  }
  return text;
}

std::string transports_text(const std::vector<Transport>& transports) {
  std::vector<std::string_view> names;
  names.reserve(transports.size());
  for (const auto transport : transports) names.emplace_back(name_of(transport));
  return join(names, ", ");
}

std::string condition_of(const Group& group) {
  std::string text = transports_text(group.transports);
  const auto add = [&](int least, const char* what) {
    if (least > 0) text += fmt::format("{}from {} {}", text.empty() ? "" : "; ", least, what);
  };
  add(group.from_ranks, "ranks");
  add(group.from_cores, "cores a socket");
  return text;
}

/// The part's groups, less the values that a later one replaces under the same conditions.
std::vector<Group> groups_in_force(const Part& part) {
  std::vector<Group> groups;
  for (const Group& group : part.groups) {
    for (Group& earlier : groups) {
      if (!condition_of(group).empty() && condition_of(group) != condition_of(earlier)) continue;
      for (const Assignment& one : group.assignments) {
        if (one.value.is_map()) continue;  // it merges with the earlier one
        std::erase_if(earlier.assignments,
                      [&](const Assignment& old) { return old.key == one.key; });
      }
    }
    groups.push_back(group);
  }
  return groups;
}

void add_leaves(const Yaml& value, const std::string& path, Table& table) {
  if (!value.is_map()) return table.add({path, value.dump_line()});
  for (const auto& entry : value.entries()) {
    add_leaves(entry.value, path.empty() ? entry.key : path + '.' + entry.key, table);
  }
}

}  // namespace

std::string list_platform(const Platform& platform, Format format) {
  const auto& wiring = platform.params().fabric.topology->wiring();
  Table table({"key", "value", "from", "origin", "detail"});
  std::vector<Yaml::Entry> entries;
  Json origins = Json::object();
  for (const auto& [key, value, origin] : platform.values()) {
    table.add(
        {key, shown(value, format), origin.from, std::string(name_of(origin.kind)), origin.detail});
    entries.push_back({key, value});
    origins.add(key, json_of(origin));
  }
  if (format == Format::csv) return table.csv();
  if (format == Format::table) {
    return fmt::format("{} (nodes: {}, switches: {}, cables: {})\n\n{}", platform.name(),
                       wiring.nodes(), wiring.switches(), wiring.cables(), table.aligned());
  }
  Json json = Json::object({{"kind", "platform"}, {"name", platform.name()}});
  for (const auto& section : nest(entries))
    json.add(section.key, json_of(section.value, section.key));
  json.add("counts", Json::object({{"nodes", wiring.nodes()},
                                   {"switches", wiring.switches()},
                                   {"cables", wiring.cables()}}));
  return json.add("origins", origins).pretty();
}

/// With those of the rule set that a library names.
std::vector<NativeName> names_taken(const Part& part, PartFiles& files) {
  std::vector<NativeName> names = part.names;
  for (const Group& group : groups_in_force(part)) {
    for (const Assignment& one : group.assignments) {
      if (one.parameter->part_kind != "collectives") continue;
      const auto rules = load_part(one.parameter->part_kind, one.value, files);
      names.insert(names.end(), rules->names.begin(), rules->names.end());
    }
  }
  return names;
}

/// Nothing where a name takes any number, or too many words to show.
std::string words_taken(const NativeName& native) {
  constexpr std::size_t most = 24;
  if (!native.values || native.values.entries().size() > most) return "";
  std::vector<std::string_view> words;
  for (const auto& entry : native.values.entries()) words.emplace_back(entry.key);
  return join(words, " ");
}

std::string list_part(const std::string& kind, const Yaml& reference, Format format) {
  PartFiles files;
  const auto part = load_part(kind, reference, files);
  Table table({"key", "value", "when", "origin", "detail"});
  Json values = Json::array();
  for (const Group& group : groups_in_force(*part)) {
    const std::string origin(name_of(group.origin.kind));
    for (const Assignment& one : group.assignments) {
      table.add(
          {one.key, shown(one.value, format), condition_of(group), origin, group.origin.detail});
      values.push(Json::object({{"key", one.key},
                                {"value", json_of(one.value, one.key)},
                                {"when", condition_of(group)},
                                {"origin", origin},
                                {"detail", group.origin.detail}}));
    }
  }
  Table name_table({"the library's name", "key", "unit", "when", "takes"});
  const std::vector<NativeName> taken = names_taken(*part, files);
  Json names = Json::array();
  for (const NativeName& native : taken) {
    const std::string when = transports_text(native.transports);
    name_table.add({native.name, native.key, native.unit, when, words_taken(native)});
    names.push(Json::object({{"name", native.name},
                             {"key", native.key},
                             {"unit", native.unit},
                             {"when", when},
                             {"values", native.values ? json_of(native.values) : Json::object()}}));
  }
  if (format == Format::csv) return table.csv();
  if (format == Format::table) {
    return table.aligned() + (taken.empty() ? "" : "\n" + name_table.aligned());
  }
  return Json::object({{"kind", kind}, {"name", part->name}, {"values", values}, {"names", names}})
      .pretty();
}

std::string list_document(const Yaml& document, Format format) {
  if (format == Format::json) return json_of(document).pretty();
  if (format == Format::csv) {
    Table table({"key", "value"});
    add_leaves(document, "", table);
    return table.csv();
  }
  for (const Builtin& builtin : builtins()) {
    // A built-in keeps its comments.
    if (builtin_file(builtin) == document.where().file) return std::string(builtin.text);
  }
  return document.dump();
}

}  // namespace weft
