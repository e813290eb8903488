#pragma once

#include <vector>

#include "models/network/topology.hpp"

namespace weft {

// Regular networks, each with a router that needs no tables and forms no credit loop. A shape that
// cannot be built is an InputError. In a shape, 0 leaves a figure to be worked out from the others.

constexpr int divide_up(int whole, int unit) {
  return (whole + unit - 1) / unit;
}

/// The nodes that a network is to join.
struct NodeSet {
  int count = 1;
  int ports = 1;  // of each node, all plugged into the same switch unless the tree has rails
  int split = 1;  // how many of those one port of a switch serves

  [[nodiscard]] int endpoints() const { return count * ports; }
  /// The ports of a switch that `nodes` of them take.
  [[nodiscard]] int ports_for(int nodes) const { return divide_up(nodes * ports, split); }
};

struct FatTreeShape {
  int nodes_per_leaf = 0;
  int uplinks = 0;
  int switch_ports = 0;
  int spines = 0;
  int leaves_per_pod = 0;
  int pod_uplinks = 0;
  bool rails = false;  // port k of each of `nodes_per_leaf` nodes is on their leaf k
};

struct TorusShape {
  std::vector<int> dimensions;
  int nodes_per_switch = 0;
};

struct DragonflyShape {
  int nodes_per_switch = 0;
  int switches_per_group = 0;
  int global_links = 0;  // of each switch
  bool detours_in_group = false;
};

Layout direct_cables(NodeSet nodes);
Layout single_switch(NodeSet nodes, int switch_ports);
Layout fat_tree(NodeSet nodes, FatTreeShape shape);
Layout torus(NodeSet nodes, TorusShape shape);
Layout dragonfly(NodeSet nodes, DragonflyShape shape);

/// The nodes alone, for a layout to add its switches to.
Wiring unwired(NodeSet nodes);
/// Plugs the nodes' ports, in order, into the first `per_switch` ports of the first switches.
void attach_nodes(Wiring& wiring, int per_switch);

}  // namespace weft
