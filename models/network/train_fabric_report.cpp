// What a TrainFabric can say about itself; how it moves trains is in train_fabric.cpp.

#include "models/network/link_figures.hpp"
#include "models/network/routing.hpp"
#include "models/network/train_fabric.hpp"

namespace weft {

Rate TrainFabric::rate(NodePort port) const {
  return link_rate(params_, wiring_.endpoint(port));
}

Time TrainFabric::latency(NodePort from, NodePort to) const {
  return route_latency(params_, topology_.distance(from, to));
}

std::vector<LinkLoad> TrainFabric::busiest_links(std::size_t most) const {
  std::vector<Carried> used;
  links_.for_each([&](const Link& link, int port) {
    if (link.carried > 0_B) used.push_back({port, link.carried});
  });
  return busiest_of(params_, std::move(used), most);
}

std::string TrainFabric::blockage() const {
  if (fatal_link_ != Wiring::unplugged) return lost_on(wiring_, fatal_link_);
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
