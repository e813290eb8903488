#include "models/network/wiring.hpp"

#include <utility>

#include "sim/error.hpp"

namespace weft {

void Wiring::check_ports(std::int64_t ports) {
  constexpr std::int64_t limit = std::int64_t{1} << 25;
  if (ports <= limit) return;
  throw InputError("the fabric is past the limit of " + std::to_string(limit) +
                   " ports, counting those of nodes and of switches");
}

int Wiring::add_device(int ports) {
  check_ports(std::int64_t{first_port_.back()} + ports);
  const int device = devices();
  ports_.insert(ports_.end(), index(ports), Port{device, unplugged});
  first_port_.push_back(first_port_.back() + ports);
  return device;
}

int Wiring::add_node(int ports, std::string name) {
  invariant(switches() == 0, "nodes are added before switches");
  if (!name.empty()) {
    node_names_.resize(index(nodes_));
    node_names_.push_back(std::move(name));
  }
  ++nodes_;
  return add_device(ports);
}

int Wiring::add_switch(int ports, std::string name) {
  switch_names_.push_back(std::move(name));
  return add_device(ports);
}

void Wiring::connect(int port, int other_port) {
  invariant(peer(port) == unplugged && peer(other_port) == unplugged, "a port takes one cable");
  ports_[index(port)].peer = other_port;
  ports_[index(other_port)].peer = port;
  ++cables_;
}

void Wiring::fail(int port) {
  if (peer(port) == unplugged) return;
  failed_.emplace_back(port, peer(port));
  ports_[index(peer(port))].peer = unplugged;
  ports_[index(port)].peer = unplugged;
}

void Wiring::set_rate(int port, Rate rate) {
  for (const int end : {port, peer(port)}) {
    if (index(end) >= rates_.size()) rates_.resize(index(end) + 1);
    rates_[index(end)] = rate;
  }
}

void Wiring::split_ports(int ways) {
  split_ = ways;
  std::vector<int> links(index(switches()));
  for (int port = 0; port < endpoints(); ++port) {
    if (links[index(neighbour(port) - nodes_)]++ % ways != 0) --cables_;
  }
}

std::optional<Rate> Wiring::rate(int port) const {
  if (index(port) >= rates_.size() || rates_[index(port)] == Rate()) return std::nullopt;
  return rates_[index(port)];
}

std::string Wiring::name(int device) const {
  if (!is_node(device)) return switch_names_[index(device - nodes_)];
  if (index(device) < node_names_.size()) return node_names_[index(device)];
  return "node" + std::to_string(device);
}

std::string Wiring::port_name(int port) const {
  const int device = owner(port);
  if (port_count(device) == 1) return name(device);
  return name(device) + ":" + std::to_string(port - first_port(device));
}

std::string Wiring::path_name(const std::vector<int>& links) const {
  std::string path = name(owner(links.front()));
  for (const int link : links) path += " -> " + name(neighbour(link));
  return path;
}

Wiring Wiring::replicated(int copies) const {
  check_ports(std::int64_t{ports()} * copies);
  Wiring all;
  for (int node = 0; node < nodes_; ++node) all.add_node(copies);
  for (int copy = 0; copy < copies; ++copy) {
    const int shift = all.ports() - endpoints();
    const auto copied = [&](int port) {
      return port < endpoints() ? port * copies + copy : port + shift;
    };
    for (int device = nodes_; device < devices(); ++device) {
      all.add_switch(port_count(device), "rail" + std::to_string(copy) + "-" + name(device));
    }
    for (int port = 0; port < ports(); ++port) {
      if (peer(port) > port) all.connect(copied(port), copied(peer(port)));
    }
  }
  return all;
}

}  // namespace weft
