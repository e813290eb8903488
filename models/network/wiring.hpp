#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// One of a node's ports.
struct NodePort {
  int node = 0;
  int port = 0;
};

/// What is plugged into what. Devices are numbered nodes first, then switches, and their ports are
/// numbered on from one device to the next. A link is one direction of a cable, and has the number
/// of the port that sends on it.
class Wiring {
 public:
  static constexpr int unplugged = -1;

  /// Refuses a fabric of more ports than the limit.
  static void check_ports(std::int64_t ports);

  /// All nodes come before any switch. One without a name is called "node" and its number.
  int add_node(int ports, std::string name = {});
  int add_switch(int ports, std::string name);
  void connect(int port, int other_port);
  /// Takes the cable at `port` out of use. It still counts as a cable.
  void fail(int port);
  /// Gives the cable at `port` a rate other than the platform's.
  void set_rate(int port, Rate rate);
  /// Joins the nodes' links to each switch by splitter cables of `ways` ends, each of which counts
  /// as one cable. Every link keeps a port of its own here, since it has its own lanes and buffer.
  void split_ports(int ways);

  /// `copies` of a network of one-port nodes, with port p of each node in copy p.
  [[nodiscard]] Wiring replicated(int copies) const;

  [[nodiscard]] int nodes() const { return nodes_; }
  [[nodiscard]] int devices() const { return static_cast<int>(first_port_.size()) - 1; }
  [[nodiscard]] int switches() const { return devices() - nodes_; }
  [[nodiscard]] int ports() const { return first_port_.back(); }
  /// The nodes' ports, which are numbered from 0.
  [[nodiscard]] int endpoints() const { return first_port(nodes_); }
  [[nodiscard]] int cables() const { return cables_; }
  /// How many of the nodes' links share a port of a switch.
  [[nodiscard]] int split() const { return split_; }
  /// The ports at the two ends of each.
  [[nodiscard]] const std::vector<std::pair<int, int>>& failed_cables() const { return failed_; }

  [[nodiscard]] bool is_node(int device) const { return device < nodes_; }
  [[nodiscard]] std::string name(int device) const;
  [[nodiscard]] int first_port(int device) const { return first_port_[index(device)]; }
  [[nodiscard]] int end_port(int device) const { return first_port(device + 1); }
  [[nodiscard]] int port_count(int device) const { return end_port(device) - first_port(device); }

  [[nodiscard]] int owner(int port) const { return ports_[index(port)].owner; }
  /// The port at the other end of the cable, or `unplugged`.
  [[nodiscard]] int peer(int port) const { return ports_[index(port)].peer; }
  /// The device at the other end of the cable, or `unplugged`.
  [[nodiscard]] int neighbour(int port) const {
    return peer(port) == unplugged ? unplugged : owner(peer(port));
  }
  /// The cable's own rate, if it has one.
  [[nodiscard]] std::optional<Rate> rate(int port) const;

  /// The port's device, and the port's number on it unless it is the only one: "leaf0:17".
  [[nodiscard]] std::string port_name(int port) const;
  /// The devices along consecutive links: "leaf0 -> spine1 -> leaf3".
  [[nodiscard]] std::string path_name(const std::vector<int>& links) const;

  /// A node with fewer cables than rails puts several rails on each.
  [[nodiscard]] int endpoint(NodePort at) const {
    const int cables = port_count(at.node);
    return first_port(at.node) + (at.port < cables ? at.port : at.port % cables);
  }

 private:
  struct Port {
    int owner;
    int peer;
  };

  static std::size_t index(int number) { return static_cast<std::size_t>(number); }
  int add_device(int ports);

  int nodes_ = 0;
  int cables_ = 0;
  int split_ = 1;
  std::vector<int> first_port_{0};
  std::vector<Port> ports_;
  std::vector<std::pair<int, int>> failed_;
  std::vector<Rate> rates_;  // as far as the last port that has its own; infinite for none
  std::vector<std::string> node_names_;
  std::vector<std::string> switch_names_;
};

}  // namespace weft
