#include "platforms/native_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/assignment.hpp"

namespace weft {
namespace {

std::string read_key(const Yaml& written) {
  std::string key = lowercase(written.text());
  const Parameter* parameter = Schema::get().find(key);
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
    meaning.allow_only({"key", "unit", "transports", "values", "words", "unless"});
    keys = meaning.require("key");
    native.transports = read_transports(meaning.find("transports"));
    native.values = meaning.find("values");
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
           same_word(line.substr(2, colon - 2), name) && trim(line.substr(colon + 1)) != "none";
  });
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
    std::vector<std::string_view> words;
    for (const auto& entry : values.entries()) words.emplace_back(entry.key);
    const Yaml& meant = values.entries()[value.choice(words)].value;
    return meant.is_scalar() ? Yaml::scalar(meant.text(), value.where()) : meant;
  }
  const std::string& text = value.text();
  const auto digits = text.find_first_not_of("0123456789.");
  if (digits == std::string::npos) return Yaml::scalar(text + unit, value.where());
  if (Schema::get().at(key).dimension() != Dimension::size) return value;
  if (same_word(text, "auto")) {
    value.refuse(
        fmt::format("{}=auto leaves the size to the library; leave it out for the profile's value, "
                    "or give a size such as 16K",
                    name));
  }
  // UCX turns a protocol off with a threshold of inf; this is the highest that an eager limit goes.
  if (same_word(text, "inf")) return Yaml::scalar("1GiB", value.where());
  // Libraries read 64K and 2m as powers of two.
  const bool has_suffix =
      digits > 0 && text.find_first_of("kKmMgG") == digits && digits + 1 == text.size();
  return has_suffix ? Yaml::scalar(text + "iB", value.where()) : value;
}

void read_native_names(const Yaml& map, std::vector<NativeName>& names) {
  if (!map) return;
  for (const auto& entry : map.entries()) {
    std::erase_if(names, [&](const NativeName& old) { return old.name == entry.key; });
    if (entry.value.is_scalar() && same_word(entry.value.text(), "none")) continue;
    for (const Yaml& meaning : one_or_more(entry.value)) add_meaning(entry.key, meaning, names);
  }
}

std::string_view without_mca_prefix(std::string_view name) {
  constexpr std::string_view prefix = "OMPI_MCA_";
  return same_word(name.substr(0, prefix.size()), prefix) ? name.substr(prefix.size()) : name;
}

std::vector<std::string_view> libraries_listing(std::string_view name) {
  std::vector<std::string_view> libraries;
  for (const auto& builtin : builtins()) {
    if (builtin.kind == "library" && lists(builtin.text, without_mca_prefix(name)))
      libraries.push_back(builtin.name);
  }
  return libraries;
}

bool may_be_native_name(std::string_view word) {
  if (word.find('.') != std::string_view::npos) return false;
  return word.find('_') != std::string_view::npos || !libraries_listing(word).empty();
}

}  // namespace weft
