#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "input/text.hpp"
#include "platforms/import/survey.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

enum class Role : std::uint8_t { adapter, switch_chip, other };

/// The far end of a port's cable.
struct Plug {
  std::string device;
  int port = 0;
  std::string link;
  int line = 0;
};

/// One record of the file.
struct Device {
  Role role = Role::other;
  std::string description;
  std::string system;  // the system image GUID, which the functions of one card share
  std::map<int, Plug> plugs;
  std::string name;  // of the switch or host; "" if it is left out
};
using Devices = std::map<std::string, Device>;

bool is_digit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

/// Takes what lies between the next `open` and `close` from the front of `rest`.
std::optional<std::string_view> take_between(std::string_view& rest, char open, char close) {
  const std::size_t start = rest.find(open);
  const std::size_t end = start == rest.npos ? start : rest.find(close, start + 1);
  if (end == rest.npos) return std::nullopt;
  const std::string_view inside = rest.substr(start + 1, end - start - 1);
  rest.remove_prefix(end + 1);
  return inside;
}

std::optional<int> take_port(std::string_view& rest) {
  const std::string_view digits = take_between(rest, '[', ']').value_or("");
  int port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return port;
}

/// The role of the record that `line` starts, as in: Switch 36 "S-0002c90200417670" # "its name".
std::optional<Role> record_role(std::string_view line) {
  const std::vector<std::string_view> lead = split_words(line.substr(0, line.find('"')));
  if (line.find('"') == line.npos || lead.size() != 2 || !is_digit(lead[1].front())) return {};
  if (same_word(lead[0], "switch")) return Role::switch_chip;
  if (same_word(lead[0], "ca") || same_word(lead[0], "hca")) return Role::adapter;
  if (same_word(lead[0], "rt")) return Role::other;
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
    } else if (const std::optional<Role> role = record_role(line)) {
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

/// Checks that the two ends of each cable agree, and fills in an end that is not listed.
void match_ends(Devices& devices, const std::string& file) {
  for (auto& [id, device] : devices) {
    for (const auto& [port, plug] : device.plugs) {
      const auto far = devices.find(plug.device);
      if (far == devices.end()) {
        throw InputError({file, plug.line},
                         fmt::format("{} has no record of its own; is the file cut short?",
                                     in_quotes(plug.device)));
      }
      const Plug& back =
          far->second.plugs.try_emplace(plug.port, Plug{id, port, plug.link, plug.line})
              .first->second;
      if (back.device == id && back.port == port) continue;
      throw InputError({file, plug.line},
                       fmt::format("line {} gives port {} of {} another cable; run ibnetdiscover "
                                   "again while the fabric is steady",
                                   back.line, plug.port, in_quotes(plug.device)));
    }
  }
}

/// The host in a description such as "node17 HCA-1" or "node17 mlx5_0". It is "" for an adapter
/// that has only its maker's description.
std::string host_in(const std::string& description) {
  const std::vector<std::string_view> parts = split_words(description);
  if (parts.empty() || parts.size() > 2 || parts[0].starts_with("HCA-")) return "";
  if (parts.size() == 2 && std::ranges::none_of(parts[1], is_digit)) return "";
  return std::string(parts[0]);
}

/// The name in a managed switch's "MF0;name:SX6036/U1", or else the whole description.
std::string switch_in(std::string_view description) {
  std::string_view rest = description;
  return std::string(take_between(rest, ';', ':').value_or(description));
}

/// Sorts "n9" before "n10".
std::string natural_key(std::string_view name) {
  constexpr std::size_t width = 20;
  std::string key;
  while (!name.empty()) {
    const auto digits =
        static_cast<std::size_t>(std::ranges::find_if_not(name, is_digit) - name.begin());
    if (digits > 0) key.append(width - std::min(width, digits), '0');
    key += lowercase(name.substr(0, std::max<std::size_t>(digits, 1)));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

class Surveyor {
 public:
  explicit Surveyor(Devices devices) : devices_(std::move(devices)) {}

  Survey survey() && {
    name_hosts();
    name_switches();
    add_nodes();
    add_trunks();
    return std::move(survey_);
  }

 private:
  void tell(int count, std::string_view what) {
    if (count > 0) survey_.notices.push_back(fmt::format("{}: {}", what, count));
  }

  void name_hosts() {
    std::map<std::string, int> uses;
    for (const auto& [id, device] : devices_) ++uses[device.description];
    // Two adapters of one host differ in their descriptions, so a repeated one is some default.
    std::set<std::string> defaults{""};
    for (const auto& [description, count] : uses) {
      if (count > 1) defaults.insert(host_in(description));
    }
    std::map<std::string, std::string> system_names;
    int left_out = 0;
    int unnamed = 0;
    for (auto& [id, device] : devices_) {
      if (device.role == Role::switch_chip) continue;
      if (device.role == Role::other ||
          lowercase(device.description).ends_with("aggregation node")) {
        ++left_out;
        continue;
      }
      device.name = host_in(device.description);
      if (defaults.contains(device.name)) {
        device.name =
            device.system.empty() ? id : system_names.try_emplace(device.system, id).first->second;
        ++unnamed;
      }
      hosts_[device.name].push_back(&device);
    }
    tell(left_out, "switches' aggregation nodes and routers, left out");
    tell(unnamed, "adapters with no host's name, each taken for a node and named by its GUID");
  }

  void name_switches() {
    std::map<std::string, int> uses{{"", 1}};
    for (const auto& [id, device] : devices_) {
      if (device.role == Role::switch_chip) ++uses[switch_in(device.description)];
    }
    for (auto& [id, device] : devices_) {
      if (device.role != Role::switch_chip) continue;
      device.name = switch_in(device.description);
      if (uses[device.name] > 1 || hosts_.contains(device.name)) device.name = id;
      survey_.switches.push_back(device.name);
    }
    std::ranges::stable_sort(survey_.switches, {}, natural_key);
  }

  /// Hosts go by name, and those that have none after them, by where they are plugged in.
  void add_nodes() {
    std::vector<std::tuple<bool, std::string, int, std::string>> order;
    for (const auto& [name, cards] : hosts_) {
      const std::map<int, Plug>& plugs = cards.front()->plugs;
      if (!devices_.contains(name) || plugs.empty()) {
        order.emplace_back(false, natural_key(name), 0, name);
      } else {
        order.emplace_back(true, plugs.begin()->second.device, plugs.begin()->second.port, name);
      }
    }
    std::ranges::sort(order);
    for (const auto& [unnamed, key, port, name] : order) {
      std::vector<const Device*>& cards = hosts_[name];
      std::ranges::stable_sort(cards, {},
                               [](const Device* card) { return natural_key(card->description); });
      survey_.nodes.push_back({name, static_cast<int>(cards.size())});
      for (const Device* card : cards) add_cables(*card);
    }
  }

  void add_cables(const Device& card) {
    for (const auto& [port, plug] : card.plugs) {
      const Device& far = devices_.at(plug.device);
      // A cable between two hosts is met from both.
      if (far.role == Role::switch_chip || card.name < far.name) {
        survey_.cables.push_back({card.name, far.name, plug.link});
      }
    }
  }

  void add_trunks() {
    std::map<std::tuple<std::string, std::string, std::string>, int> trunks;
    int looped = 0;
    for (const auto& [id, device] : devices_) {
      for (const auto& [port, plug] : device.plugs) {
        const Device& far = devices_.at(plug.device);
        if (device.role != Role::switch_chip || far.role != Role::switch_chip) continue;
        if (device.name < far.name) ++trunks[{device.name, far.name, plug.link}];
        if (plug.device == id && port < plug.port) ++looped;
      }
    }
    for (const auto& [trunk, count] : trunks) {
      const auto& [from, to, link] = trunk;
      survey_.cables.push_back({from, to, link, count});
    }
    tell(looped, "cables from a switch to itself, left out");
  }

  Devices devices_;
  std::map<std::string, std::vector<const Device*>> hosts_;
  Survey survey_;
};

bool is_ibnetdiscover(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'),
                             [](std::string_view line) { return record_role(line).has_value(); });
}

Survey read_ibnetdiscover(std::string_view text, const std::string& file, TreeAssumptions assume) {
  Devices devices = read_devices(text, file);
  match_ends(devices, file);
  Survey survey = Surveyor(std::move(devices)).survey();
  if (assume.add_root || assume.oversubscription != 1) {
    survey.notices.emplace_back(
        "--add-root and --oversubscription have no effect, since ibnetdiscover lists every cable");
  }
  return survey;
}

}  // namespace

extern const FabricFormat ibnetdiscover_format{
    "the output of ibnetdiscover", " (run without -p or -l), which has Switch and Ca records",
    is_ibnetdiscover, read_ibnetdiscover};

}  // namespace weft
