#include "analysis/explain/platform_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/link_name.hpp"
#include "platforms/part.hpp"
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

bool has_mechanism(std::string_view key) {
  const Parameter* parameter = Schema::get().find(key);
  return parameter != nullptr && !parameter->mechanism.empty();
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

Setting setting_improved(const std::string& key, const Platform& platform, double factor) {
  const bool is_time = Schema::get().at(key).type == Parameter::Type::time;
  return setting_near(key, platform.number(key) * (is_time ? 1 / factor : factor));
}

std::vector<Setting> link_alone(const Platform& platform, const std::string& link) {
  std::vector<Setting> settings{setting_of("network.link", link)};
  const Wiring& wiring = platform.params().fabric.topology->wiring();
  const bool listed =
      same_word(value_in(platform, "network.topology").require("kind").text(), "graph");
  if (wiring.split() != links_on_a_port(link) && wiring.switches() > 0 && !listed)
    settings.push_back(setting_of("network.topology.split", std::to_string(wiring.split())));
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

std::string native_setting(const Platform& platform, const Setting& setting) {
  const Parameter* parameter = Schema::get().find(setting.key);
  const bool is_nccl = is_gpu_key(setting.key);
  const char* kind = is_nccl ? "nccl" : "library";
  const std::string library = is_nccl ? nccl_part_for(value_in(platform, keys::nccl)).text()
                                      : value_text(platform, keys::library);
  if (is_nccl && parameter != nullptr && !parameter->is_scalar()) {
    const std::string name = platform.native_name(setting.key);
    return name.empty()
               ? ""
               : name + (setting.value.text() == "all" ? " unset" : "=" + setting.value.text());
  }
  if (parameter == nullptr || !parameter->is_scalar() || find_builtin(library, {kind}) == nullptr) {
    return "";
  }
  const double value = parameter->parse(setting.value);
  PartFiles files;
  std::string found;
  for (const NativeName& native : load_part(kind, builtin_reference(library), files)->names) {
    if (native.key != setting.key || !allows(native.transports, platform.params().transport))
      continue;
    if (native.values) {
      for (const auto& word : native.values.entries()) {
        if (parameter->parse(word.value) == value) return native.name + "=" + word.key;
      }
    } else if (parameter->is_numeric() && found.empty()) {
      const double unit = find_unit(native.unit).value_or(Unit{Dimension::number, 1}).factor;
      found = fmt::format("{}={:.0f}", native.name, std::ceil(value / unit));
    }
  }
  return found;
}

}  // namespace weft
