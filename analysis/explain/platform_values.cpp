#include "analysis/explain/platform_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/cluster_params.hpp"
#include "platforms/schema.hpp"

namespace weft {

Yaml value_in(const Platform& platform, std::string_view key) {
  const std::vector<ResolvedValue> values = platform.values();
  const auto found = std::ranges::find(values, key, &ResolvedValue::key);
  return found == values.end() ? Yaml() : found->value;
}

std::string value_text(const Platform& platform, std::string_view key) {
  const Yaml value = value_in(platform, key);
  return value ? value.dump_line() : "";
}

Setting setting_of(std::string key, const std::string& value) {
  return {std::move(key), Yaml::argument(value, {"explain"})};
}

Setting setting_near(const std::string& key, double value) {
  const Parameter& parameter = Schema::get().at(key);
  const bool whole =
      parameter.type == Parameter::Type::size || parameter.type == Parameter::Type::count;
  const double allowed = std::clamp(value, parameter.least, parameter.most);
  return setting_of(key, parameter.text_of(whole ? std::round(allowed) : allowed));
}

std::vector<Setting> link_alone(const Platform& platform, const std::string& link) {
  std::vector<Setting> settings{setting_of("network.link", link)};
  const Platform relinked = platform.with(settings);
  for (const char* part : {"network.adapter", "network.switch"}) {
    const std::string name = value_text(platform, part);
    if (!name.empty() && name != value_text(relinked, part))
      settings.push_back(setting_of(part, name));
  }
  return settings;
}

std::vector<Setting> link_scaled(const Platform& platform, double factor) {
  const double rate = platform.params().fabric.link_rate.in_bytes_per_second() * factor;
  constexpr double fastest_link = 1e5;  // Gb/s
  return link_alone(platform, fmt::format("{:g}Gb/s", std::min(rate * 8 / 1e9, fastest_link)));
}

std::string setting_name(const std::string& key, const std::string& native_name) {
  return native_name.empty() ? key : fmt::format("{} ({})", native_name, key);
}

}  // namespace weft
