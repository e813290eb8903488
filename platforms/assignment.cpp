#include "platforms/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/text.hpp"
#include "platforms/native_names.hpp"

namespace weft {
namespace {

constexpr std::array stated_origins = {Origin::Kind::source, Origin::Kind::calibration,
                                       Origin::Kind::assumed};

/// `a.b: value` as `{a: {b: value}}`.
Yaml nested_under(std::string_view path, Yaml value, const Location& where) {
  constexpr std::size_t deepest_key = 16;
  const auto words = split(path, '.');
  if (words.size() > deepest_key) {
    throw InputError(where, fmt::format("a key is past the limit of {} dots", deepest_key));
  }
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    value = Yaml::map({{std::string(*word), value, where}}, where);
  }
  return value;
}

/// A key that is not declared may still be a part's `name`, or lie inside a structured value.
bool flatten_inner(const Yaml::Entry& entry, const std::string& key, int layer,
                   std::vector<Assignment>& assignments) {
  for (const Parameter& outer : Schema::get().parameters()) {
    if (!key.starts_with(outer.key + '.')) continue;
    const std::string inner = entry.key.substr(outer.key.size() + 1);
    if (!outer.fields.empty()) {
      assignments.push_back(
          {&outer, outer.key, nested_under(inner, entry.value, entry.where), layer});
      return true;
    }
    if (outer.type == Parameter::Type::part && same_word(inner, "name")) {
      assignments.push_back({&outer, outer.key, entry.value, layer});
      return true;
    }
  }
  return false;
}

/// Linux's bonding driver takes a mode's number as well as its name.
Yaml named_bond_mode(const Yaml& value) {
  constexpr std::array modes{"balance-rr", "active-backup", "balance-xor", "broadcast",
                             "802.3ad",    "balance-tlb",   "balance-alb"};
  for (std::size_t number = 0; number < modes.size() && value.is_scalar(); ++number) {
    if (value.text() == std::to_string(number)) return Yaml::scalar(modes[number], value.where());
  }
  return value;
}

bool is_condition_or_origin(const std::string& key) {
  return same_word(key, "transports") || same_word(key, "from_ranks") ||
         same_word(key, "from_cores") || same_word(key, "case") ||
         std::ranges::any_of(stated_origins,
                             [&](auto kind) { return same_word(key, name_of(kind)); });
}

/// The count from which a group holds; 0 if it states none.
int read_least(const Yaml& map, const char* key) {
  constexpr std::int64_t most = std::int64_t{1} << 30;
  const Yaml least = map.find(key);
  if (!least) return 0;
  const auto count = parse_integer(least.text(), least.where());
  if (count < 1 || count > most)
    least.refuse(fmt::format("{} runs from 1 to a limit of {}", key, most));
  return static_cast<int>(count);
}

Group read_group(const Yaml& map, const std::string& from) {
  Group group{read_origin(map, from), read_transports(map.find("transports"))};
  if (group.origin.kind == Origin::Kind::user) {
    map.refuse("say where these values come from, with 'source', 'calibration' or 'assumed'");
  }
  if (const Yaml learnt_from = map.find("case")) {
    if (group.origin.kind != Origin::Kind::calibration)
      learnt_from.refuse("values that were learnt from a case go under 'calibration'");
    group.origin.learnt_from = learnt_from.text();
  }
  group.from_ranks = read_least(map, "from_ranks");
  group.from_cores = read_least(map, "from_cores");
  for (const auto& entry : map.entries()) {
    if (!is_condition_or_origin(entry.key)) flatten(entry, 0, group.assignments);
  }
  for (const auto& assignment : group.assignments) {
    if (assignment.parameter != nullptr) continue;
    assignment.value.refuse(
        fmt::format("'values' takes platform keys; write {} beneath 'mpi'", assignment.key));
  }
  return group;
}

}  // namespace

void flatten(const Yaml::Entry& entry, int layer, std::vector<Assignment>& assignments) {
  const Schema& schema = Schema::get();
  const std::string key = lowercase(entry.key);
  const bool is_section = schema.is_section(key);
  if (is_section && entry.value.is_map()) {
    for (const auto& [inner, value, where] : entry.value.entries()) {
      flatten({entry.key + '.' + inner, value, where}, layer, assignments);
    }
  } else if (const Parameter* parameter = schema.find(key)) {
    assignments.push_back(
        {parameter, key, key == "network.bonding.mode" ? named_bond_mode(entry.value) : entry.value,
         layer});
  } else if (is_section) {
    if (entry.value.is_blank()) return;
    throw InputError(entry.where, fmt::format("'{}' holds keys, not one value; {}", key,
                                              schema.suggest_key(key + '.')));
  } else if (!flatten_inner(entry, key, layer, assignments)) {
    const std::string name = key.starts_with("mpi.") ? entry.key.substr(4) : entry.key;
    if (!may_be_native_name(name)) {
      throw InputError(entry.where, fmt::format("unknown key {}; {}", in_quotes(entry.key),
                                                schema.suggest_key(key)));
    }
    assignments.push_back({nullptr, std::string(without_mca_prefix(name)), entry.value, layer});
  }
}

std::vector<Yaml::Entry> nest(const std::vector<Yaml::Entry>& dotted) {
  std::vector<Yaml::Entry> tree;
  for (const auto& entry : dotted) {
    std::vector<std::string> path;
    std::size_t start = 0;
    for (auto dot = entry.key.find('.');
         dot != std::string::npos && Schema::get().find(entry.key.substr(0, dot)) == nullptr;
         dot = entry.key.find('.', start)) {
      path.push_back(entry.key.substr(start, dot - start));
      start = dot + 1;
    }
    Yaml branch = Yaml::map({{entry.key.substr(start), entry.value}});
    for (auto word = path.rbegin(); word != path.rend(); ++word) {
      branch = Yaml::map({{*word, branch}});
    }
    tree = std::vector(merge(Yaml::map(std::move(tree)), branch).entries());
  }
  return tree;
}

Yaml merge(const Yaml& under, const Yaml& over) {
  if (!under.is_map() || !over.is_map()) return over;
  std::map<std::string, std::size_t> places;
  std::vector<Yaml::Entry> entries = under.entries();
  for (std::size_t i = 0; i < entries.size(); ++i) places[lowercase(entries[i].key)] = i;
  for (const auto& entry : over.entries()) {
    const auto place = places.find(lowercase(entry.key));
    if (place == places.end()) {
      entries.push_back(entry);
    } else {
      Yaml::Entry& old = entries[place->second];
      old = {entry.key, merge(old.value, entry.value), entry.where};
    }
  }
  return Yaml::map(std::move(entries), over.where());
}

bool Group::holds(Transport transport, int ranks, std::int64_t cores) const {
  return allows(transports, transport) && ranks >= from_ranks && cores >= from_cores;
}

std::vector<Group> read_groups(const Yaml& values, const std::string& from) {
  std::vector<Group> groups;
  for (const Yaml& map : one_or_more(values)) groups.push_back(read_group(map, from));
  return groups;
}

Yaml write_group(const Group& group) {
  std::vector<Yaml::Entry> entries = {
      {std::string(name_of(group.origin.kind)), Yaml::scalar(group.origin.detail)}};
  if (!group.origin.learnt_from.empty())
    entries.push_back({"case", Yaml::scalar(group.origin.learnt_from)});
  std::vector<Yaml> names;
  names.reserve(group.transports.size());
  for (const auto transport : group.transports)
    names.push_back(Yaml::scalar(std::string(transport->name)));
  if (!names.empty()) entries.push_back({"transports", Yaml::list(names)});
  if (group.from_ranks > 0) {
    entries.push_back({"from_ranks", Yaml::scalar(std::to_string(group.from_ranks))});
  }
  if (group.from_cores > 0) {
    entries.push_back({"from_cores", Yaml::scalar(std::to_string(group.from_cores))});
  }
  Yaml map = Yaml::map(std::move(entries));
  for (const auto& one : group.assignments) map = merge(map, Yaml::map({{one.key, one.value}}));
  return map;
}

Origin read_origin(const Yaml& map, const std::string& from) {
  Origin origin{.from = from};
  for (const auto kind : stated_origins) {
    const Yaml detail = map.find(name_of(kind));
    if (!detail) continue;
    if (origin.kind != Origin::Kind::user) {
      detail.refuse("give only one of 'source', 'calibration' and 'assumed' here");
    }
    origin = {kind, detail.text(), from};
  }
  return origin;
}

std::vector<Transport> read_transports(const Yaml& names) {
  std::vector<Transport> transports;
  for (const Yaml& name : one_or_more(names)) transports.push_back(read_transport(name));
  return transports;
}

bool allows(const std::vector<Transport>& transports, Transport transport) {
  return transports.empty() || std::ranges::find(transports, transport) != transports.end();
}

std::vector<Yaml> one_or_more(const Yaml& value) {
  if (!value || value.is_blank()) return {};
  return value.is_list() ? value.items() : std::vector{value};
}

}  // namespace weft
