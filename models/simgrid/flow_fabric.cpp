#include "models/simgrid/flow_fabric.hpp"

#include <algorithm>

#include "models/network/link_figures.hpp"

namespace weft {
namespace {

/// SimGrid 3.32 searches every transfer under way at each completion, so their number must not grow
/// with the number of messages. A port's further flows take turns, a train each.
constexpr int most_flows_of_a_port = 8;

/// A train that takes this much longer than it would alone has shared a link.
constexpr double slowed_from = 1.1;

/// Train::link until the train has been sent.
constexpr int at_source = -1;

}  // namespace

FlowFabric::FlowFabric(const FabricContext& context, SimGridKernel& kernel)
    : params_(context.params),
      wiring_(params_.topology->wiring()),
      events_(context.events),
      observer_(context.observer),
      kernel_(kernel) {}

FlowFabric::Flow& FlowFabric::flow_of(const Train& train) {
  const int from = wiring_.endpoint(train.from);
  Flow& flow = flows_[{from, wiring_.endpoint(train.to), train.flow}];
  if (flow.fabric == nullptr) {
    flow.fabric = this;
    flow.source = &sources_[from];
    flow.route = params_.topology->route(train.from, train.to, train.flow);
  }
  return flow;
}

void FlowFabric::send(Train& train) {
  train.carrier = this;
  train.link = at_source;
  Flow& flow = flow_of(train);
  // A train that is ready sooner must still not pass one that was sent before it.
  flow.last_ready = std::max(flow.last_ready, train.at.head);
  events_.schedule(flow.last_ready, train);
  Resource& wire = flow.source->wire;
  wire.book(train.at.head, train.size / rate(train.from));
  client_of(train).departed(train, wire.free_at());
}

void FlowFabric::advance(Train& train) {
  if (train.link != at_source) return deliver(train);
  Flow& flow = flow_of(train);
  if (flow.trains.empty()) flow.source->waiting.push(flow);
  flow.trains.push(train);
  serve(*flow.source);
}

void FlowFabric::serve(Source& source) {
  while (source.under_way < most_flows_of_a_port && !source.waiting.empty()) {
    ++source.under_way;
    start(source.waiting.pop());
  }
}

void FlowFabric::start(Flow& flow) {
  const Bytes size = flow.trains.front().size;
  std::vector<int> links;
  links.reserve(flow.route.size());
  for (const int link : flow.route) {
    const auto [used, is_new] = links_.try_emplace(link);
    if (is_new) used->second.in_kernel = kernel_.add_link(link_rate(params_, link));
    used->second.carried += size;
    links.push_back(used->second.in_kernel);
  }
  flow.started = events_.now();
  kernel_.transfer(links, size, flow);
}

void FlowFabric::finish(Flow& flow) {
  Train& train = flow.trains.pop();
  const Time alone = train.size / rate(train.from);
  train.at = arrival(train, flow);
  train.link = flow.route.back();
  // Flows interleave however long their trains are, but a bus gets each only once it is whole.
  train.contended = events_.now() - flow.started > alone.scaled(slowed_from);
  note(observer_, train.trail, Delay::queueing, events_.now() - alone);
  note(observer_, train.trail, Delay::wire, train.at.tail);
  flow.last_arrival = train.at.tail;
  events_.schedule(std::max(events_.now(), train.at.head), train);

  --flow.source->under_way;
  if (!flow.trains.empty()) flow.source->waiting.push(flow);
  serve(*flow.source);
}

/// When the first and the last packet of a train that has just been sent reach its destination.
Passage FlowFabric::arrival(const Train& train, const Flow& flow) const {
  const Rate rate = link_rate(params_, flow.route.front());
  Time latency = route_latency(params_, static_cast<int>(flow.route.size()));
  if (params_.forwarding == Forwarding::store_and_forward) {
    for (const int link : std::span(flow.route).subspan(1)) {
      latency += train.packet / link_rate(params_, link);
    }
  }
  const Time sent = std::max(events_.now(), train.at.tail + last_packet(train) / rate);
  const Time first = (events_.now() - flow.started).scaled(ratio(train.packet, train.size));
  const Time head = std::max(flow.started + first + latency, flow.last_arrival);
  return {head, std::max(head, sent + latency)};
}

void FlowFabric::deliver(Train& train) {
  const int from = wiring_.endpoint(train.from);
  const int to = wiring_.endpoint(train.to);
  const auto dead =
      std::ranges::find_if(dead_endpoints_, [&](int port) { return port == from || port == to; });
  if (dead == dead_endpoints_.end()) {
    client_of(train).arrived(train);
    return;
  }
  if (fatal_link_ == Wiring::unplugged) fatal_link_ = *dead == from ? from : train.link;
  client_of(train).dropped(train);
}

void FlowFabric::fail(NodePort port) {
  dead_endpoints_.push_back(wiring_.endpoint(port));
}

Time FlowFabric::latency(NodePort from, NodePort to) const {
  return route_latency(params_, params_.topology->distance(from, to));
}

Rate FlowFabric::rate(NodePort port) const {
  return link_rate(params_, wiring_.endpoint(port));
}

std::vector<LinkLoad> FlowFabric::busiest_links(std::size_t most) const {
  std::vector<Carried> used;
  used.reserve(links_.size());
  for (const auto& [link, use] : links_) used.push_back({link, use.carried});
  return busiest_of(params_, std::move(used), most);
}

std::string FlowFabric::blockage() const {
  return fatal_link_ == Wiring::unplugged ? "" : lost_on(wiring_, fatal_link_);
}

}  // namespace weft
