#include "platforms/native_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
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

void add_meaning(const std::string& name, const Yaml& meaning, std::vector<NativeName>& names) {
  NativeName native{.name = name};
  Yaml keys = meaning;
  if (meaning.is_map()) {
    meaning.allow_only({"key", "unit", "transports", "values", "lacks", "words", "unless"});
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

Yaml special_meaning(const NativeName& native, const Yaml& value) {
  return native.words && value.is_scalar() ? native.words.find(value.text()) : Yaml();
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
  if (values) {
    const Yaml meant = values.find(trim(value.text()));
    if (!meant) refuse_word(*this, value);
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
    const bool has_names =
        builtin.kind == "library" || builtin.kind == "collectives" || builtin.kind == "provider";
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
