#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "platforms/import/devices.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

std::optional<int> take_port(std::string_view& rest) {
  const std::string_view digits = take_between(rest, '[', ']').value_or("");
  int port = 0;
  if (!read_whole(digits, port)) return std::nullopt;
  return port;
}

/// The role of the record that `line` starts, as in: Switch 36 "S-0002c90200417670" # "its name".
std::optional<Device::Role> record_role(std::string_view line) {
  const std::vector<std::string_view> lead = split_words(line.substr(0, line.find('"')));
  if (line.find('"') == line.npos || lead.size() != 2 || !is_digit(lead[1].front())) return {};
  if (same_word(lead[0], "switch")) return Device::Role::switch_chip;
  if (same_word(lead[0], "ca") || same_word(lead[0], "hca")) return Device::Role::adapter;
  if (same_word(lead[0], "rt")) return Device::Role::other;
  return std::nullopt;
}

/// "qdr-4x" for the "4xQDR" that follows the last quotation in a port's line; "" if there is none.
std::string link_of(std::string_view line, const Location& where) {
  for (const std::string_view word : split_words(line.substr(line.rfind('"') + 1))) {
    const std::string lower = lowercase(word);
    const std::size_t times = lower.find_first_not_of("0123456789");
    if (times == 0 || times == lower.npos || lower[times] != 'x') continue;
    if (lower.ends_with('?')) return "";  // a speed newer than the tool
    std::string link = lower.substr(times + 1) + "-" + lower.substr(0, times + 1);
    if (infiniband_rate(link)) return link;
    throw InputError(
        where, fmt::format("{} is not a known width and speed, such as 4xEDR", in_quotes(word)));
  }
  return "";
}

void read_plug(std::string_view line, const Location& where, Device& device) {
  std::string_view rest = line;
  const std::optional<int> port = take_port(rest);
  const std::optional<std::string_view> far_device = take_between(rest, '"', '"');
  const std::optional<int> far_port = take_port(rest);
  if (!port || !far_device || !far_port) {
    throw InputError(where,
                     "a port's line should start like [1] \"S-0002c90200417670\"[7]; "
                     "is the file cut short, or are its lines wrapped?");
  }
  device.plugs[*port] = {std::string(*far_device), *far_port, link_of(line, where), where.line};
}

Devices read_devices(std::string_view text, const std::string& file) {
  Devices devices;
  Device* current = nullptr;
  std::string system;
  Location where{file, 0};
  for (std::string_view line : split(text, '\n')) {
    ++where.line;
    line = trim(line);
    if (same_word(line.substr(0, line.find('=')), "sysimgguid")) {
      system = lowercase(split_words(line).front());
      if (system.ends_with("=0x0")) system.clear();
    } else if (const std::optional<Device::Role> role = record_role(line)) {
      const std::string id(take_between(line, '"', '"').value_or(""));
      const std::size_t start = line.find('"') + 1;
      const std::string_view description =
          start == 0 ? "" : line.substr(start, line.rfind('"') - start);
      const auto [place, fresh] = devices.emplace(
          id, Device{*role, std::string(trim(description)), std::exchange(system, "")});
      if (!fresh)
        throw InputError(
            where,
            fmt::format("{} has a second record; keep one run's output in a file", in_quotes(id)));
      current = &place->second;
    } else if (current != nullptr && line.starts_with('[') && line.find('"') != line.npos) {
      read_plug(line, where, *current);
    }
  }
  return devices;
}

bool is_ibnetdiscover(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'),
                             [](std::string_view line) { return record_role(line).has_value(); });
}

FabricSurvey read_ibnetdiscover(std::string_view text, const std::string& file,
                                const TreeAssumptions& assume) {
  return survey_devices(read_devices(text, file), file, assume);
}

}  // namespace

extern const FabricFormat ibnetdiscover_format{
    "the output of ibnetdiscover", " (run without -p or -l), which has Switch and Ca records",
    is_ibnetdiscover, read_ibnetdiscover};

}  // namespace weft
