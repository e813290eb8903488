#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "platforms/import/devices.hpp"
#include "platforms/import/tally.hpp"

namespace weft {
namespace {

using Role = Device::Role;

/// A port, as one side of a line has it.
struct PortSeen {
  std::string guid;  // "" if not shown
  int lid = 0;
  int port = 0;
  std::string description;
};

/// `LID PORT[  ] ==( 4X 25.78125 Gbps Active/ LinkUp)==> LID PORT[  ] "far end" ( Could be ...)`
struct PortLine {
  PortSeen near;
  std::optional<PortSeen> far;
  std::string state;  // "active/linkup"
  std::string link;
  std::string could_be;
  int line = 0;
  std::string device;        // the id of the near end's
  std::optional<Role> role;  // if a heading gives it
};

bool is_guid(std::string_view word) {
  return word.size() > 2 && same_word(word.substr(0, 2), "0x");
}

/// The generation of the first lane speed in `text`, which is in lower case; "" if there is none.
std::string_view generation_in(std::string_view text) {
  if (text.find("fdr10") != text.npos) return "fdr10";
  static const std::map<std::string_view, std::string_view> by_gbps{
      {"2.5", "sdr"},      {"5.0", "ddr"},    {"10.0", "qdr"},   {"14.0625", "fdr"},
      {"25.78125", "edr"}, {"53.125", "hdr"}, {"106.25", "ndr"}, {"212.5", "xdr"}};
  for (const std::string_view word : split_words(text)) {
    if (by_gbps.contains(word)) return by_gbps.at(word);
  }
  return "";
}

std::string_view width_in(std::string_view text) {
  for (const std::string_view word : split_words(text)) {
    if (is_digit(word.front()) && word.ends_with('x')) return word;
  }
  return "";
}

/// "" for a width or speed that was newer than the tool.
std::string link_named(std::string_view generation, std::string_view width) {
  std::string link = fmt::format("{}-{}", generation, width);
  return !width.empty() && infiniband_rate(link) ? link : "";
}

/// The fastest link that a remark allows, if that is faster. The tool takes the highest bit for the
/// greatest width, and so may say that a link of 4X "could be 2X".
std::string link_that_could_be(const std::string& status, std::string remark) {
  std::ranges::replace_if(
      remark, [](char c) { return c == '(' || c == ')'; }, ' ');
  const std::string link = link_named(generation_in(status), width_in(status));
  std::string best = link;
  for (const std::string_view generation : {generation_in(status), generation_in(remark)}) {
    for (const std::string_view width : {width_in(status), width_in(remark)}) {
      const std::string other = link_named(generation, width);
      if (!other.empty() && rate_of(other) > rate_of(best)) best = other;
    }
  }
  return best == link ? "" : best;
}

/// From `[GUID] ["description"] LID PORT[  ] ["description"]`.
std::optional<PortSeen> port_in(std::string_view side) {
  PortSeen seen;
  std::string rest(side);
  if (const std::size_t open = side.find('"'); open != side.npos) {
    const std::size_t close = side.rfind('"');
    if (close == open) return std::nullopt;
    seen.description = trim(side.substr(open + 1, close - open - 1));
    rest.replace(open, close - open + 1, " ");
  }
  if (rest.find('[') == rest.npos) return std::nullopt;
  rest.resize(rest.find('['));
  const std::vector<std::string_view> words = split_words(rest);
  constexpr int most_ports = 255;
  if (words.size() < 2 || !read_whole(words[words.size() - 2], seen.lid) ||
      !read_whole(words.back(), seen.port) || seen.port < 0 || seen.port > most_ports) {
    return std::nullopt;
  }
  const auto guid = std::ranges::find_if(words, is_guid);
  if (guid != words.end()) seen.guid = lowercase(*guid);
  return seen;
}

PortLine read_port_line(std::string_view text, const Location& where) {
  const auto refuse = [&] {
    throw InputError(where,
                     "a port's line should look like 3 1[ ] ==( 4X 25.78125 Gbps Active/ "
                     "LinkUp)==> 20 1[ ] \"n01 HCA-1\" ( ); is the file cut short, or are its "
                     "lines wrapped?");
  };
  const std::size_t open = text.find("==(");
  const std::size_t close = text.find("==>", open);
  const std::optional<PortSeen> near = port_in(text.substr(0, open));
  if (close == text.npos || !near) refuse();
  const std::string status = lowercase(text.substr(open + 3, close - open - 3));
  const std::string_view far = text.substr(close + 3);
  const std::size_t slash = status.find('/');
  const std::vector<std::string_view> lead = split_words(std::string_view(status).substr(0, slash));
  if (slash == status.npos || lead.empty()) refuse();

  PortLine line{.near = *near, .line = where.line};
  const std::string physical = status.substr(slash + 1, status.find(')', slash) - slash - 1);
  line.state = fmt::format("{}/{}", lead.back(), trim(physical));
  if (lead.back() == "down" || lowercase(trim(far)).ends_with("\"port not available\""))
    return line;
  line.far = port_in(far);
  if (!line.far || far.find(')', far.rfind('"')) == far.npos) refuse();
  line.link = link_named(generation_in(status), width_in(status));
  if (line.link.empty() && status.find("undefined") == status.npos &&
      status.find("extended") == status.npos) {
    throw InputError(where, fmt::format("{} is not a known width and speed, such as 4X 53.125 Gbps",
                                        in_quotes(join({lead.begin(), lead.end() - 1}, " "))));
  }
  line.could_be = link_that_could_be(status, lowercase(far.substr(far.rfind('"') + 1)));
  return line;
}

struct Heading {
  Role role = Role::other;
  std::string id;
  std::string description;
};

/// From "Switch: GUID description:" or "CA: description:".
std::optional<Heading> heading_in(std::string_view line) {
  if (!line.ends_with(':')) return std::nullopt;
  line.remove_suffix(1);
  const auto take_word = [&] {
    std::string word = lowercase(line.substr(0, line.find_first_of(" \t")));
    line = trim(line.substr(word.size()));
    return word;
  };
  const std::string kind = take_word();
  if (kind == "ca:") return Heading{Role::adapter, "", std::string(line)};
  if (kind == "router:") return Heading{Role::other, "", std::string(line)};
  if ((kind != "switch:" && kind != "switch") || !is_guid(line)) return std::nullopt;
  std::string guid = take_word();
  return Heading{Role::switch_chip, std::move(guid), std::string(line)};
}

std::vector<PortLine> read_port_lines(std::string_view text, const std::string& file) {
  std::vector<PortLine> lines;
  std::optional<Heading> heading;
  Location where{file, 0};
  for (const std::string_view each : split(text, '\n')) {
    ++where.line;
    if (each.find("==(") == each.npos && each.find(")==>") == each.npos) {
      if (auto next = heading_in(trim(each))) heading = std::move(next);
      continue;
    }
    PortLine& line = lines.emplace_back(read_port_line(each, where));
    if (each.find('"') < each.find("==(")) {  // as --line has it
      line.device = line.near.guid;
    } else if (heading && (heading->role == Role::switch_chip) == line.near.guid.empty()) {
      if (heading->id.empty()) heading->id = line.near.guid;
      line.device = heading->id;
      line.role = heading->role;
      line.near.description = heading->description;
    }
    if (line.device.empty()) {
      throw InputError(where,
                       "no Switch: or CA: line says whose port this is; keep those lines, or run "
                       "iblinkinfo --line");
    }
  }
  return lines;
}

/// Where no heading says: an adapter has a GUID and a LID for each of its one or two ports.
bool looks_like_switch(const Device& device, const std::set<int>& ports) {
  const std::string description = lowercase(device.description);
  constexpr std::array signs{"mf0;", "switch", "quantum", "infiniscale"};
  return ports.size() > 1 || *ports.rbegin() > 2 ||
         std::ranges::any_of(
             signs, [&](const char* sign) { return description.find(sign) != description.npos; });
}

/// Works out the devices, of which the far ends are often known only by a LID.
class DeviceFinder {
 public:
  DeviceFinder(std::vector<PortLine> lines, std::string file)
      : lines_(std::move(lines)), file_(std::move(file)) {
    for (const PortLine& line : lines_) add_near_end(line);
    for (const PortLine& line : lines_) add_far_end(line);
    for (auto& [id, device] : devices_) {
      if (!headed_.contains(id))
        device.role = looks_like_switch(device, ports_[id]) ? Role::switch_chip : Role::adapter;
    }
  }

  FabricSurvey survey(const TreeAssumptions& assume) && {
    std::vector<std::string> left_open = gaps();
    join_ports_of_cards();
    FabricSurvey survey = survey_devices(std::move(devices_), file_, assume);
    survey.gaps = std::move(left_open);
    return survey;
  }

 private:
  /// Without a subnet manager every LID is the same, and the description must do.
  static std::string address_of(const PortSeen& seen) {
    constexpr int unassigned = 0xffff;
    if (seen.lid != 0 && seen.lid != unassigned) return fmt::format("lid{}", seen.lid);
    return fmt::format("{} (no LID)", seen.description);
  }

  void add_near_end(const PortLine& line) {
    Device& device = devices_[line.device];
    device.description = line.near.description;
    if (line.role) {
      device.role = *line.role;
      headed_.insert(line.device);
    }
    if (!ports_[line.device].insert(line.near.port).second) {
      throw InputError(
          {file_, line.line},
          fmt::format("port {} of {} has a second line; keep one run's output in a file",
                      line.near.port, in_quotes(device.description)));
    }
    listed_.insert(line.device);
    if (line.far) owners_[address_of(line.near)].insert(line.device);
  }

  void add_far_end(const PortLine& line) {
    if (!line.far) return;
    std::string id = line.far->guid;
    if (id.empty()) {
      id = address_of(*line.far);
      const std::set<std::string>& owners = owners_[id];
      if (owners.size() > 1) {
        throw InputError({file_, line.line},
                         fmt::format("several devices answer to {}; start the subnet manager, or "
                                     "run iblinkinfo --line, which gives GUIDs",
                                     in_quotes(id)));
      }
      if (!owners.empty()) id = *owners.begin();
    }
    if (!listed_.contains(id)) devices_[id].description = line.far->description;
    ports_[id].insert(line.far->port);
    devices_[line.device].plugs[line.near.port] = {id, line.far->port, line.link, line.line,
                                                   line.could_be};
  }

  /// Without headings, the two ports of a card look like two cards of one description.
  void join_ports_of_cards() {
    std::map<std::string, std::vector<std::string>> alike;
    for (const auto& [id, device] : devices_) {
      if (device.role == Role::adapter && !headed_.contains(id))
        alike[device.description].push_back(id);
    }
    std::map<std::string, std::string> joined;
    for (const auto& [description, ids] : alike) {
      if (ids.size() != 2 || ports_[ids[0]] == ports_[ids[1]]) continue;
      devices_[ids[0]].plugs.merge(devices_[ids[1]].plugs);
      devices_.erase(ids[1]);
      joined[ids[1]] = ids[0];
    }
    for (auto& [id, device] : devices_) {
      for (auto& [port, plug] : device.plugs) {
        if (joined.contains(plug.device)) plug.device = joined[plug.device];
      }
    }
  }

  [[nodiscard]] std::vector<std::string> gaps() const {
    std::map<std::string, std::vector<std::string>> groups;
    for (const PortLine& line : lines_) {
      // A port that polls may as well be empty as have a dead cable.
      if (line.state == "down/polling" || (line.far && line.state == "active/linkup")) continue;
      groups[fmt::format("ports that are {}{}", line.state,
                         line.far ? ", and carry no traffic yet" : ", with nothing seen beyond")]
          .push_back(fmt::format("{} port {}", line.near.description, line.near.port));
    }
    for (const auto& [id, device] : devices_) {
      if (device.role == Role::switch_chip && !listed_.contains(id))
        groups["switches that are only named, whose other cables are unknown"].push_back(
            device.description);
    }
    std::vector<std::string> gaps;
    gaps.reserve(groups.size());
    for (const auto& [what, names] : groups)
      gaps.push_back(fmt::format("{}: {}", what, some_of(names)));
    return gaps;
  }

  std::vector<PortLine> lines_;
  std::string file_;
  Devices devices_;
  std::map<std::string, std::set<int>> ports_;           // of each device, up or down
  std::map<std::string, std::set<std::string>> owners_;  // of each address
  std::set<std::string> listed_;                         // devices with lines of their own
  std::set<std::string> headed_;                         // and with a heading
};

bool is_iblinkinfo(std::string_view text) {
  return text.find("] ==(") != text.npos || text.find(")==>") != text.npos;
}

FabricSurvey read_iblinkinfo(std::string_view text, const std::string& file,
                             const TreeAssumptions& assume) {
  return DeviceFinder(read_port_lines(text, file), file).survey(assume);
}

}  // namespace

extern const FabricFormat iblinkinfo_format{"the output of iblinkinfo",
                                            ", which has ==( )==> between two ports", is_iblinkinfo,
                                            read_iblinkinfo};

}  // namespace weft
