#include "report/files/listing.hpp"

#include <fmt/core.h>

#include <cmath>

#include "input/documents.hpp"
#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "models/network/topology.hpp"
#include "platforms/part.hpp"

namespace weft {
namespace {

Json scalar_json(const std::string& text) {
  if (std::int64_t count = 0; read_whole(text, count)) return count;
  if (double number = 0; read_whole(text, number) && std::isfinite(number)) return number;
  if (text == "true" || text == "false") return text == "true";
  return text;
}

/// Where `key` is the path to a numeric parameter, its value is in bytes, seconds or bytes a
/// second.
Json yaml_json(const Yaml& value, const std::string& key = "") {
  if (value.is_map()) {
    Json object = Json::object();
    for (const auto& entry : value.entries()) {
      object.add(entry.key,
                 yaml_json(entry.value, key.empty() ? entry.key : key + '.' + entry.key));
    }
    return object;
  }
  if (value.is_list()) {
    Json array = Json::array();
    for (const Yaml& item : value.items()) array.push(yaml_json(item, "[]"));
    return array;
  }
  const Parameter* parameter = Schema::get().find(key);
  if (parameter == nullptr || !parameter->is_numeric()) return scalar_json(value.text());
  const double number = parameter->parse(value);
  const bool whole =
      parameter->type == Parameter::Type::size || parameter->type == Parameter::Type::count;
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

/// Lists of rules or cables are cut short for people; CSV and JSON have all of them.
Cell yaml_cell(const Yaml& value) {
  constexpr std::size_t widest = 44;
  constexpr std::size_t longest_map = 120;
  const std::string text = value.dump_line();
  if (text.size() <= widest || value.is_scalar()) return text;
  if (value.is_list()) return {text, fmt::format("a list of {}", value.items().size())};
  return {text, text.size() > longest_map ? text.substr(0, longest_map) + "..." : text};
}

std::string transports_text(const std::vector<Transport>& transports) {
  std::vector<std::string_view> names;
  names.reserve(transports.size());
  for (const auto transport : transports) names.emplace_back(transport->name);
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
  const Yaml& table = native.sets ? native.sets : native.values;
  if (!table || table.entries().size() > most) return "";
  std::vector<std::string_view> words;
  for (const auto& entry : table.entries()) words.emplace_back(entry.key);
  return join(words, " ");
}

/// The first line of its `description`.
std::string builtin_summary(const Builtin& builtin) {
  const Yaml document = load_builtin(builtin);
  Yaml description = document.find("description");
  if (!description) description = document.find("about");
  return description ? std::string(split(trim(description.text()), '\n').front()) : "";
}

}  // namespace

Document builtins_document(std::string_view kind) {
  Table table({"kind", "name", "description"});
  for (const Builtin& builtin : builtins()) {
    if (kind.empty() || builtin.kind == kind)
      table.add({builtin.kind, builtin.name, builtin_summary(builtin)});
  }
  return Document().table("builtins", std::move(table), In::all);
}

Document platform_document(const Platform& platform) {
  const Wiring& wiring = platform.params().fabric.topology->wiring();
  Table table({"key", "value", "from", "origin", "detail"});
  std::vector<Yaml::Entry> entries;
  Json origins = Json::object();
  for (const auto& [key, value, origin] : platform.values()) {
    const std::string kind(name_of(origin.kind));
    table.add({key, yaml_cell(value), origin.from, kind, origin.detail});
    entries.push_back({key, value});
    origins.add(key,
                Json::object({{"origin", kind}, {"detail", origin.detail}, {"from", origin.from}}));
  }
  Document document;
  document.lines(platform.name() + " " + counts_text(platform)).table(std::move(table), In::all);
  document.data("kind", "platform").data("name", platform.name());
  document.later(In::json, [entries](Document& json) {
    for (const auto& section : nest(entries))
      json.data(section.key, yaml_json(section.value, section.key));
  });
  document.data("counts", Json::object({{"nodes", wiring.nodes()},
                                        {"switches", wiring.switches()},
                                        {"cables", wiring.cables()}}));
  document.data("origins", std::move(origins));
  return document;
}

Document part_document(const std::string& kind, const Yaml& reference) {
  PartFiles files;
  const auto part = load_part(kind, reference, files);
  Table values(
      {"key", {"value", In::people | In::csv}, {"value", In::json}, "when", "origin", "detail"});
  for (const Group& group : groups_in_force(*part)) {
    for (const Assignment& one : group.assignments) {
      values.add({one.key, yaml_cell(one.value), yaml_json(one.value, one.key), condition_of(group),
                  name_of(group.origin.kind), group.origin.detail});
    }
  }
  Table names({{"name", "the library's name"}, "key", "unit", "when", {"values", "takes"}});
  for (const NativeName& native : names_taken(*part, files)) {
    names.add({native.name,
               native.sets || native.carriers ? "the path" : native.key,
               native.unit,
               transports_text(native.transports),
               {native.values ? yaml_json(native.values) : Json::object(), words_taken(native)}});
  }
  Document document;
  document.data("kind", kind).data("name", part->name);
  document.table("values", std::move(values), In::all).table("names", std::move(names));
  return document;
}

Document yaml_document(const Yaml& yaml) {
  Table leaves({"key", "value"});
  add_leaves(yaml, "", leaves);
  Document document;
  document.preformatted(source_of(yaml)).table(std::move(leaves), In::csv);
  document.later(In::json, [yaml](Document& json) {
    for (const auto& one : yaml.entries()) json.data(one.key, yaml_json(one.value, one.key));
  });
  return document;
}

std::string counts_text(const Platform& platform) {
  const Wiring& wiring = platform.params().fabric.topology->wiring();
  return fmt::format("(nodes: {}, switches: {}, cables: {})", wiring.nodes(), wiring.switches(),
                     wiring.cables());
}

std::string source_of(const Yaml& yaml) {
  for (const Builtin& builtin : builtins()) {
    if (builtin_file(builtin) == yaml.where().file) return std::string(builtin.text);
  }
  return yaml.dump();
}

}  // namespace weft
