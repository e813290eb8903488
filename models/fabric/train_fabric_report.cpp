// What a TrainFabric can say about itself; how it moves trains is in train_fabric.cpp.

#include <algorithm>

#include "models/fabric/routing.hpp"
#include "models/fabric/train_fabric.hpp"

namespace weft {

Rate TrainFabric::link_rate(int port) const {
  return wiring_.rate(port).value_or(params_.link_rate);
}

Rate TrainFabric::rate(NodePort port) const {
  return link_rate(wiring_.endpoint(port));
}

Time TrainFabric::latency(NodePort from, NodePort to) const {
  const int links = topology_.distance(from, to);
  return params_.cable_delay * links + params_.switch_latency * (links - 1);
}

std::vector<LinkLoad> TrainFabric::busiest_links(std::size_t most) const {
  struct Used {
    Time busy;
    int port;
    Bytes carried;
  };
  std::vector<Used> used;
  links_.for_each([&](const Link& link, int port) {
    if (link.carried > 0_B) used.push_back({link.carried / link.rate, port, link.carried});
  });
  const auto end = used.begin() + static_cast<std::ptrdiff_t>(std::min(most, used.size()));
  std::partial_sort(used.begin(), end, used.end(), [](const Used& a, const Used& b) {
    return a.busy != b.busy ? a.busy > b.busy : a.port < b.port;
  });
  used.erase(end, used.end());
  std::vector<LinkLoad> loads;
  loads.reserve(used.size());
  for (const auto& [busy, port, carried] : used) {
    loads.push_back(
        {wiring_.port_name(port), wiring_.port_name(wiring_.peer(port)), carried, busy});
  }
  return loads;
}

std::string TrainFabric::blockage() const {
  if (fatal_link_ != Wiring::unplugged) {
    return "packets were lost on the dead link " + wiring_.path_name({fatal_link_});
  }
  // With no event left, whatever is still in a buffer waits for another that is full.
  std::vector<std::pair<int, int>> waits;
  const auto add_waits = [&](const InputBuffer& buffer, int port, int lane) {
    for (const InputQueue* queue = buffer.queues; queue != nullptr; queue = queue->next_of_input) {
      if (queue->trains.empty()) continue;
      const int output = static_cast<const Arbiter*>(queue->output)->port;
      waits.emplace_back(port * lanes_ + lane, output * lanes_ + queue->lane);
    }
  };
  links_.for_each([&](const Link& link, int port) { add_waits(link.buffer, port, 0); });
  upper_lanes_.for_each([&](const InputBuffer& buffer, int index) {
    add_waits(buffer, index / (lanes_ - 1), index % (lanes_ - 1) + 1);
  });
  std::vector<int> loop = find_cycle(waits);
  if (loop.empty()) return "";
  for (int& link : loop) link /= lanes_;
  return "the fabric is deadlocked in a credit loop, " + wiring_.path_name(loop) +
         "; 'network.routing: updn' forms none";
}

}  // namespace weft
