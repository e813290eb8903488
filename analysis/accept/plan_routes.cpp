#include "analysis/accept/plan_routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "input/text.hpp"
#include "sim/error.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr std::size_t slot(int number) {
  return static_cast<std::size_t>(number);
}

}  // namespace

RouteIndex::RouteIndex(const Topology& topology, int rails)
    : topology_(topology), wiring_(topology.wiring()), on_rail_(slot(rails)) {
  constexpr std::int64_t most_routes = std::int64_t{1} << 30;
  constexpr int most_endpoints = 1 << 17;
  if (wiring_.endpoints() > most_endpoints ||
      std::int64_t{wiring_.endpoints()} * wiring_.switches() / topology.copies() > most_routes) {
    throw InputError(fmt::format(
        "a plan is limited to {} ports of nodes, and to {} for those times the switches; plan a "
        "part of the cluster at a time",
        with_commas(most_endpoints), with_commas(most_routes)));
  }
  on_switch_.resize(slot(wiring_.devices()));
  destinations_.resize(slot(wiring_.ports()));
  std::vector<std::vector<int>> leaves(slot(rails));
  for (int endpoint = 0; endpoint < wiring_.endpoints(); ++endpoint) {
    const int device = wiring_.neighbour(endpoint);
    const std::size_t rail = slot(rail_of(endpoint));
    if (device == Wiring::unplugged || rail >= slot(rails)) continue;
    on_rail_[rail].push_back(endpoint);
    if (wiring_.is_node(device)) continue;
    on_switch_[slot(device)].resize(slot(rails));
    if (on_switch_[slot(device)][rail].empty()) leaves[rail].push_back(device);
    on_switch_[slot(device)][rail].push_back(endpoint);
  }
  std::vector<int> hops(slot(wiring_.switches()));
  for (std::size_t rail = 0; rail < leaves.size(); ++rail) {
    for (const int endpoint : on_rail_[rail]) trace_to(endpoint, leaves[rail], hops);
  }
}

/// Routes to one endpoint merge, so each is followed only until it meets an earlier one.
void RouteIndex::trace_to(int endpoint, const std::vector<int>& leaves, std::vector<int>& hops) {
  constexpr std::size_t most_kept = 16;
  const auto hops_from = [&](int device) -> int& { return hops[slot(device - wiring_.nodes())]; };
  if (wiring_.is_node(wiring_.neighbour(endpoint))) return;
  std::ranges::fill(hops, -1);
  hops_from(wiring_.neighbour(endpoint)) = 0;
  std::vector<int> links;
  for (int device : leaves) {
    for (; hops_from(device) < 0; device = wiring_.neighbour(links.back()))
      links.push_back(topology_.next({device, 0, endpoint}).port);
    for (int count = hops_from(device); !links.empty(); links.pop_back()) {
      hops_from(wiring_.owner(links.back())) = ++count;
      std::vector<Destination>& kept = destinations_[slot(links.back())];
      const Destination found{count, scramble(slot(links.back()) << 32 | slot(endpoint)), endpoint};
      if (kept.size() == most_kept) {
        if (kept.back() < found) continue;
        kept.pop_back();
      }
      kept.insert(std::ranges::upper_bound(kept, found), found);
    }
  }
}

int RouteIndex::rail_of(int endpoint) const {
  return endpoint - wiring_.first_port(wiring_.owner(endpoint));
}

const std::vector<int>& RouteIndex::on_rail(int rail) const {
  return on_rail_[slot(rail)];
}

const std::vector<int>& RouteIndex::on_switch(int device, int rail) const {
  static const std::vector<int> none;
  return on_switch_[slot(device)].empty() ? none : on_switch_[slot(device)][slot(rail)];
}

std::vector<int> RouteIndex::destinations(int link) const {
  std::vector<int> endpoints(destinations_[slot(link)].size());
  std::ranges::transform(destinations_[slot(link)], endpoints.begin(), &Destination::endpoint);
  return endpoints;
}

bool RouteIndex::find_sources(int link, int endpoint, const std::function<int(int)>& worth,
                              const std::function<bool(int)>& take) const {
  const int device = wiring_.owner(link);
  if (take(device)) return true;
  std::vector<std::tuple<int, std::uint64_t, int>> inward;
  for (int port = wiring_.first_port(device); port < wiring_.end_port(device); ++port) {
    const int before = wiring_.neighbour(port);
    if (before < wiring_.nodes()) continue;
    const int way = wiring_.peer(port);
    if (worth(way) >= 0 && topology_.next({before, 0, endpoint}).port == way)
      inward.emplace_back(-worth(way), scramble(slot(way) << 32 | slot(endpoint)), way);
  }
  std::ranges::sort(inward);
  return std::ranges::any_of(inward, [&](const auto& way) {
    return find_sources(std::get<2>(way), endpoint, worth, take);
  });
}

std::vector<int> RouteIndex::route(int from, int to) const {
  std::vector<int> links{from};
  while (!wiring_.is_node(wiring_.neighbour(links.back())))
    links.push_back(topology_.next({wiring_.neighbour(links.back()), 0, to}).port);
  return links;
}

std::vector<int> RouteIndex::any_route(int from, int to) const {
  std::vector<int> links{from};
  std::set<int> reached;
  std::vector<Hop> hops;
  for (std::size_t done = 0; done < links.size(); ++done) {
    const int device = wiring_.neighbour(links[done]);
    if (wiring_.is_node(device) || !reached.insert(device).second) continue;
    topology_.choices({device, 0, to}, hops);
    for (const Hop& hop : hops) {
      if (!hop.detour) links.push_back(hop.port);
    }
  }
  return links;
}

}  // namespace weft
