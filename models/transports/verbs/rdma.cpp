#include "models/transports/verbs/rdma.hpp"

namespace weft {
namespace {

using Opcode = WorkRequest::Opcode;

// Header sizes are those in UCX's src/uct/ib/base.
/// Route and transport headers, two CRCs and the delimiters.
constexpr Bytes infiniband_overhead = 28_B;
/// RoCE v2: Ethernet with its preamble and gap (38), IPv4 (20), UDP (8), transport header, CRC.
constexpr Bytes roce_overhead = 82_B;
/// The remote address, in the first packet of a write and in a read request.
constexpr Bytes rdma_header = 16_B;
/// A work-queue or completion-queue entry, which crosses the bus beside the data. Assumed.
constexpr Bytes descriptor = 64_B;

Bytes overhead_of(const RdmaParams& params, LinkLayer link) {
  if (params.packet_overhead > Bytes()) return params.packet_overhead;
  return link == LinkLayer::ethernet ? roce_overhead : infiniband_overhead;
}

Bytes padded(Bytes payload) {
  return 4_B * ceil_div(payload, 4_B);
}

/// A read request names its data but carries none.
Bytes data_of(const WorkRequest& request) {
  return request.opcode == Opcode::read ? Bytes() : request.size;
}

bool stalled(const QueuePair& pair) {
  return pair.refusal != nullptr;
}

}  // namespace

/// How the packets of a turn become ready to leave.
struct RdmaAdapters::Supply {
  Passage fetched;
  Bytes after_first;
  Time paced;  // the last packet
  Rate pace;

  /// For the packet that `rest` follows: when the bus has brought it, and when the pace lets it go.
  [[nodiscard]] Passage all_but(Bytes rest) const {
    const Time brought =
        fetched.tail - (fetched.tail - fetched.head).scaled(ratio(rest, after_first));
    return {brought, std::max(brought, paced - rest / pace)};
  }
};

RdmaAdapters::RdmaAdapters(const RdmaParams& params, Bytes mtu, const Hardware& hardware,
                           RdmaClient& client, Bytes train)
    : params_(params),
      cached_stream_rate_(std::min(params_.stream_rate, hardware.nodes.params.memory.snoop_rate)),
      events_(hardware.events),
      buses_(hardware.nodes.buses),
      client_(client),
      observer_(hardware.observer),
      mtu_(mtu),
      turn_(std::max(train, mtu * TrainLength().packets(hardware.network, mtu))),
      shared_train_(std::max(train, TrainLength::on_shared_link(hardware.network))),
      keeps_trains_(train > Bytes()),
      packet_overhead_(overhead_of(params, hardware.network.link_layer)),
      packet_fetch_(buses_.duration(mtu_ + descriptor)),
      packet_wire_(mtu_ / hardware.network.link_rate),
      network_(hardware.network),
      cards_per_node_(hardware.network.adapters),
      ports_per_card_(hardware.network.ports),
      ports_share_bus_(hardware.nodes.params.bus.shared ? network_.rails() > 1
                                                        : ports_per_card_ > 1),
      cards_(static_cast<std::size_t>(hardware.nodes.count) *
             static_cast<std::size_t>(cards_per_node_)),
      looped_(hardware.events, *this),
      fabric_(hardware.fabric),
      client_number_(fabric_.attach(*this)) {
  const std::size_t ports = cards_.size() * static_cast<std::size_t>(ports_per_card_);
  ports_.reserve(ports);  // their alarms point at them, so they must not move
  while (ports_.size() < ports) ports_.emplace_back(*this);
  if (network_.congestion_window > Bytes()) windows_.resize(ports);
}

RdmaAdapters::Port& RdmaAdapters::port_at(NodePort where) {
  const int index = where.node * cards_per_node_ * ports_per_card_ + where.port;
  return ports_[static_cast<std::size_t>(index)];
}

RdmaAdapters::Card& RdmaAdapters::card_at(NodePort where) {
  const int index = where.node * cards_per_node_ + where.port / ports_per_card_;
  return cards_[static_cast<std::size_t>(index)];
}

CongestionWindow& RdmaAdapters::window_at(NodePort where) {
  return windows_[static_cast<std::size_t>(&port_at(where) - ports_.data())];
}

void RdmaAdapters::post(const QueuePairAddress& address, WorkRequest& request, Time when) {
  if (*address.handle == nullptr) {
    QueuePair& fresh = pairs_.take();
    fresh.adapters = this;
    fresh.address = address;
    *address.handle = &fresh;
  }
  QueuePair& pair = **address.handle;
  // These are latencies, not occupancy: the adapter works on one request while it fetches the next.
  if (request.opcode != Opcode::read_response) when += buses_.latency();
  if (!request.is_inline) when += buses_.latency() * 2 + params_.fetch_time;
  note(observer_, request.trail, Delay::bus, when);
  request.ready = when + params_.latency + std::min(data_of(request), mtu_) / params_.store_rate;
  note(observer_, request.trail, Delay::adapter, request.ready + params_.request_time);
  pair.queue.push(request);
  ++pair.open;
  if (!pair.active) activate(pair);
}

void RdmaAdapters::activate(QueuePair& pair) {
  const bool between_requests = pair.sent == Bytes();
  pair.active = !pair.queue.empty() && !(between_requests && stalled(pair));
  if (!pair.active) return;
  Time when = std::max(pair.free_at, pair.queue.front().ready);
  if (between_requests) when += params_.request_time;
  pair.free_at = std::max(when, events_.now());
  // Where others are waiting it needs no event, since it will seldom be called before it is ready.
  Port& port = port_at({pair.address.from, pair.address.port});
  const bool lone = between_requests && data_of(pair.queue.front()) <= mtu_;
  if (!lone && !port.turn.empty() && when <= port.free_at + shared_train_ / network_.link_rate)
    return port.enqueue(pair);
  events_.schedule(pair.free_at, pair);
}

void QueuePair::fire() {
  adapters->offer(*this);
}

void QueuePair::look_ahead(int depth) const {
  if (depth == 2) return;
  prefetch(queue.front());
  prefetch(adapters->port_at({address.from, address.port}));
}

void RdmaAdapters::Burst::look_ahead(int depth) const {
  if (depth == 2) return;
  prefetch(*pair);
  prefetch<1>(*request);
}

void RdmaAdapters::Delivery::look_ahead(int depth) const {
  if (depth == 2) return pair->adapters->client_.expect(*request);
  prefetch(*pair);
  prefetch(*request);
}

void RdmaAdapters::offer(QueuePair& pair) {
  Port& port = port_at({pair.address.from, pair.address.port});
  const bool train_leaving = port.unsent == 0 && events_.now() < port.train_until;
  // Real turns are short, so a lone packet does not wait out a whole train.
  if (train_leaving && pair.sent == Bytes() && data_of(pair.queue.front()) <= mtu_) {
    launch(port, pair);
  } else {
    port.enqueue(pair);
  }
  port.serve();
}

void RdmaAdapters::Port::serve() {
  while (!turn.empty() && unsent == 0) {
    if (adapters.events_.now() < free_at) return alarm.ring_by(free_at);
    const auto [pair, owed] = turn.pop();
    // In a long round, each queue pair and its request have left the cache.
    if (turn.size() > 8) {
      if (turn[7].owed == 0) prefetch(*turn[7].pair);
      if (turn[3].owed == 0) prefetch(turn[3].pair->queue.front());
    }
    if (owed > 0 && !turn.empty()) {
      turn.push({pair, owed - 1});
    } else if (pair->free_at > adapters.events_.now()) {
      adapters.events_.schedule(pair->free_at, *pair);
    } else {
      adapters.launch(*this, *pair);
    }
  }
}

Bytes RdmaAdapters::next_length(const Port& port, const QueuePair& pair, bool apart) const {
  const WorkRequest& request = pair.queue.front();
  const Bytes left = data_of(request) - pair.sent;
  if (left <= turn_ || request.fragments > 1) return left;
  if (apart) return turn_;
  // Its last turn comes when it is due, so that the request ends when it would have anyway.
  const Bytes ahead = std::min(shared_train_, port.turn.empty() ? left : left - turn_);
  if (ahead == left) return left;
  const std::int64_t packets = std::max<std::int64_t>(port.train_length.packets(network_, mtu_),
                                                      ahead.count() / mtu_.count());
  return std::min(left, mtu_ * packets);
}

RdmaAdapters::Burst& RdmaAdapters::cut(Port& port, QueuePair& pair, bool apart) {
  WorkRequest& request = pair.queue.front();
  if (!port.turn.empty() || ports_share_bus_) port.train_length.observe(true);
  const Bytes left = data_of(request) - pair.sent;
  Burst& burst = bursts_.take();
  burst.client = client_number_;
  burst.pair = &pair;
  burst.request = &request;
  burst.order = &pair.order;
  burst.takes_early = network_.granularity == Granularity::train;
  burst.payload = next_length(port, pair, apart);
  if (!port.turn.empty() && (burst.payload > turn_ || request.fragments > 1)) {
    const std::int64_t turns =
        request.fragments > 1 ? request.fragments : ceil_div(burst.payload, turn_);
    pair.turns_owed = static_cast<std::uint8_t>(turns - 1);
  }
  burst.first = pair.sent == Bytes();
  burst.last = burst.payload == left;
  burst.from = {pair.address.from, pair.address.port};
  burst.to = pair.address.target();
  burst.flow = pair.address.flow;
  burst.trail = request.trail;

  const bool addressed = request.opcode == Opcode::write || request.opcode == Opcode::read;
  const Bytes extra = burst.first && addressed ? rdma_header : Bytes();
  const std::int64_t packets = burst.payload <= mtu_ ? 1 : ceil_div(burst.payload, mtu_);
  burst.size = padded(burst.payload) + packet_overhead_ * (packets + request.fragments - 1) + extra;
  burst.of_many = packets > 1;
  if (burst.of_many && burst.payload < mtu_ * packets)
    burst.short_end = static_cast<std::uint16_t>((burst.payload - mtu_ * (packets - 1)).count());
  burst.packet = packets == 1 ? burst.size : mtu_ + packet_overhead_ + extra;

  pair.on_wire += static_cast<int>(burst.first);
  pair.sent = burst.last ? Bytes() : pair.sent + burst.payload;
  if (burst.last) pair.queue.pop();
  if (burst.last && burst.of_many) client_.expect(request);
  return burst;
}

Time RdmaAdapters::time_to_send(Bytes size) const {
  return std::max({size / cached_stream_rate_ + params_.request_time,
                   buses_.duration(size + descriptor), size / network_.link_rate});
}

Rate RdmaAdapters::pace_of(const WorkRequest& request) const {
  return request.in_cache ? cached_stream_rate_ : params_.stream_rate;
}

/// A lone packet of a queue pair that has nothing else under way is no part of any congestion.
[[gnu::noinline]] bool RdmaAdapters::holds_back(QueuePair& pair) {
  CongestionWindow& window = window_at(pair.address.target());
  const bool lone = pair.on_wire == 0 && data_of(pair.queue.front()) <= mtu_;
  if (lone || !window.is_full(network_.congestion_window)) return false;
  window.waiting.push(&pair);
  return true;
}

/// A sender's own port may be busy, so no room is kept for it, and two are called where much is
/// idle.
[[gnu::noinline]] void RdmaAdapters::let_on(CongestionWindow& window) {
  if (window.is_full(network_.congestion_window)) return;
  for (int count = window.is_half_empty(network_.congestion_window) ? 2 : 1;
       count > 0 && !window.waiting.empty(); --count) {
    QueuePair& pair = *window.waiting.pop();
    note(observer_, pair.queue.front().trail, Delay::queueing, events_.now());
    events_.schedule(events_.now(), pair);
  }
}

void RdmaAdapters::leave_window(const Burst& burst) {
  if (windows_.empty()) return;
  window_at(burst.to).arrived(burst.payload);
  let_on(window_at(burst.to));
}

Passage RdmaAdapters::over_bus(NodePort port, bool far, Toward toward, Passage ready, Bytes size,
                               Bytes packet) {
  const int card = port.port / ports_per_card_;
  return far ? buses_.carry_far(port.node, card, toward, ready, size, packet)
             : buses_.carry(port.node, card, toward, ready, size, packet);
}

void RdmaAdapters::launch(Port& port, QueuePair& pair) {
  const QueuePairAddress& address = pair.address;
  if (pair.sent == Bytes() && stalled(pair)) {
    pair.active = false;
    if (!windows_.empty()) let_on(window_at(address.target()));
    return resend_if_ready(pair);
  }
  if (!windows_.empty() && holds_back(pair)) return;
  const bool loops = address.from == address.to;
  const bool apart = !loops && !keeps_trains_ && data_of(pair.queue.front()) - pair.sent > mtu_ &&
                     fabric_.needs_packets({address.from, address.port}, address.target());
  Burst& burst = cut(port, pair, apart);
  if (!windows_.empty()) window_at(burst.to).sent(burst.payload);
  const Rate stream_rate = pace_of(*burst.request);
  const int requests = burst.request->fragments;
  Time start = events_.now();
  // A queue pair that has the link to itself, and cannot fill it, waits only for the adapter.
  const bool self_paced = observer_ != nullptr && port.limit == Delay::wire && port.turn.empty() &&
                          stream_rate < fabric_.rate(burst.from);
  note(observer_, burst.trail, self_paced ? Delay::adapter : port.limit, start);
  if (burst.first) start = card_at(burst.from).sending.book(start, params_.message_gap * requests);
  note(observer_, burst.trail, Delay::adapter, start);

  const Bytes extra = burst.first ? descriptor : Bytes();
  burst.at = over_bus(burst.from, address.from_far, Toward::card, {start, start},
                      burst.payload + extra * requests, mtu_ + extra);
  note(observer_, burst.trail, Delay::bus, burst.at.head);
  const Time fetched = burst.at.tail;
  const Time paced = start + burst.payload / stream_rate + params_.request_time * (requests - 1);
  burst.at.tail = std::max(fetched, paced);
  if (observer_ != nullptr &&
      (loops || burst.at.tail - start > burst.size / fabric_.rate(burst.from))) {
    // The link could go faster, so the train's tail waits for these and not for the wire.
    note(observer_, burst.trail, burst.at.tail > fetched ? Delay::adapter : Delay::bus,
         burst.at.tail);
  }
  // Whichever takes longer, the adapter or the bus, is what later requests wait for.
  const Time own = std::max(burst.at.tail - fetched, burst.first ? params_.request_time : Time());
  port.limit = fetched - start < own + (start - events_.now()) ? Delay::adapter : Delay::bus;

  pair.free_at = burst.at.tail;
  port.free_at = std::max(port.free_at, fetched);
  if (burst.of_many) port.train_until = fetched;
  if (loops) {
    burst.short_end = 0;
    looped_.deliver_at(burst.at.head, burst);
    return activate(pair);
  }
  port.launching = true;
  const Supply supply{{burst.at.head, fetched}, burst.payload - mtu_, paced, stream_rate};
  if (burst.short_end > 0) {
    // A short last packet waits for the full one ahead of it to leave.
    burst.at.tail =
        std::max(burst.at.tail, supply.all_but(Bytes(burst.short_end)).tail + packet_wire_);
  }
  if (apart) send_apart(port, burst, supply);
  ++port.unsent;
  fabric_.send(burst);
  port.launching = false;
  activate(pair);
}

/// Sends all but the last packet of `turn`, and leaves it that one. The adapter thus does the same
/// whether or not the fabric takes trains.
void RdmaAdapters::send_apart(Port& port, Burst& turn, const Supply& supply) {
  turn.short_end = 0;
  while (turn.payload > mtu_) {
    Burst& packet = bursts_.take() = turn;
    turn.payload -= mtu_;
    turn.size -= turn.packet;
    turn.packet = std::min(turn.size, mtu_ + packet_overhead_);
    turn.first = packet.last = false;
    packet.payload = mtu_;
    packet.size = packet.packet;
    packet.at = supply.all_but(turn.payload);
    ++port.unsent;
    fabric_.send(packet);
  }
  turn.at.head = supply.fetched.tail;
}

void RdmaAdapters::departed(Train& train, Time free_at) {
  Port& port = port_at(train.from);
  --port.unsent;
  // The next train is fetched just in time, so that turns are decided as late as they can be.
  if (free_at - packet_fetch_ > port.free_at) {
    port.free_at = free_at - packet_fetch_;
    port.limit = Delay::wire;
    if (static_cast<Burst&>(train).of_many) port.train_until = port.free_at;
  }
  if (!port.launching) port.serve();
}

Time RdmaAdapters::arrived(Train& train) {
  auto& burst = static_cast<Burst&>(train);
  bursts_.give_back(burst);
  QueuePair& pair = *burst.pair;
  WorkRequest& request = *burst.request;
  if (burst.size > burst.packet) port_at(burst.from).train_length.observe(burst.contended);
  leave_window(burst);
  if (burst.early && burst.first) client_.overtook(request);

  if (burst.first && !stalled(pair) && request.opcode == Opcode::send &&
      !client_.claim_receive(request, pair)) {
    pair.refusal = std::make_unique<Refusal>(Refusal{std::max(events_.now(), burst.at.head)});
  }
  if (burst.last) --pair.on_wire;
  if (stalled(pair)) {
    const Time clear = burst.at.tail;
    if (burst.last) refuse(pair, request);
    return clear;
  }

  Passage at = burst.at;
  if (burst.first)
    at.head = card_at(burst.to).receiving.book(at.head, params_.message_gap * request.fragments);
  note(observer_, burst.trail, Delay::wire, at.tail);
  note(observer_, burst.trail, Delay::adapter, at.head);
  at.tail = std::max(at.head, at.tail);
  if (request.opcode != Opcode::read) {
    const Bytes extra = burst.last && request.opcode != Opcode::write ? descriptor : Bytes();
    if (const Bytes rest(burst.short_end); rest > Bytes()) {
      // The bus allows for a full last packet, but may have begun the one before it by then.
      const Time ahead =
          std::min(rest / std::min(network_.link_rate, pace_of(request)), packet_fetch_);
      at.tail -= std::max(Time(), ahead - buses_.duration(rest + extra));
    }
    at = over_bus(burst.to, pair.address.to_far, Toward::memory, at,
                  burst.payload + extra * request.fragments, mtu_ + extra);
  }
  if (burst.last) {
    if (request.fragments > 1)
      request.ready = at.head + (at.tail - at.head) / request.fragments + buses_.latency();
    request.trail = burst.trail;
    land(pair, request, at.tail);
  } else {
    // A short last packet is not in memory before the full one ahead of it.
    pair.last_delivery = std::max(pair.last_delivery, at.tail + buses_.latency());
  }
  return at.tail;
}

void RdmaAdapters::land(QueuePair& pair, WorkRequest& request, Time when) {
  if (request.opcode == Opcode::read) {
    request.opcode = Opcode::read_response;
    request.is_inline = false;
    note(observer_, request.trail, Delay::adapter, when + params_.read_time);
    post(client_.responder(request, pair.address.port), request, when + params_.read_time);
    return close(pair);
  }
  if (request.opcode == Opcode::send && request.size > params_.inline_receive)
    when += params_.scatter_time;
  pair.last_delivery = std::max(pair.last_delivery, when + buses_.latency());
  note(observer_, request.trail, Delay::bus, pair.last_delivery);
  Delivery& delivery = deliveries_.take();
  delivery.pair = &pair;
  delivery.request = &request;
  events_.schedule(pair.last_delivery, delivery);
}

void RdmaAdapters::Delivery::fire() {
  RdmaAdapters& adapters = *pair->adapters;
  adapters.deliveries_.give_back(*this);
  const QueuePairAddress address = pair->address;
  adapters.close(*pair);
  adapters.client_.delivered(*request, address);
}

void RdmaAdapters::close(QueuePair& pair) {
  if (--pair.open > 0) return;
  *pair.address.handle = nullptr;
  pairs_.give_back(pair);
}

void RdmaAdapters::refuse(QueuePair& pair, WorkRequest& request) {
  pair.refusal->requests.push_front(request);
  resend_if_ready(pair);
}

void RdmaAdapters::retry(QueuePair& pair, Time when, Time timer) {
  Refusal& refusal = *pair.refusal;
  refusal.retry_at =
      refusal.at + timer * std::max<std::int64_t>(1, ceil_div(when - refusal.at, timer));
  resend_if_ready(pair);
}

/// Goes back to the refused request, once all that followed it has been thrown away too.
void RdmaAdapters::resend_if_ready(QueuePair& pair) {
  auto& [at, retry_at, requests] = *pair.refusal;
  if (retry_at == Time::never() || pair.on_wire > 0 || pair.active) return;
  while (!requests.empty()) {
    WorkRequest& request = requests.pop();
    note(observer_, request.trail, Delay::back_off, retry_at);
    pair.queue.push_front(request);
  }
  pair.free_at = std::max(pair.free_at, retry_at);
  pair.refusal.reset();
  activate(pair);
}

/// Only a dead link loses packets, and what it loses is never delivered.
void RdmaAdapters::dropped(Train& train) {
  leave_window(static_cast<Burst&>(train));
  bursts_.give_back(static_cast<Burst&>(train));
}

}  // namespace weft
