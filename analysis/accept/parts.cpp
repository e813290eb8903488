#include "analysis/accept/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/import/import.hpp"
#include "validation/pairs/host_names.hpp"

namespace weft {
namespace {

/// Empty unless the wiring has them all.
std::vector<int> places_by_name(const std::vector<std::string>& names, const Wiring& wiring) {
  std::map<std::string, int> known;
  for (int node = 0; node < wiring.nodes(); ++node)
    known.emplace(short_host(wiring.name(node)), node);
  std::vector<int> places;
  for (const std::string& name : names) {
    const auto found = known.find(short_host(name));
    if (found == known.end()) return {};
    places.push_back(found->second);
  }
  return places;
}

}  // namespace

FabricParts::FabricParts(const Delivery& delivery, const Platform& platform, Acceptance& acceptance)
    : names_(acceptance.names), platform_(platform), surveyed_(delivery.cables) {
  if (!names_.empty()) place_nodes(delivery, acceptance);
  std::size_t links = 0;
  std::size_t devices = 0;
  if (!places_.empty()) {
    cables_ = cables_of_links(platform_, surveyed_);
    links = cables_.size();
    devices = static_cast<std::size_t>(topology_->wiring().devices());
  }
  const std::size_t nodes = names_.size();
  const std::array sizes{nodes, nodes, nodes, links, links, devices, devices};
  std::partial_sum(sizes.begin(), sizes.end(), firsts_.begin() + 1);
}

void FabricParts::place_nodes(const Delivery& delivery, Acceptance& acceptance) {
  if (!delivery.fabric.empty()) {
    try {
      const Platform surveyed =
          platform_.with(import_fabric(delivery.fabric, delivery.fabric_file).settings);
      places_ = places_by_name(names_, surveyed.params().fabric.topology->wiring());
      if (places_.empty()) throw InputError("it lacks some of the measured nodes by name");
      platform_ = surveyed;
    } catch (const InputError& error) {
      acceptance.notices.push_back(fmt::format("routes are the platform's, and not those of {}: {}",
                                               delivery.fabric_file, error.what()));
    }
  }
  topology_ = platform_.params().fabric.topology.get();
  rails_ = platform_.params().fabric.rails();
  const Wiring& wiring = topology_->wiring();
  const bool has_own_names = !places_.empty() || wiring.name(0) != "node0";
  if (places_.empty() && has_own_names) places_ = places_by_name(names_, wiring);
  if (places_.empty() && delivery.places.size() == names_.size()) {
    for (const auto& [node, place] : delivery.places) places_.push_back(place);
  }
  is_assumed_ = places_.empty();
  if (is_assumed_) {
    places_.resize(names_.size());
    std::iota(places_.begin(), places_.end(), 0);
  }
  has_own_names_ = has_own_names && !is_assumed_;
  acceptance.unmeasured_count = std::max(0, wiring.nodes() - static_cast<int>(names_.size()));
  if (*std::ranges::max_element(places_) >= wiring.nodes()) {
    acceptance.notices.push_back(
        fmt::format("the platform has only {} nodes, so its routes are not used", wiring.nodes()));
    places_.clear();
  } else if (has_own_names_) {
    std::vector<int> measured = places_;
    std::ranges::sort(measured);
    for (int node = 0; node < wiring.nodes(); ++node) {
      if (!std::ranges::binary_search(measured, node))
        acceptance.unmeasured.push_back(wiring.name(node));
    }
  }
  if (wiring.switches() <= topology_->copies()) places_.clear();
  acceptance.order_is_assumed = is_assumed_ && !places_.empty();
}

int FabricParts::leaf_of(int node, int rail) const {
  const Wiring& wiring = topology_->wiring();
  return wiring.neighbour(wiring.endpoint({places_[static_cast<std::size_t>(node)], rail}));
}

const std::vector<int>& FabricParts::route_parts(int from, int to, int rail) {
  const Wiring& wiring = topology_->wiring();
  const NodePort target{places_[static_cast<std::size_t>(to)], rail};
  const int first = leaf_of(from, rail);
  const auto [entry, is_new] =
      routes_.try_emplace(std::int64_t{first} << 32 | wiring.endpoint(target));
  std::vector<int>& parts = entry->second;
  if (!is_new) return parts;
  const int last = leaf_of(to, rail);
  parts = {part(Sort::device, first)};
  if (first == last) return parts;
  parts.insert(parts.end(),
               {part(Sort::device, last), part(Sort::uplinks, first), part(Sort::uplinks, last)});
  // Which way a hash or the load sends a pair is not known.
  if (topology_->multipath() != Multipath::none) return parts;
  for (const int link : topology_->route({places_[static_cast<std::size_t>(from)], rail}, target)) {
    const int next = wiring.neighbour(link);
    if (wiring.is_node(wiring.owner(link)) || wiring.is_node(next)) continue;
    parts.insert(parts.end(),
                 {part(Sort::cable, std::min(link, wiring.peer(link))), part(Sort::link, link)});
    if (next != last) parts.push_back(part(Sort::device, next));
  }
  return parts;
}

void FabricParts::of_pair(const PairFigure& figure, const GradedPairs& graded,
                          std::vector<int>& parts) {
  parts = {part(Sort::node, figure.from), part(Sort::node, figure.to)};
  if (!graded.is_two_way)
    parts.insert(parts.end(), {part(Sort::sender, figure.from), part(Sort::receiver, figure.to)});
  if (places_.empty()) return;
  const auto add = [&](const std::vector<int>& route) {
    for (const int one : route) {
      if (std::ranges::find(parts, one) == parts.end()) parts.push_back(one);
    }
  };
  const int first = std::min(graded.rail, rails_ - 1);
  for (int rail = first; rail < std::min(first + graded.rails, rails_); ++rail) {
    add(route_parts(figure.from, figure.to, rail));
    if (graded.is_two_way) add(route_parts(figure.to, figure.from, rail));
  }
}

Suspicion FabricParts::suspicion_of(int number) const {
  const auto after = std::ranges::upper_bound(firsts_, static_cast<std::size_t>(number));
  const auto sort = static_cast<Sort>(after - firsts_.begin() - 1);
  const std::size_t index = static_cast<std::size_t>(number) - first_of(sort);
  using enum Suspicion::Kind;
  if (sort == Sort::cable || sort == Sort::link) {
    const FabricCable& own = cables_[index];
    return {.kind = cable, .name = own.name(), .switches = {own.from.device, own.to.device}};
  }
  if (sort == Sort::uplinks || sort == Sort::device)
    return {sort == Sort::device ? network_switch : uplinks,
            topology_->wiring().name(static_cast<int>(index))};
  Suspicion suspicion{sort == Sort::node     ? node
                      : sort == Sort::sender ? sending_node
                                             : receiving_node,
                      names_[index],
                      {static_cast<int>(index)}};
  for (const FabricCable& own : surveyed_.empty() && !is_assumed_ ? cables_ : surveyed_) {
    if (own.from.is_node && own.to.port > 0 &&
        short_host(own.from.device) == short_host(suspicion.name))
      suspicion.detail += (suspicion.detail.empty() ? "" : ", ") + own.name();
  }
  return suspicion;
}

bool FabricParts::is_assumed(int number) const {
  return is_assumed_ && number >= part(Sort::cable, 0);
}

bool FabricParts::is_cable(int number) const {
  return number >= part(Sort::cable, 0) && number < part(Sort::uplinks, 0);
}

void FabricParts::count_uncrossed(const std::vector<GradedPairs>& all, Acceptance& acceptance) {
  // A matrix takes every route there is.
  if (places_.empty() || std::ranges::any_of(all, &GradedPairs::is_matrix)) return;
  std::vector<bool> is_crossed(count());
  std::vector<int> path;
  for (const GradedPairs& graded : all) {
    if (acceptance.gauges[graded.gauge].gauge.size < wire_bound_size) continue;
    for (const PairFigure& figure : graded.figures) {
      of_pair(figure, graded, path);
      for (const int one : path) is_crossed[static_cast<std::size_t>(one)] = true;
    }
  }
  const Wiring& wiring = topology_->wiring();
  std::set<int> uncrossed;
  const bool is_fixed = topology_->multipath() == Multipath::none;
  for (int link = wiring.endpoints(); link < wiring.ports(); ++link) {
    const int next = wiring.neighbour(link);
    if (next == Wiring::unplugged || wiring.is_node(next) == is_fixed) continue;
    const int one = is_fixed ? part(Sort::cable, std::min(link, wiring.peer(link)))
                             : part(Sort::uplinks, wiring.owner(link));
    if (!is_crossed[static_cast<std::size_t>(one)]) uncrossed.insert(one);
  }
  (is_fixed ? acceptance.uncrossed_cables : acceptance.uncrossed_switches) =
      static_cast<int>(uncrossed.size());
}

std::vector<int> FabricParts::parts_at(const FabricCable& cable) const {
  std::vector<int> parts;
  for (std::size_t node = 0; node < names_.size() && cable.from.is_node; ++node) {
    if (short_host(names_[node]) == short_host(cable.from.device))
      parts.push_back(static_cast<int>(node));
  }
  if (cable.from.is_node || places_.empty()) return parts;
  // It is one of a leaf's uplinks; or else any pair that leaves its leaf could cross it.
  const Wiring& wiring = topology_->wiring();
  std::set<int> leaves;
  for (int port = 0; port < wiring.endpoints(); ++port) leaves.insert(wiring.neighbour(port));
  leaves.erase(Wiring::unplugged);
  std::vector<int> all;
  for (const int leaf : leaves) {
    all.push_back(part(Sort::uplinks, leaf));
    const std::string name = wiring.name(leaf);
    if (has_own_names_ && (name == cable.from.device || name == cable.to.device))
      parts.push_back(all.back());
  }
  return parts.empty() ? all : parts;
}

std::size_t FabricParts::nodes_a_leaf() const {
  std::size_t nodes = 0;
  for (int node = 0; node < std::ssize(places_); ++node)
    nodes += static_cast<std::size_t>(leaf_of(node, 0) == leaf_of(0, 0));
  return nodes;
}

std::string FabricParts::switch_of(const std::vector<int>& nodes) const {
  if (places_.empty() || nodes.size() < 2) return "";
  const int leaf = leaf_of(nodes.front(), 0);
  std::vector<int> own;
  for (int node = 0; node < std::ssize(names_); ++node) {
    if (leaf_of(node, 0) == leaf) own.push_back(node);
  }
  return own == nodes ? topology_->wiring().name(leaf) : "";
}

}  // namespace weft
