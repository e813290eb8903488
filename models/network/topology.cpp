#include "models/network/topology.hpp"

#include <utility>

#include "sim/random.hpp"

namespace weft {

Topology::Topology(Layout layout, Multipath multipath)
    : layout_(std::move(layout)), multipath_(multipath) {}

void Topology::choices(Position at, std::vector<Hop>& hops) const {
  hops.clear();
  layout_.router->add_choices(in_one_copy(at), hops);
  for (Hop& hop : hops) hop.port += wiring().first_port(at.device);
}

Hop Topology::next_for_flow(Position at, std::uint32_t flow, std::vector<Hop>& scratch) const {
  if (multipath_ != Multipath::by_flow) return next(at);
  choices(at, scratch);
  std::erase_if(scratch, [](const Hop& hop) { return hop.detour; });
  // Each switch salts the hash, or the flows that met at one level would stay together at the next.
  const std::uint64_t hash = scramble(static_cast<std::uint64_t>(at.device) << 32 | flow);
  return scratch[hash % scratch.size()];
}

bool Topology::has_choice(NodePort from, NodePort to, std::vector<Hop>& scratch) const {
  Position at{wiring().neighbour(wiring().endpoint(from)), 0, wiring().endpoint(to)};
  while (!wiring().is_node(at.device)) {
    choices(at, scratch);
    const Hop hop = next(at);
    if (scratch.size() > 1 || scratch.front().port != hop.port) return true;
    at = {wiring().neighbour(hop.port), hop.lane, at.endpoint};
  }
  return false;
}

std::vector<int> Topology::route(NodePort from, NodePort to, std::uint32_t flow) const {
  std::vector<int> links{wiring().endpoint(from)};
  std::vector<Hop> scratch;
  Position at{wiring().neighbour(links.back()), 0, wiring().endpoint(to)};
  while (!wiring().is_node(at.device)) {
    const Hop hop = next_for_flow(at, flow_key(from, to, flow), scratch);
    links.push_back(hop.port);
    at.device = wiring().neighbour(hop.port);
    at.lane = hop.lane;
  }
  return links;
}

int Topology::distance(NodePort from, NodePort to) const {
  Position at{wiring().neighbour(wiring().endpoint(from)), 0, wiring().endpoint(to)};
  int links = 1;
  for (; !wiring().is_node(at.device); ++links) {
    const Hop hop = next(at);
    at = {wiring().neighbour(hop.port), hop.lane, at.endpoint};
  }
  return links;
}

}  // namespace weft
