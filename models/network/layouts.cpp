#include "models/network/layouts.hpp"

#include <fmt/core.h>

#include "sim/error.hpp"

namespace weft {
namespace {

class SingleSwitchRouter final : public Router {
 public:
  [[nodiscard]] Hop next(Position at) const override { return {at.endpoint}; }
};

}  // namespace

Wiring unwired(NodeSet nodes) {
  Wiring::check_ports(2 * std::int64_t{nodes.count} * nodes.ports);
  Wiring wiring;
  for (int node = 0; node < nodes.count; ++node) wiring.add_node(nodes.ports);
  return wiring;
}

void attach_nodes(Wiring& wiring, int per_switch) {
  for (int endpoint = 0; endpoint < wiring.endpoints(); ++endpoint) {
    const int device = wiring.nodes() + endpoint / per_switch;
    wiring.connect(endpoint, wiring.first_port(device) + endpoint % per_switch);
  }
}

Layout direct_cables(NodeSet nodes) {
  if (nodes.count != 2) {
    throw InputError(fmt::format(
        "a direct cable joins 2 nodes, not {}; set nodes.count to 2, or use 'kind: switch'",
        nodes.count));
  }
  Wiring wiring = unwired(nodes);
  for (int port = 0; port < nodes.ports; ++port) wiring.connect(port, nodes.ports + port);
  return {std::move(wiring), std::make_shared<SingleSwitchRouter>()};
}

Layout single_switch(NodeSet nodes, int switch_ports) {
  Wiring wiring = unwired(nodes);
  if (switch_ports != 0 && nodes.ports_for(nodes.count) > switch_ports) {
    throw InputError(
        fmt::format("{} links do not fit a switch of {} ports{}; raise switch_ports, or use 'kind: "
                    "fat-tree' to join several switches",
                    nodes.endpoints(), switch_ports,
                    nodes.split > 1 ? fmt::format(", at {} to a port", nodes.split) : ""));
  }
  wiring.add_switch(nodes.endpoints(), "switch");
  attach_nodes(wiring, nodes.endpoints());
  return {std::move(wiring), std::make_shared<SingleSwitchRouter>()};
}

}  // namespace weft
