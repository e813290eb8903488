#include "platforms/import/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <tuple>
#include <utility>

#include "input/text.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

using Role = Device::Role;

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
          far->second.plugs
              .try_emplace(plug.port, Plug{id, port, plug.link, plug.line, plug.could_be})
              .first->second;
      if (back.device == id && back.port == port) continue;
      throw InputError({file, plug.line},
                       fmt::format("line {} gives port {} of {} another cable; run the tool "
                                   "again while the fabric is steady",
                                   back.line, plug.port, in_quotes(plug.device)));
    }
  }
}

/// The host in a description such as "node17 HCA-1" or "node17 mlx5_0". It is "" for an adapter
/// that has only its maker's description.
std::string host_in(const std::string& description) {
  const std::vector<std::string_view> parts = split_words(description);
  const auto is_card = [](std::string_view word) {
    return word.starts_with("HCA-") || word.starts_with("mlx4_") || word.starts_with("mlx5_");
  };
  if (const auto card = std::ranges::find_if(parts, is_card); card != parts.end())
    return join({parts.begin(), card}, " ");
  if (parts.empty() || parts.size() > 2) return "";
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

  FabricSurvey survey() && {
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

  static CableEnd end_at(const Device& device, int port) {
    const bool is_node = device.role == Role::adapter;
    const bool has_card = is_node && device.description.starts_with(device.name);
    return {device.name, port, is_node,
            has_card ? std::string(trim(device.description.substr(device.name.size()))) : ""};
  }

  void add_cable(const Device& device, int port, const Plug& plug) {
    const Device& far = devices_.at(plug.device);
    // The ends are asked at different moments, so the worse account counts.
    const Plug& worse = std::ranges::min(plug, far.plugs.at(plug.port), {}, [](const Plug& end) {
      return std::pair(infiniband_rate(end.link).value_or(Rate()), end.could_be.empty());
    });
    survey_.cables.push_back(
        {end_at(device, port), end_at(far, plug.port), worse.link, worse.could_be, worse.line});
  }

  void add_cables(const Device& card) {
    for (const auto& [port, plug] : card.plugs) {
      const Device& far = devices_.at(plug.device);
      // A cable between two hosts is met from both.
      if (far.role == Role::switch_chip || card.name < far.name) {
        add_cable(card, port, plug);
      }
    }
  }

  void add_trunks() {
    const std::ptrdiff_t first = std::ssize(survey_.cables);
    int looped = 0;
    for (const auto& [id, device] : devices_) {
      for (const auto& [port, plug] : device.plugs) {
        const Device& far = devices_.at(plug.device);
        if (device.role != Role::switch_chip || far.role != Role::switch_chip) continue;
        if (device.name < far.name) add_cable(device, port, plug);
        if (plug.device == id && port < plug.port) ++looped;
      }
    }
    std::ranges::stable_sort(survey_.cables.begin() + first, survey_.cables.end(), {},
                             [](const FabricCable& cable) {
                               return std::tie(cable.from.device, cable.to.device, cable.link);
                             });
    tell(looped, "cables from a switch to itself, left out");
  }

  Devices devices_;
  std::map<std::string, std::vector<const Device*>> hosts_;
  FabricSurvey survey_;
};

}  // namespace

bool is_digit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

std::optional<std::string_view> take_between(std::string_view& rest, char open, char close) {
  const std::size_t start = rest.find(open);
  const std::size_t end = start == rest.npos ? start : rest.find(close, start + 1);
  if (end == rest.npos) return std::nullopt;
  const std::string_view inside = rest.substr(start + 1, end - start - 1);
  rest.remove_prefix(end + 1);
  return inside;
}

FabricSurvey survey_devices(Devices devices, const std::string& file,
                            const TreeAssumptions& assume) {
  match_ends(devices, file);
  FabricSurvey survey = Surveyor(std::move(devices)).survey();
  if (assume.add_root || assume.oversubscription != 1) {
    survey.notices.emplace_back(
        "--add-root and --oversubscription have no effect, since the file lists every cable");
  }
  return survey;
}

}  // namespace weft
