#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// The value in force for `key`, as a user would write it; absent if it has none or does not apply.
Yaml value_in(const Platform& platform, std::string_view key);
/// The same on one line, or "".
std::string value_text(const Platform& platform, std::string_view key);

bool has_mechanism(std::string_view key);

/// `key` set as --set would take `value`.
Setting setting_of(std::string key, const std::string& value);
/// A numeric key at `value`, or at the nearest that it allows.
Setting setting_near(const std::string& key, double value);
/// A time `factor` times shorter, or any other number as much greater.
Setting setting_improved(const std::string& key, const Platform& platform, double factor);

/// Another link under the same adapter and switches, which otherwise may follow the link.
std::vector<Setting> link_alone(const Platform& platform, const std::string& link);
std::vector<Setting> link_scaled(const Platform& platform, double factor);

/// As the platform's library takes it, such as "VIADEV_USE_SRQ=0"; "" if it has no way to say it.
std::string native_setting(const Platform& platform, const Setting& setting);

}  // namespace weft
