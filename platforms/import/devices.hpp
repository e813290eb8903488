#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "platforms/import/survey.hpp"

namespace weft {

// What the readers of InfiniBand's tools share.

/// The far end of a port's cable.
struct Plug {
  std::string device;
  int port = 0;
  std::string link;
  int line = 0;
  std::string could_be;
};

struct Device {
  enum class Role : std::uint8_t { adapter, switch_chip, other };

  Role role = Role::other;
  std::string description;
  std::string system;  // the system image GUID, which the functions of one card share
  std::map<int, Plug> plugs;
  std::string name;  // of the switch or host; "" if it is left out
};
/// By a GUID or the like, which names a device that has no name of its own.
using Devices = std::map<std::string, Device>;

/// Checks that the ends of each cable agree, gathers adapters into hosts, and names everything.
FabricSurvey survey_devices(Devices devices, const std::string& file,
                            const TreeAssumptions& assume);

bool is_digit(char c);
/// Takes what lies between the next `open` and `close` from the front of `rest`.
std::optional<std::string_view> take_between(std::string_view& rest, char open, char close);

}  // namespace weft
