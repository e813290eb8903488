#include "platforms/import/cables.hpp"

#include <fmt/core.h>

#include <optional>
#include <set>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/graph_reader.hpp"
#include "platforms/import/tally.hpp"

namespace weft {
namespace {

std::string end_name(const CableEnd& end) {
  std::string name = end.device;
  if (!end.adapter.empty()) name += " " + end.adapter;
  return end.port == 0 ? name : fmt::format("{} port {}", name, end.port);
}

/// The commonest rate of the platform's cables to nodes, or else between switches.
Rate ordered_rate(const FabricParams& fabric, bool to_node) {
  const Wiring& wiring = fabric.topology->wiring();
  Tally<Rate> rates{{fabric.link_rate, 0}};
  for (int link = wiring.endpoints(); link < wiring.ports() && !to_node; ++link) {
    if (wiring.neighbour(link) >= wiring.nodes())
      ++rates[wiring.rate(link).value_or(fabric.link_rate)];
  }
  return commonest(rates);
}

/// What could give a sound cable this link, though others are faster; "" if nothing is likely to.
std::string_view innocent_cause(const std::string& link, const std::string& faster) {
  if (links_on_a_port(link) > 1) return "a splitter cable or a card of two lanes";
  const bool is_older = infiniband_generation(link) != infiniband_generation(faster);
  return is_older && !link.ends_with("-2x") ? "an older card, cable or switch" : "";
}

/// The cables that join each two devices, in order.
class CablesBetween {
 public:
  void add(FabricCable cable) {
    lists_[{cable.to.device, cable.from.device}].push_back(cable);
    lists_[{cable.from.device, cable.to.device}].push_back(std::move(cable));
  }

  /// Nothing unless there are `count` in all, for else their order says nothing.
  [[nodiscard]] const FabricCable* find(const std::string& one, const std::string& other,
                                        std::size_t place, std::size_t count) const {
    const auto found = lists_.find({one, other});
    return found == lists_.end() || found->second.size() != count ? nullptr : &found->second[place];
  }

 private:
  std::map<std::pair<std::string, std::string>, std::vector<FabricCable>> lists_;
};

CablesBetween cables_in_graph(const Platform& platform) {
  CablesBetween cables;
  const Yaml topology = platform.value("network.topology").value;
  if (!topology.is_map() || !topology.find("cables")) return cables;
  for (const Yaml& entry : topology.require("cables").items()) {
    const std::vector<Yaml>& ends = entry.require("between").items();
    const Yaml link = entry.find("link");
    for (const auto& [from, to] : read_ports(entry))
      cables.add({{ends[0].text(), from}, {ends[1].text(), to}, link ? link.text() : ""});
  }
  return cables;
}

}  // namespace

std::string FabricCable::name() const {
  // People look for a cable at its switch.
  const bool switch_first = from.is_node && !to.is_node;
  return fmt::format("{} - {}{}", end_name(switch_first ? to : from),
                     end_name(switch_first ? from : to),
                     among < 0 ? "" : fmt::format(" (cable {})", among));
}

std::vector<std::string> usual_links(const std::vector<FabricCable>& cables) {
  using Place = std::pair<bool, std::string>;
  const auto places = [](const FabricCable& cable) {
    const bool to_node = cable.from.is_node;
    if (cable.link.empty()) return std::set<Place>();
    return std::set<Place>{
        {to_node, ""}, {to_node, cable.to.device}, {to_node, to_node ? "" : cable.from.device}};
  };
  std::map<Place, Tally<std::string>> neighbours;
  for (const FabricCable& cable : cables) {
    for (const Place& place : places(cable)) ++neighbours[place][cable.link];
  }
  std::vector<std::string> usual;
  for (const FabricCable& cable : cables) {
    std::string& link = usual.emplace_back(cable.link);
    for (const Place& place : places(cable))
      link = std::ranges::max(link, commonest(neighbours[place], rate_of), {}, rate_of);
  }
  return usual;
}

std::vector<CableBelowRate> slow_cables(const std::vector<FabricCable>& cables,
                                        const Platform& platform) {
  const Rate to_nodes = ordered_rate(platform.params().fabric, true);
  const Rate between_switches = ordered_rate(platform.params().fabric, false);
  Tally<bool> of_kind;
  Tally<std::pair<bool, std::string>> alike;
  for (const FabricCable& cable : cables) {
    ++of_kind[cable.from.is_node];
    ++alike[{cable.from.is_node, cable.link}];
  }
  const auto judged = [&](const FabricCable& cable,
                          const std::string& usual) -> std::optional<CableBelowRate> {
    using enum CableBelowRate::Basis;
    if (!cable.could_be.empty())
      return {{cable, tool, false, "and both its ends support " + cable.could_be}};
    if (cable.link.ends_with("-1x")) return {{cable, one_lane, false, "on a single lane"}};
    const bool to_node = cable.from.is_node;
    const Rate ordered = to_node ? to_nodes : between_switches;
    const bool as_ordered = rate_of(cable.link) >= ordered;
    if (usual == cable.link) {
      if (as_ordered) return std::nullopt;
      return {{cable, CableBelowRate::Basis::platform, true,
               fmt::format("as its like cables do, but the platform has {}", to_text(ordered))}};
    }
    const std::string_view cause = innocent_cause(cable.link, usual);
    if (cause.empty()) return {{cable, like_cables, false, "and its like cables at " + usual}};
    // A good part of the fabric that has what was ordered is not slow because the rest has more.
    if (as_ordered && 4 * alike[{to_node, cable.link}] >= of_kind[to_node]) return std::nullopt;
    return {{cable, like_cables, true,
             fmt::format("and its like cables at {}; {} would look the same", usual, cause)}};
  };
  const std::vector<std::string> usual = usual_links(cables);
  std::vector<CableBelowRate> slow;
  for (std::size_t place = 0; place < cables.size(); ++place) {
    if (cables[place].link.empty()) continue;
    if (std::optional<CableBelowRate> found = judged(cables[place], usual[place])) {
      found->evidence = fmt::format("runs at {}, {}", found->cable.link, found->evidence);
      slow.push_back(std::move(*found));
    }
  }
  return slow;
}

std::vector<FabricCable> cables_of_links(const Platform& platform,
                                         const std::vector<FabricCable>& surveyed) {
  const Wiring& wiring = platform.params().fabric.topology->wiring();
  const CablesBetween kept = cables_in_graph(platform);
  CablesBetween seen;
  for (const FabricCable& cable : surveyed) seen.add(cable);

  // Failed cables keep their places among those that join two devices.
  std::map<int, int> failed_peers;
  for (const auto& [one, other] : wiring.failed_cables())
    failed_peers.insert({{one, other}, {other, one}});
  std::map<std::pair<int, int>, std::vector<std::pair<int, int>>> parallel;
  for (int link = 0; link < wiring.ports(); ++link) {
    const int peer = failed_peers.contains(link) ? failed_peers[link] : wiring.peer(link);
    if (peer > link) parallel[{wiring.owner(link), wiring.owner(peer)}].emplace_back(link, peer);
  }

  std::vector<FabricCable> cables(static_cast<std::size_t>(wiring.ports()));
  for (const auto& [devices, links] : parallel) {
    const std::string from = wiring.name(devices.first);
    const std::string to = wiring.name(devices.second);
    for (std::size_t place = 0; place < links.size(); ++place) {
      const FabricCable* known = kept.find(from, to, place, links.size());
      if (known == nullptr || known->from.port == 0)
        known = seen.find(from, to, place, links.size());
      FabricCable cable = known != nullptr ? *known : FabricCable{{from}, {to}};
      if (cable.from.device != from) std::swap(cable.from, cable.to);
      cable.from.is_node = wiring.is_node(devices.first);
      cable.to.is_node = wiring.is_node(devices.second);
      if (known == nullptr && links.size() > 1) cable.among = static_cast<int>(place);
      for (const int link : {links[place].first, links[place].second})
        cables[static_cast<std::size_t>(link)] = cable;
    }
  }
  return cables;
}

}  // namespace weft
