#include "platforms/graph_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "input/quantity.hpp"
#include "input/suggest.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

constexpr int most_ports_of_a_device = 65535;

int read_within(const Yaml& value, int least, int most) {
  const std::int64_t number = parse_integer(value.text(), value.where());
  if (number < least || number > most) {
    value.refuse(fmt::format("{} is outside the limits of {} to {}", number, least, most));
  }
  return static_cast<int>(number);
}

/// Finds nodes and switches by name.
class Directory {
 public:
  /// Returns false if the name is taken.
  bool add(std::string name) {
    return numbers_.emplace(std::move(name), static_cast<int>(numbers_.size())).second;
  }

  [[nodiscard]] int find(const Yaml& name) const {
    const auto found = numbers_.find(name.text());
    if (found != numbers_.end()) return found->second;
    std::vector<std::string_view> known(numbers_.size());
    for (const auto& [other, number] : numbers_) known[static_cast<std::size_t>(number)] = other;
    const std::string hint = suggest(name.text(), known);
    constexpr std::size_t longest_hint = 200;
    name.refuse(
        fmt::format("no node or switch is named '{}'; {}", name.text(),
                    hint.size() <= longest_hint ? hint : "'weft export --to dot' shows the names"));
  }

 private:
  std::unordered_map<std::string, int> numbers_;
};

struct Cable {
  std::size_t from;
  std::size_t to;
  int count;
  std::optional<Rate> rate;
};

Cable read_cable(const Yaml& entry, const Directory& directory) {
  entry.allow_only({"between", "count", "link", "ports"});
  const Yaml between = entry.require("between");
  if (between.items().size() != 2)
    between.refuse("a cable has two ends, as in 'between: [node0, leaf0]'");
  Cable cable{static_cast<std::size_t>(directory.find(between.items()[0])),
              static_cast<std::size_t>(directory.find(between.items()[1])),
              std::max(1, read_count(entry.find("count"), most_ports_of_a_device))};
  if (cable.from == cable.to) between.refuse("a cable must join two different devices");
  if (const Yaml link = entry.find("link")) cable.rate = read_link(link);
  read_ports(entry);
  return cable;
}

/// Finds the cables that entries of `degraded` and `failed` name.
class CableFinder {
 public:
  explicit CableFinder(const Wiring& wiring) : wiring_(wiring) {}

  /// A port at one end.
  int find(const Yaml& entry) {
    const Yaml node = entry.find("node");
    const Yaml between = entry.find("between");
    if (static_cast<bool>(node) == static_cast<bool>(between)) {
      entry.refuse("name a cable either by 'node: 3' or by 'between: [leaf0, spine1]'");
    }
    const std::vector<int> ports =
        node ? ports_to(node_named(node), std::nullopt) : ports_between(between);
    const Yaml number = entry.find("cable");
    const int last = static_cast<int>(ports.size()) - 1;
    return ports[static_cast<std::size_t>(number ? read_within(number, 0, last) : 0)];
  }

 private:
  int device_named(const Yaml& name) {
    for (; listed_ < wiring_.devices(); ++listed_) directory_.add(wiring_.name(listed_));
    return directory_.find(name);
  }

  int node_named(const Yaml& name) {
    const bool is_number = name.text().find_first_not_of("-0123456789") == std::string::npos;
    if (is_number) return read_within(name, 0, wiring_.nodes() - 1);
    const int device = device_named(name);
    if (!wiring_.is_node(device))
      name.refuse(fmt::format("'{}' is a switch; use 'between'", name.text()));
    return device;
  }

  [[nodiscard]] std::vector<int> ports_to(int device, std::optional<int> other) const {
    std::vector<int> ports;
    for (int port = wiring_.first_port(device); port < wiring_.end_port(device); ++port) {
      if (!other || wiring_.neighbour(port) == *other) ports.push_back(port);
    }
    return ports;
  }

  std::vector<int> ports_between(const Yaml& between) {
    const std::vector<Yaml>& ends = between.items();
    if (ends.size() != 2) between.refuse("a cable has two ends, as in 'between: [leaf0, spine1]'");
    const int from = device_named(ends[0]);
    std::vector<int> ports = ports_to(from, device_named(ends[1]));
    if (ports.empty()) {
      between.refuse(
          fmt::format("no cable joins {} and {}; 'weft export --to dot' draws those there are",
                      ends[0].text(), ends[1].text()));
    }
    return ports;
  }

  const Wiring& wiring_;
  Directory directory_;
  int listed_ = 0;
};

/// The nodes' names and then the switches'.
std::vector<Yaml> read_names(const Yaml& topology, Directory& directory) {
  std::vector<Yaml> names = topology.require("nodes").items();
  if (const Yaml switches = topology.find("switches")) {
    names.insert(names.end(), switches.items().begin(), switches.items().end());
  }
  for (const Yaml& name : names) {
    if (name.text().empty()) name.refuse("a node or switch needs a name");
    if (!directory.add(name.text())) {
      name.refuse(
          fmt::format("'{}' is listed twice; give each node and switch its own name", name.text()));
    }
  }
  return names;
}

}  // namespace

int read_count(const Yaml& value, int most) {
  return value ? read_within(value, 1, most) : 0;
}

std::vector<std::pair<int, int>> read_ports(const Yaml& cable) {
  const int count = std::max(1, read_count(cable.find("count"), most_ports_of_a_device));
  std::vector<std::pair<int, int>> ports(static_cast<std::size_t>(count));
  const Yaml given = cable.find("ports");
  if (!given) return ports;
  const auto is_pair = [](const Yaml& ends) { return ends.is_list() && ends.items().size() == 2; };
  if (!given.is_list() || given.items().size() != ports.size() ||
      !std::ranges::all_of(given.items(), is_pair)) {
    given.refuse(fmt::format(
        "give the ports at both ends of each cable ({} here), as in 'ports: [[1, 17]]'", count));
  }
  std::ranges::transform(given.items(), ports.begin(), [](const Yaml& ends) {
    return std::pair(read_count(ends.items()[0], most_ports_of_a_device),
                     read_count(ends.items()[1], most_ports_of_a_device));
  });
  return ports;
}

Wiring read_graph(const Yaml& topology, int nodes) {
  Directory directory;
  const std::vector<Yaml> names = read_names(topology, directory);
  const std::size_t listed = topology.require("nodes").items().size();
  const auto used = static_cast<std::size_t>(nodes);
  if (listed < used) {
    topology.require("nodes").refuse(
        fmt::format("the graph lists {0} nodes, but nodes.count is {1}; set nodes.count to {0}",
                    listed, nodes));
  }
  const auto is_used = [&](std::size_t device) { return device < used || device >= listed; };

  std::vector<Cable> cables;
  std::vector<int> ports(names.size());
  for (const Yaml& entry : topology.require("cables").items()) {
    const Cable cable = read_cable(entry, directory);
    if (!is_used(cable.from) || !is_used(cable.to)) continue;
    if (std::max(ports[cable.from] += cable.count, ports[cable.to] += cable.count) >
        most_ports_of_a_device) {
      entry.refuse(fmt::format("a device is past the limit of {} cables", most_ports_of_a_device));
    }
    cables.push_back(cable);
  }

  Wiring wiring;
  std::vector<int> free_port(names.size());
  for (std::size_t device = 0; device < names.size(); ++device) {
    free_port[device] = wiring.ports();
    // A node with no cable still has a port, so that it is found to be cut off.
    if (device < used) wiring.add_node(std::max(1, ports[device]), names[device].text());
    if (device >= listed) wiring.add_switch(ports[device], names[device].text());
  }
  for (const Cable& cable : cables) {
    for (int each = 0; each < cable.count; ++each) {
      const int port = free_port[cable.from]++;
      wiring.connect(port, free_port[cable.to]++);
      if (cable.rate) wiring.set_rate(port, *cable.rate);
    }
  }
  return wiring;
}

void read_damage(const Yaml& degraded, const Yaml& failed, Wiring& wiring) {
  CableFinder finder(wiring);
  for (const Yaml& entry : degraded ? degraded.items() : std::vector<Yaml>()) {
    entry.allow_only({"node", "between", "cable", "link"});
    const int port = finder.find(entry);
    if (wiring.peer(port) != Wiring::unplugged)
      wiring.set_rate(port, read_link(entry.require("link")));
  }
  // All are found first, since cables are numbered as they were before any failed.
  std::vector<int> out;
  for (const Yaml& entry : failed ? failed.items() : std::vector<Yaml>()) {
    entry.allow_only({"node", "between", "cable"});
    out.push_back(finder.find(entry));
  }
  for (const int port : out) wiring.fail(port);
}

}  // namespace weft
