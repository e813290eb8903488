#include "platforms/native_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/quantity.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/assignment.hpp"

namespace weft {
namespace {

/// The parameter that `key` is, or lies inside; null if there is none.
const Parameter* parameter_of(std::string_view key) {
  if (const Parameter* parameter = Schema::get().find(key)) return parameter;
  for (const Parameter& outer : Schema::get().parameters()) {
    if (!outer.fields.empty() && key.starts_with(outer.key + '.')) return &outer;
  }
  return nullptr;
}

std::string read_key(const Yaml& written) {
  std::string key = lowercase(written.text());
  const Parameter* parameter = parameter_of(key);
  if (parameter == nullptr) {
    written.refuse(fmt::format("unknown key {}; {}", in_quotes(written.text()),
                               Schema::get().suggest_key(key)));
  }
  if (parameter->type == Parameter::Type::part || key == keys::transport) {
    written.refuse(fmt::format("a library cannot have its own name for {}", key));
  }
  return key;
}

NativeName read_path_name(const std::string& name, const Yaml& meaning) {
  meaning.allow_only({"transports", meaning.find("sets") ? "sets" : "carriers"});
  NativeName native{.name = name,
                    .transports = read_transports(meaning.find("transports")),
                    .sets = meaning.find("sets"),
                    .carriers = meaning.find("carriers")};
  if (native.carriers) {
    native.carriers.allow_only(
        {"rdma", "part_of_rdma", "tcp", "shared_memory", "part_of_shared_memory", "all", "others"});
  }
  for (const auto& word : native.sets ? native.sets.entries() : std::vector<Yaml::Entry>()) {
    for (const auto& entry : word.value.entries()) {
      if (Schema::get().find(entry.key) == nullptr)
        entry.value.refuse(fmt::format("unknown key {}; {}", in_quotes(entry.key),
                                       Schema::get().suggest_key(entry.key)));
    }
  }
  return native;
}

void add_meaning(const std::string& name, const Yaml& meaning, std::vector<NativeName>& names) {
  NativeName native{.name = name};
  Yaml keys = meaning;
  if (meaning.is_map() && (meaning.find("sets") || meaning.find("carriers"))) {
    return names.push_back(read_path_name(name, meaning));
  }
  if (meaning.is_map()) {
    meaning.allow_only({"key", "unit", "transports", "values", "lacks", "words", "unless", "idle",
                        "ranges", "true_from", "component"});
    if (const Yaml idle = meaning.find("idle"))
      return names.push_back({.name = name, .idle = idle.text()});
    if (const Yaml flag = meaning.find("ranges"))
      native.takes_ranges = parse_flag(flag.text(), flag.where());
    if (const Yaml least = meaning.find("true_from"))
      native.true_from = static_cast<int>(parse_integer(least.text(), least.where()));
    if (const Yaml component = meaning.find("component")) native.component = component.text();
    keys = meaning.require("key");
    native.transports = read_transports(meaning.find("transports"));
    native.values = meaning.find("values");
    for (const Yaml& word : one_or_more(meaning.find("lacks"))) native.lacks.push_back(word.text());
    native.words = meaning.find("words");
    if (const Yaml unless = meaning.find("unless")) native.unless = unless.text();
    if (const Yaml unit = meaning.find("unit")) {
      if (!find_unit(unit.text())) unit.refuse("expected a unit, such as KiB or us");
      native.unit = unit.text();
    }
  }
  for (const Yaml& key : one_or_more(keys)) {
    native.key = read_key(key);
    names.push_back(native);
  }
}

void add_values(const std::string& name, const Yaml& meaning, std::vector<NativeName>& names) {
  meaning.allow_only({"more_values"});
  const auto old = std::ranges::find(names, name, &NativeName::name);
  if (old == names.end() || !old->values)
    meaning.refuse(fmt::format("{} inherits no values to add to; give its key and values", name));
  std::vector<Yaml::Entry> entries = old->values.entries();
  const Yaml more = meaning.require("more_values");
  entries.insert(entries.end(), more.entries().begin(), more.entries().end());
  old->values = Yaml::map(std::move(entries), meaning.where());
}

/// Whether `text` has a line that starts, after its indentation, with `name` and a colon.
bool lists(std::string_view text, std::string_view name) {
  const auto names = text.find("\nnames:");
  if (names == std::string_view::npos) return false;
  return std::ranges::any_of(split(text.substr(names), '\n'), [&](std::string_view line) {
    const auto colon = line.find(':');
    return line.starts_with("  ") && colon != std::string_view::npos &&
           same_name(line.substr(2, colon - 2), name) && trim(line.substr(colon + 1)) != "none";
  });
}

[[noreturn]] void refuse_word(const NativeName& native, const Yaml& value) {
  std::vector<std::string_view> words;
  for (const auto& entry : native.values.entries()) words.emplace_back(entry.key);
  if (native.words) {
    for (const auto& entry : native.words.entries()) words.emplace_back(entry.key);
  }
  const std::string& text = value.text();
  if (std::ranges::any_of(native.lacks, [&](const auto& word) { return same_word(word, text); })) {
    value.refuse(fmt::format("Weft does not model the algorithm {} of {}; it has {}",
                             in_quotes(text), native.name, join(words, ", ")));
  }
  // One number is no slip for another.
  const bool is_number = text.find_first_not_of("-0123456789") == std::string::npos;
  value.refuse(
      fmt::format("unknown value {} of {}; {}", in_quotes(text), native.name,
                  is_number ? "expected one of: " + join(words, ", ") : suggest(text, words)));
}

/// Whether `word` is one of the numbers of a key such as 13-30.
bool spans(std::string_view key, std::string_view word, const Yaml& value) {
  const auto is_number = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const auto number = [&](std::string_view text) {
    return parse_integer(std::string(text), value.where());
  };
  const auto ends = split(key, '-');
  return ends.size() == 2 && std::ranges::all_of(ends, is_number) && is_number(word) &&
         number(ends[0]) <= number(word) && number(word) <= number(ends[1]);
}

Yaml meaning_of(const NativeName& native, const Yaml& word) {
  const std::string_view text = trim(word.text());
  if (Yaml meant = native.values.find(text)) return meant;
  for (const auto& entry : native.values.entries()) {
    if (spans(entry.key, text, word)) return entry.value;
  }
  refuse_word(native, word);
}

/// One of Intel's conditions, such as 0-4096, 8 or 1024-max@16-32, as those of a rule.
std::vector<Yaml::Entry> read_range(std::string_view text, const Yaml& value) {
  const auto parts = split(text, '@');
  std::vector<Yaml::Entry> conditions;
  const auto number_in = [&](std::string_view word) {
    word = trim(word);
    if (word.empty() || parts.size() > 2 ||
        word.find_first_not_of("0123456789") != std::string_view::npos) {
      value.refuse(fmt::format(
          "cannot read the range {}; write bytes as in 1:0-4096;2, and ranks as in 1:0-4096@8-16",
          in_quotes(text)));
    }
    return std::min(parse_integer(std::string(word), value.where()), Bytes::limit().count());
  };
  const auto add = [&](const char* key, std::int64_t bound) {
    conditions.push_back({key, Yaml::scalar(std::to_string(bound), value.where()), value.where()});
  };
  const auto add_bounds = [&](std::string_view range, const char* from, const char* to, int more) {
    const auto dash = range.find('-');
    const std::int64_t first = number_in(range.substr(0, dash));
    const std::string_view last = dash == std::string_view::npos ? range : range.substr(dash + 1);
    add(from, first);
    if (same_word(trim(last), "max")) return;
    if (number_in(last) < first)
      value.refuse(
          fmt::format("the range {} is empty; put the lower bound first", in_quotes(text)));
    add(to, number_in(last) + more);
  };
  if (parts.size() == 1 || !trim(parts[0]).empty())
    add_bounds(parts[0], "bytes_from", "bytes_up_to", 0);
  if (parts.size() > 1) add_bounds(parts[1], "ranks_from", "ranks_below", 1);
  return conditions;
}

/// Intel's `1:0-4096,8192-16384;2` as a list of rules.
Yaml read_ranges(const NativeName& native, const Yaml& value) {
  std::vector<Yaml> rules;
  for (const std::string_view choice : split(value.text(), ';')) {
    if (trim(choice).empty() && !rules.empty()) continue;
    const auto colon = choice.find(':');
    Yaml meant =
        meaning_of(native, Yaml::scalar(std::string(choice.substr(0, colon)), value.where()));
    if (meant.is_scalar()) meant = Yaml::list({Yaml::map({{"use", meant}})});
    const bool always = colon == std::string_view::npos;
    for (const std::string_view range : split(always ? "" : choice.substr(colon + 1), ',')) {
      for (const Yaml& rule : meant.items()) {
        std::vector<Yaml::Entry> entries =
            always ? std::vector<Yaml::Entry>() : read_range(range, value);
        entries.insert(entries.end(), rule.entries().begin(), rule.entries().end());
        rules.push_back(Yaml::map(std::move(entries), value.where()));
      }
    }
  }
  return Yaml::list(std::move(rules), value.where());
}

/// Open MPI's lists name the components to use or, after a ^, those to leave out.
bool admits(std::string_view list, std::string_view component) {
  list = trim(list);
  const bool excludes = list.starts_with('^');
  const bool named = std::ranges::any_of(split(list.substr(excludes ? 1 : 0), ','), [&](auto name) {
    return same_word(trim(name), component);
  });
  return list.empty() || named != excludes;
}

Yaml special_meaning(const NativeName& native, const Yaml& value) {
  return native.words && value.is_scalar() ? native.words.find(trim(value.text())) : Yaml();
}

}  // namespace

bool NativeName::unsets(const Yaml& value) const {
  const Yaml meant = special_meaning(*this, value);
  return meant && meant.text() == "unset";
}

Yaml NativeName::translate(const Yaml& value) const {
  if (!value.is_scalar()) return value;
  if (const Yaml meant = special_meaning(*this, value))
    return Yaml::scalar(meant.text(), value.where());
  const auto flag = [&](bool on) { return Yaml::scalar(on ? "true" : "false", value.where()); };
  if (true_from > 0) return flag(parse_integer(value.text(), value.where()) >= true_from);
  if (!component.empty()) return flag(admits(value.text(), component));
  if (takes_ranges && value.text().find_first_of(":;") != std::string::npos)
    return read_ranges(*this, value);
  if (values) {
    const Yaml meant = meaning_of(*this, value);
    return meant.is_scalar() ? Yaml::scalar(meant.text(), value.where()) : meant;
  }
  const std::string& text = value.text();
  const auto digits = text.find_first_not_of("0123456789.");
  if (digits == std::string::npos) return Yaml::scalar(text + unit, value.where());
  if (parameter_of(key)->dimension() != Dimension::size && unit != "B") return value;
  if (same_word(text, "auto")) {
    value.refuse(
        fmt::format("{}=auto leaves the size to the library; leave it out for the profile's value, "
                    "or give a size such as 16K",
                    name));
  }
  // UCX turns a protocol off with a threshold of inf; this is the highest that an eager limit goes.
  if (same_word(text, "inf")) return Yaml::scalar("1GiB", value.where());
  // Libraries read 64K, 64kb and 2m as powers of two.
  const std::string rest = text.substr(digits + 1);
  const bool has_suffix = digits > 0 && text.find_first_of("kKmMgG") == digits &&
                          (rest.empty() || same_word(rest, "b"));
  return has_suffix ? Yaml::scalar(text.substr(0, digits + 1) + "iB", value.where()) : value;
}

void read_native_names(const Yaml& map, std::vector<NativeName>& names) {
  if (!map) return;
  if (map.is_scalar() && same_word(map.text(), "none")) return names.clear();
  for (const auto& entry : map.entries()) {
    if (entry.value.is_map() && entry.value.find("more_values")) {
      add_values(entry.key, entry.value, names);
      continue;
    }
    std::erase_if(names, [&](const NativeName& old) { return old.name == entry.key; });
    if (entry.value.is_scalar() && same_word(entry.value.text(), "none")) continue;
    for (const Yaml& meaning : one_or_more(entry.value)) add_meaning(entry.key, meaning, names);
  }
}

bool same_name(std::string_view a, std::string_view b) {
  const auto after = [](std::string_view name, std::string_view prefix) {
    return same_word(name.substr(0, prefix.size()), prefix) ? name.substr(prefix.size()) : "";
  };
  const auto respells = [&](std::string_view one, std::string_view other) {
    const std::string_view stem = after(one, "MPICH_");
    return !stem.empty() && same_word(stem, after(other, "MPIR_CVAR_"));
  };
  return same_word(a, b) || respells(a, b) || respells(b, a);
}

std::string_view without_mca_prefix(std::string_view name) {
  constexpr std::string_view prefix = "OMPI_MCA_";
  return same_word(name.substr(0, prefix.size()), prefix) ? name.substr(prefix.size()) : name;
}

std::vector<std::string_view> libraries_listing(std::string_view name) {
  std::vector<std::string_view> libraries;
  for (const auto& builtin : builtins()) {
    const bool has_names = builtin.kind == "library" || builtin.kind == "collectives" ||
                           builtin.kind == "provider" || builtin.kind == "nccl";
    if (has_names && lists(builtin.text, without_mca_prefix(name)))
      libraries.push_back(builtin.name);
  }
  return libraries;
}

bool may_be_native_name(std::string_view word) {
  if (word.find('.') != std::string_view::npos) return false;
  return word.find('_') != std::string_view::npos || !libraries_listing(word).empty();
}

}  // namespace weft
