#include "analysis/store/input_keys.hpp"

#include <fmt/core.h>

#include "analysis/store/digest.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

/// With the line of each value, since results quote lines.
void spell_with_lines(const Yaml& value, std::string& text) {
  text += fmt::format("@{}", value.where().line);
  if (value.is_list()) {
    for (const Yaml& item : value.items()) spell_with_lines(item, text);
  } else if (value.is_map()) {
    for (const auto& entry : value.entries()) spell_with_lines(entry.value, text);
  }
}

std::string scenario_digest(const Definition& definition) {
  std::string text = definition.document.where().file;
  for (const auto& entry : definition.document.entries()) {
    // A point carries its own swept values, so a sweep can grow and keep what it has.
    if (same_word(entry.key, "sweep")) continue;
    text += fmt::format("\n{}: {}", entry.key, entry.value.dump());
    spell_with_lines(entry.value, text);
  }
  for (const Axis& axis : definition.axes) {
    text += fmt::format("\n{}@{} {} {}", axis.key, axis.where.line, axis.values.size() > 1,
                        axis.settings.empty());
  }
  if (definition.trace) {
    for (const std::string& file : definition.trace->files()) {
      text += "\n" + file + file_digest(file);
    }
  }
  return text_digest(text);
}

std::string platform_digest(const Platform& platform) {
  std::string text = platform.name() + "\n" + platform.to_file().dump();
  // The file rounds fitted values.
  for (const Parameter& parameter : Schema::get().parameters()) {
    if (parameter.is_scalar()) text += fmt::format("{} ", parameter.get(platform.params()));
  }
  for (const std::string& notice : platform.notices()) text += notice;
  return text_digest(text);
}

std::string settings_line(const std::vector<Setting>& settings) {
  std::vector<Yaml> pairs;
  pairs.reserve(settings.size());
  for (const auto& [key, value] : settings) pairs.push_back(Yaml::map({{key, value}}));
  return Yaml::list(std::move(pairs)).dump_line();
}

}  // namespace

template <class Make>
std::string InputKeys::remembered(const void* subject, std::string variant, Make make) {
  const std::lock_guard lock(mutex_);
  std::string& digest = digests_[{subject, std::move(variant)}];
  if (digest.empty()) digest = make();
  return digest;
}

std::string InputKeys::key(const Platform& platform, const Scenario& scenario, const Point& point,
                           std::uint64_t seed) {
  const Definition& definition = scenario.definition();
  const std::vector<Setting> settings = scenario.platform_settings(point);
  return fmt::format("scenario: {} {}\nplatform: {}\nswept: {}\nimplied: {}\nset: {}\nseed: {}\n",
                     scenario.name(),
                     remembered(&definition, "", [&] { return scenario_digest(definition); }),
                     remembered(&platform.params(), settings_line(settings),
                                [&] { return platform_digest(platform.with(settings)); }),
                     settings_line(point.swept), settings_line(point.implied),
                     settings_line(point.overrides), seed);
}

}  // namespace weft
