#include "models/network/train_fabric.hpp"

#include <algorithm>
#include <utility>

#include "models/network/link_figures.hpp"
#include "models/network/train_length.hpp"

namespace weft {
namespace {

/// Acknowledgements and handshakes are too small to count as sharing a link.
constexpr Bytes largest_control_packet = 256_B;
/// How many trains after a sign of sharing are still told of it.
constexpr std::uint8_t sharing_memory = 2;

/// How early a train may be handed over.
constexpr Time longest_lead = 500_ns;

/// Adaptive switches choose by what is in their buffers, which trains must therefore not dominate.
bool holds_many_trains(const FabricParams& params) {
  return params.lossless() && !TrainLength::has_long_cables(params) &&
         params.switch_buffer >= 128_KiB;
}

std::uint32_t flow_key(const Train& train) {
  return flow_key(train.from, train.to, train.flow);
}

/// Tells `train` whether it shares `out`: with another node's traffic that is still on the link or
/// has only just left it, or with traffic for another node while credits are short.
void note_sharing(Train& train, Link& out, Time start, Time duration, bool stalled) {
  if (train.size <= largest_control_packet) return;
  const bool other_source = out.last_source != train.from.node && start < out.free_at + duration;
  const bool other_stream =
      out.last_source != train.from.node || out.last_destination != train.to.node;
  if (out.last_source >= 0 && (other_source || (stalled && other_stream))) {
    out.shared_for = sharing_memory;
  }
  out.last_source = train.from.node;
  out.last_destination = train.to.node;
  if (out.shared_for == 0) return;
  --out.shared_for;
  train.contended = true;
}

}  // namespace

TrainFabric::TrainFabric(const FabricContext& context)
    : params_(context.params),
      topology_(*params_.topology),
      wiring_(topology_.wiring()),
      events_(context.events),
      observer_(context.observer),
      link_observer_(context.links),
      lanes_(topology_.lanes()),
      lossless_(params_.lossless()),
      adaptive_(topology_.multipath() == Multipath::by_load),
      needs_packets_(moves_single_packets(params_)),
      chooses_by_packet_(adaptive_ && !holds_many_trains(params_)),
      links_(wiring_.ports()),
      upper_lanes_(wiring_.ports() * (lanes_ - 1)),
      random_(context.seed) {}

Link& TrainFabric::link(int port) {
  return links_.at(port, [this](Link& fresh, int its_port) {
    if (its_port >= wiring_.ports()) return;
    fresh.rate = link_rate(params_, its_port);
    fresh.far_device = wiring_.neighbour(its_port);
  });
}

InputBuffer& TrainFabric::buffer(Link& link, int port, int lane) {
  if (lane == 0) return link.buffer;
  return upper_lanes_.at(port * (lanes_ - 1) + lane - 1, [](InputBuffer&, int) {});
}

void TrainFabric::fail(NodePort port) {
  const int endpoint = wiring_.endpoint(port);
  link(endpoint).dead = true;
  link(wiring_.peer(endpoint)).dead = true;
}

bool TrainFabric::needs_packets(NodePort from, NodePort to) {
  return needs_packets_ || (chooses_by_packet_ && topology_.has_choice(from, to, choices_));
}

void TrainFabric::send(Train& train) {
  train.carrier = this;
  train.contended = false;
  if (adaptive_) enlist(train);
  const int port = wiring_.endpoint(train.from);
  offer(train, {{port}, link(port), nullptr}, train.at.head);
}

void TrainFabric::advance(Train& train) {
  Link& in = link(train.link);
  const bool at_node = wiring_.is_node(in.far_device);
  if (at_node) --in.arriving;
  if (in.dead) {
    if (fatal_link_ == Wiring::unplugged) fatal_link_ = train.link;
    drop(train);
  } else if (!at_node) {
    const Hop hop = choose_hop(train, in.far_device);
    offer(train, {hop, link(hop.port), &buffer(in, train.link, train.lane)}, events_.now());
  } else {
    arrive(train);
  }
}

Hop TrainFabric::choose_hop(const Train& train, int device) {
  const Position at{device, train.lane, wiring_.endpoint(train.to)};
  if (topology_.multipath() == Multipath::by_flow) {
    return topology_.next_for_flow(at, flow_key(train), choices_);
  }
  Hop best = topology_.next(at);
  if (topology_.multipath() == Multipath::none) return best;
  const bool looks_ahead = train.size > train.packet && lanes_ == 1;
  const auto wait_for = [&](const Hop& hop) {
    // A detour uses twice the links, so it must be well worth it (UGAL: Singh, 2005).
    if (hop.detour) return (expected_wait(hop) + train.packet / link(hop.port).rate) * 2;
    return expected_wait(hop) + (looks_ahead ? wait_on_way_down(hop, at.endpoint) : Time());
  };
  if (wiring_.is_node(link(best.port).far_device)) return best;
  Time least = wait_for(best);
  if (least == Time()) return best;
  topology_.choices(at, choices_);
  for (const Hop& hop : choices_) {
    const Time wait = wait_for(hop);
    if (wait < least) std::tie(best, least) = std::pair(hop, wait);
    if (least == Time()) break;
  }
  return best;
}

/// Real packets spread over all the ways, and so seldom collide on the last link between switches.
/// A train takes one way, and gets the same effect by looking at that link, which no switch can.
Time TrainFabric::wait_on_way_down(Hop hop, int endpoint) {
  const int last_switch = wiring_.neighbour(endpoint);
  if (link(hop.port).far_device == last_switch) return {};
  while (link(hop.port).far_device != last_switch)
    hop = topology_.next({link(hop.port).far_device, hop.lane, endpoint});
  return queue_at(link(hop.port));
}

Time TrainFabric::queue_at(const Link& out) const {
  const Time busy = std::max(Time(), out.free_at - events_.now());
  return out.backlog == nullptr ? busy : busy + out.backlog->size() / out.rate;
}

/// What a switch can see of the load on an output: its own queue, and the credits that are out.
Time TrainFabric::expected_wait(const Hop& hop) {
  Link& out = link(hop.port);
  return queue_at(out) + buffer(out, hop.port, hop.lane).held() / out.rate;
}

Time TrainFabric::earliest_start(const Train& train, Link& out, const Hop& hop) {
  if (!lossless_) return out.free_at;
  const InputBuffer& far = buffer(out, hop.port, hop.lane);
  return std::max(out.free_at, far.room_at(train.packet, params_.switch_buffer, out.rate));
}

/// Starts `train`, which could leave at `ready`, or queues or drops it.
void TrainFabric::offer(Train& train, const Move& move, Time ready) {
  Link& out = move.out;
  const Time turn = out.backlog != nullptr ? Time::never()
                                           : std::max(ready, earliest_start(train, out, move.hop));
  if (turn == ready) return occupy(train, move, ready);
  if (out.gaps > 0 && slip_in(train, move, ready, turn)) return;
  const bool at_source = move.input == nullptr;
  if (!lossless_ && !at_source && overflows(train, out, turn)) {
    // Without jitter the phases of the flows fix who loses (Floyd and Jacobson, 1992).
    taken_ = random_.uniform();
    return drop(train);
  }
  // The link can be booked ahead where nothing that comes later could be served first.
  const bool first_come_first_served = at_source || !lossless_;
  if (turn != Time::never() &&
      (first_come_first_served || turn <= ready + train.packet / out.rate)) {
    return occupy(train, move, turn);
  }
  wait(train, move);
}

/// Sends a lone packet between two packets of a long train, if that is sooner than its `turn`.
bool TrainFabric::slip_in(Train& train, const Move& move, Time ready, Time turn) {
  Link& out = move.out;
  if (train.size > train.packet || flow_key(train) == out.long_flow) return false;
  if (out.backlog != nullptr && out.backlog->has_trains_from(move.input)) return false;
  const Time spacing = std::max(Time(1), Bytes(out.gap_spacing) / out.rate);
  Time start = out.next_gap + spacing * ceil_div(std::max(Time(), ready - out.next_gap), spacing);
  if (out.backlog != nullptr) start += spacing * out.backlog->inputs();
  if (start >= turn) return false;
  const Time duration = train.size / out.rate;
  note_sharing(train, out, start, duration, false);
  --out.gaps;
  out.next_gap = start + duration + spacing;
  out.free_at = std::max(out.free_at, start) + duration;
  transmit(train, move, start, duration);
  return true;
}

/// Whether the output's queue would be over its limit by the time the train's tail has joined it.
bool TrainFabric::overflows(const Train& train, const Link& out, Time start) const {
  const Time tail_joins = train.at.tail + params_.switch_latency;
  const Time limit = params_.switch_buffer / out.rate - (train.packet / out.rate).scaled(taken_);
  return start + train.size / out.rate - tail_joins > limit;
}

void TrainFabric::wait(Train& train, const Move& move) {
  Link& out = move.out;
  if (out.backlog == nullptr) {
    Arbiter& fresh = arbiters_.take();
    fresh.fabric = this;
    fresh.port = move.hop.port;
    out.backlog = &fresh;
  }
  const bool first_on_lane = out.backlog->empty(move.hop.lane);
  out.backlog->add(train, move.input, move.hop.lane, queues_);
  if (first_on_lane)
    wake(static_cast<Arbiter&>(*out.backlog), earliest_start(train, out, move.hop));
}

void TrainFabric::wake(Arbiter& arbiter, Time when) {
  when = std::max(when, events_.now());
  if (when >= arbiter.due) return;
  arbiter.due = when;
  events_.schedule(when, arbiter);
}

void TrainFabric::Arbiter::fire() {
  // An alarm that was brought forward leaves a stale event behind.
  if (fabric->events_.now() != due) return;
  due = Time::never();
  fabric->serve(*this);
}

/// Starts the train whose turn it is, if a lane has credit, and sets the alarm for the next.
void TrainFabric::serve(Arbiter& arbiter) {
  const int port = arbiter.port;
  Link& out = link(port);
  const Time now = events_.now();
  for (int step = 1; step <= lanes_; ++step) {
    const Hop hop{port, (arbiter.last_lane + step) % lanes_};
    if (arbiter.empty(hop.lane)) continue;
    Train& train = arbiter.next(hop.lane);
    if (earliest_start(train, out, hop) > now) continue;
    arbiter.pop(hop.lane, queues_);
    arbiter.last_lane = hop.lane;
    if (arbiter.inputs() == 0) {
      out.backlog = nullptr;
      arbiters_.give_back(arbiter);
    }
    if (port < wiring_.endpoints()) {
      occupy(train, {hop, out, nullptr}, std::max(now, train.at.head));
    } else {
      occupy(train, {hop, out, &buffer(link(train.link), train.link, train.lane)}, now);
    }
    break;
  }
  for (int lane = 0; lane < lanes_ && out.backlog != nullptr; ++lane) wake_lane(out, {port, lane});
}

/// Sets the link's alarm for when the next train on a lane can start.
void TrainFabric::wake_lane(Link& out, const Hop& hop) {
  auto& arbiter = static_cast<Arbiter&>(*out.backlog);
  if (!arbiter.empty(hop.lane)) wake(arbiter, earliest_start(arbiter.next(hop.lane), out, hop));
}

/// Gives `train` the link from `start`. It holds the link for as long as its bytes take; if they
/// come more slowly than that, others may use the slack.
void TrainFabric::occupy(Train& train, const Move& move, Time start) {
  Link& out = move.out;
  const Time duration = train.size / out.rate;
  const bool stalled = start > out.free_at && start > train.at.head + params_.switch_latency;
  note_sharing(train, out, start, duration, stalled);
  out.free_at = start + duration;
  out.gaps = 0;
  if (train.size > TrainLength::shortest(params_) + train.packet) {
    out.long_flow = flow_key(train);
    out.next_gap = start + train.packet / out.rate;
    out.gap_spacing = static_cast<std::uint16_t>(train.packet.count());
    out.gaps = static_cast<std::uint16_t>(ceil_div(train.size, train.packet));
  }
  transmit(train, move, start, duration);
}

/// Puts `train` on the wire at `start`, and schedules it at the far end.
void TrainFabric::transmit(Train& train, const Move& move, Time start, Time duration) {
  Link& out = move.out;
  const bool at_source = move.input == nullptr;
  const bool cut_through = params_.forwarding == Forwarding::cut_through;
  const Time end = start + duration;
  const bool lone = train.size <= train.packet;
  const Time held = at_source ? Time() : params_.switch_latency;
  if (link_observer_ != nullptr) [[unlikely]]
    link_observer_->crossed(train,
                            {move.hop.port, std::min(start, train.at.head + held), start, end});
  // No packet ends before it has come in; one that must be whole first is then still to be sent.
  const Time resend = !at_source && cut_through ? Time()
                      : lone                    ? duration
                                                : last_packet(train) / out.rate;
  const Time head =
      std::max(start + (lone ? duration : train.packet / out.rate), train.at.head + held);
  const Time tail = std::max(end, train.at.tail + held + resend);
  train.at = {head + params_.cable_delay, std::max(head, tail) + params_.cable_delay};

  out.carried += train.size;
  if (lossless_) {
    buffer(out, move.hop.port, move.hop.lane).take(train.size);
    if (!at_source) release(train.link, train.lane, train.size, end);
  }
  train.link = move.hop.port;
  train.lane = static_cast<std::uint8_t>(move.hop.lane);

  const bool last_hop = wiring_.is_node(out.far_device);
  Time due = train.at.head;
  if (!last_hop) due = (cut_through ? start + params_.cable_delay : due) + params_.switch_latency;
  note(observer_, train.trail, Delay::queueing, start);
  note(observer_, train.trail, Delay::wire, last_hop ? train.at.tail : due);
  if (last_hop) {
    const bool early = train.takes_early && !at_source && !out.dead && out.arriving == 0;
    if (early && due <= events_.now() + longest_lead) return arrive(train);
    ++out.arriving;
  }
  events_.schedule(due, train);
  if (at_source) client_of(train).departed(train, out.free_at);
}

/// `size` will have left the buffer at the end of a link by `until`.
void TrainFabric::release(int port, int lane, Bytes size, Time until) {
  Link& in = link(port);
  buffer(in, port, lane).release(size, in.rate, events_.now(), until + params_.cable_delay);
  if (in.backlog != nullptr) wake_lane(in, {port, lane});
}

void TrainFabric::arrive(Train& train) {
  const bool in_order = !adaptive_ || (!train.follows && train.follower == nullptr &&
                                       train.at.tail >= train.order->last_tail);
  if (!in_order) return resequence(train);
  if (adaptive_) *train.order = {nullptr, train.at.tail};
  deliver(train);
}

void TrainFabric::deliver(Train& train) {
  const int port = train.link;
  const Bytes size = train.size;
  // A train that comes in slowly fills no buffer by that, so the time that it lags is not counted.
  Time lag = train.at.tail - train.at.head;
  if (size > train.packet) lag -= (size - train.packet) / link(port).rate;
  const Time clear = client_of(train).arrived(train);
  if (lossless_) release(port, 0, size, clear - std::max(Time(), lag));
}

void TrainFabric::enlist(Train& train) {
  if (train.order == nullptr)
    train.order = &orders_[{wiring_.endpoint(train.from), wiring_.endpoint(train.to), train.flow}];
  Train* before = std::exchange(train.order->newest, &train);
  train.follows = before != nullptr;
  train.early = train.lost = false;
  train.follower = nullptr;
  if (train.follows) before->follower = &train;
}

/// Hands a flow's trains over in the order they were sent. Those that come early wait outside the
/// link's buffer, or they could shut out the one that is due.
void TrainFabric::resequence(Train& train) {
  if (train.follows) {
    train.early = true;
    if (lossless_ && !train.lost) release(train.link, 0, train.size, Time());
    return;
  }
  Time head = train.lost ? events_.now() : train.at.head;
  for (Train* following = &train; following != nullptr;) {
    Train& due = *following;
    FlowOrder& order = *due.order;
    following = due.follower;
    if (following == nullptr) {
      order.newest = nullptr;
    } else {
      following->follows = false;
      if (!following->early) following = nullptr;
    }
    if (due.lost) {
      client_of(due).dropped(due);
      continue;
    }
    if (lossless_ && due.early) link(due.link).buffer.take(due.size);
    head = std::max(head, due.at.head);
    order.last_tail = std::max({order.last_tail, head, due.at.tail});
    due.at = {head, order.last_tail};
    note(observer_, due.trail, Delay::queueing, due.at.tail);
    deliver(due);
  }
}

void TrainFabric::drop(Train& train) {
  if (lossless_) release(train.link, train.lane, train.size, events_.now());
  train.contended = train.lost = true;
  adaptive_ ? resequence(train) : client_of(train).dropped(train);
}

}  // namespace weft
