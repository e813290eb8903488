#include "input/documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "input/files.hpp"
#include "input/packed_yaml.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::string_view builtin_prefix = "builtin:";

bool is_of(const Builtin& builtin, const std::vector<std::string_view>& kinds) {
  return std::ranges::find(kinds, builtin.kind) != kinds.end();
}

std::string advice_on(const std::string& name, const std::string& path,
                      const std::vector<std::string_view>& kinds) {
  if (is_file(path + ".yaml")) return fmt::format("did you mean '{}.yaml'?", name);
  std::vector<std::string_view> names;
  for (const auto& builtin : builtins()) {
    if (is_of(builtin, kinds)) {
      names.push_back(builtin.name);
    } else if (same_word(builtin.name, name)) {
      return fmt::format("that is the name of a built-in {}", builtin.kind);
    }
  }
  const bool is_path = name.find('/') != std::string::npos || name.ends_with(".yaml");
  return is_path ? "check the path" : suggest(name, names);
}

}  // namespace

std::vector<std::string_view> builtin_kinds() {
  std::vector<std::string_view> kinds;
  for (const auto& builtin : builtins()) {
    if (kinds.empty() || kinds.back() != builtin.kind) kinds.push_back(builtin.kind);
  }
  return kinds;
}

const Builtin* find_builtin(std::string_view name, const std::vector<std::string_view>& kinds) {
  for (const auto kind : kinds) {
    for (const auto& builtin : builtins()) {
      if (builtin.kind == kind && same_word(builtin.name, name)) return &builtin;
    }
  }
  return nullptr;
}

std::string builtin_file(const Builtin& builtin) {
  return fmt::format("{}{}/{}.yaml", builtin_prefix, builtin.kind, builtin.name);
}

Yaml load_builtin(const Builtin& builtin) {
  static std::mutex mutex;
  static std::map<const Builtin*, Yaml> unpacked;
  const std::lock_guard lock(mutex);
  Yaml& document = unpacked[&builtin];
  if (!document) document = unpack(builtin.packed, builtin_file(builtin));
  return document;
}

bool is_builtin(const Location& where) {
  return where.file.starts_with(builtin_prefix);
}

Yaml builtin_reference(std::string name) {
  return Yaml::scalar(std::move(name), {std::string(builtin_prefix)});
}

std::string document_name(const Yaml& document) {
  std::string name = document.where().file;
  name.erase(0, name.rfind('/') + 1);
  if (name.ends_with(".yaml") || name.ends_with(".yml")) name.erase(name.rfind('.'));
  return name;
}

void check_format(const Yaml& document) {
  if (document.is_blank()) document.refuse("this is empty; expected 'format: 1' and more keys");
  const Yaml format = document.find("format");
  if (format && format.text() != "1" && format.text() != "1.0") {
    format.refuse(
        fmt::format("this version of Weft reads 'format: 1', not {}; is the file from a "
                    "later version?",
                    in_quotes(format.text())));
  }
}

Yaml load_document(const std::string& name_or_path, const std::vector<std::string_view>& kinds,
                   const Location& named_at) {
  const std::string path = resolve_path(name_or_path, named_at);
  Yaml document;
  if (!is_builtin(named_at) && is_file(path)) {
    document = Yaml::parse(read_text(path, named_at), input_name(path));
  } else if (const Builtin* builtin = find_builtin(name_or_path, kinds)) {
    document = load_builtin(*builtin);
  } else {
    constexpr std::size_t most_kinds_named = 3;
    const std::string what = kinds.size() > most_kinds_named ? "" : " " + join(kinds, " or ");
    throw InputError(named_at,
                     fmt::format("there is no file '{}' and no built-in{} named {}; {}", path, what,
                                 in_quotes(name_or_path), advice_on(name_or_path, path, kinds)));
  }
  check_format(document);
  return document;
}

}  // namespace weft
