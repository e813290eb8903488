#include "models/transports/tcp/ethernet.hpp"

namespace weft {
namespace {

/// How far a card fetches ahead of the wire: enough to keep bus, card and wire all busy, and little
/// enough that a shared bus serves the other direction in between.
constexpr std::int64_t frames_fetched_ahead = 4;

std::size_t product(int a, int b) {
  return static_cast<std::size_t>(a) * static_cast<std::size_t>(b);
}

Delay slowest_stage(const TcpParams& tcp, const Hardware& hardware) {
  const Bytes frame = tcp.mtu;
  const Time wire = frame / hardware.network.link_rate;
  const Time card = std::max(frame / tcp.card.rate, tcp.card.frame_gap);
  const BusParams& bus = hardware.nodes.params.bus;
  const Time detour = bus.far == FarRanks::all ? frame / bus.far_rate : Time();
  if (std::max(hardware.nodes.buses.duration(frame), detour) > std::max(wire, card))
    return Delay::bus;
  return card > wire ? Delay::adapter : Delay::wire;
}

/// A connection's frames are handled under its socket's lock, one at a time, whichever member of a
/// bond they came by. So a bond has the cores of one port.
int ports_with_own_cores(const TcpParams& tcp, const Hardware& hardware) {
  return tcp.bonding.enabled() ? 1 : hardware.network.rails();
}

}  // namespace

Ethernet::Ethernet(const TcpParams& params, const Hardware& hardware)
    : hardware_(hardware),
      params_(params),
      framing_(params_),
      bottleneck_(slowest_stage(params, hardware)),
      cores_(hardware.nodes.params.sockets * hardware.nodes.params.cores_per_socket),
      interrupt_cores_(
          std::min(cores_, ports_with_own_cores(params, hardware) * params_.card.queues)),
      receive_context_{params_, framing_, hardware.events, segments_, hardware.observer},
      bonding_(params_.bonding, hardware.nodes.count, hardware.network.rails(), hardware.seed),
      rings_(product(hardware.nodes.count, hardware.network.rails())),
      cards_(product(hardware.nodes.count, hardware.network.adapters)),
      interrupted_(product(hardware.nodes.count, interrupt_cores_)),
      queues_(rings_.size() * static_cast<std::size_t>(params_.card.queues)),
      loopback_(hardware.events, *this),
      client_number_(hardware.fabric.attach(*this)) {}

MemberPair Ethernet::route(SocketAddress from, SocketAddress to, int rail) {
  if (!params_.bonding.enabled() || from.node == to.node) return {rail, rail};
  return bonding_.route(from, to);
}

bool Ethernet::shares_port(const Segment& segment) const {
  const TransmitRing& ring = rings_[index_of(segment.from)];
  return ring.last_sender != nullptr && ring.last_sender != segment.owner &&
         (ring.frames_on_card > 0 || hardware_.events.now() < ring.wire_free_at);
}

void Ethernet::transmit(Segment& segment) {
  const Time now = hardware_.events.now();
  const Bytes payload = segment.data.size();
  if (!segment.data.empty()) segment.frames = framing_.frames(payload);
  segment.packet = framing_.on_wire(std::min(payload, framing_.mss()));
  segment.size = segment.data.empty() ? segment.packet * segment.frames : framing_.on_wire(payload);
  segment.at = {now, now};
  if (segment.from.node == segment.to.node) {
    segment.owner->departed(payload);
    looped_.push(segment);
    loopback_.ring_by(now);
    return;
  }
  TransmitRing& ring = rings_[index_of(segment.from)];
  if (payload >= framing_.mss()) ring.last_sender = segment.owner;
  ring.waiting.push(segment);
  fetch(ring);
}

void Ethernet::fetch(TransmitRing& ring) {
  if (ring.fetching) return;  // the fabric may report a departure from inside send
  ring.fetching = true;
  const Time now = hardware_.events.now();
  while (!ring.waiting.empty() && ring.frames_on_card < frames_fetched_ahead) {
    Segment& segment = ring.waiting.pop();
    ring.frames_on_card += segment.frames;
    const Passage fetched = over_bus(segment, Toward::card, {now, now});
    segment.at = through_card(segment.from, fetched, segment);
    note(hardware_.observer, segment.trail, bottleneck_, now);
    note(hardware_.observer, segment.trail, Delay::bus, fetched.head);
    note(hardware_.observer, segment.trail, Delay::adapter, segment.at.head);
    segment.client = client_number_;
    hardware_.fabric.send(segment);
  }
  ring.fetching = false;
}

Passage Ethernet::over_bus(const Segment& segment, Toward toward, Passage ready) {
  const bool leaving = toward == Toward::card;
  const auto [node, port] = leaving ? segment.from : segment.to;
  const int card = port / hardware_.network.ports;
  Buses& buses = hardware_.nodes.buses;
  return (leaving ? segment.from_far : segment.to_far)
             ? buses.carry_far(node, card, toward, ready, segment.size, segment.packet)
             : buses.carry(node, card, toward, ready, segment.size, segment.packet);
}

/// A card stores each frame whole, and its ports and both directions share its rates.
Passage Ethernet::through_card(NodePort port, Passage ready, const Segment& segment) {
  const FabricParams& fabric = hardware_.network;
  Resource& card = cards_[product(port.node, fabric.adapters) +
                          static_cast<std::size_t>(port.port / fabric.ports)];
  const Time whole =
      std::max(segment.size / params_.card.rate, params_.card.frame_gap * segment.frames);
  const Time first = std::max(segment.packet / params_.card.rate, params_.card.frame_gap);
  const Time start = card.book(ready.head, whole);
  return {start + first, std::max(start + whole, ready.tail + first)};
}

/// The fabric books the wire ahead, but a train holds its place on the card until it starts.
void Ethernet::departed(Train& train, Time free_at) {
  auto& segment = static_cast<Segment&>(train);
  TransmitRing& ring = rings_[index_of(segment.from)];
  segment.has_left = true;
  ring.wire_free_at = free_at;
  const Rate rate = hardware_.network.link_rate;
  const Departure departure{.owner = segment.owner,
                            .payload = segment.data.size(),
                            .frames = segment.frames,
                            .start = free_at - segment.size / rate};
  // A wait of less than a frame is not worth an event.
  if (departure.start <= hardware_.events.now() + params_.mtu / rate) {
    leave(ring, departure);
    return;
  }
  ring.ethernet = this;
  if (ring.departures.empty()) hardware_.events.schedule(departure.start, ring);
  ring.departures.push(departures_.take() = departure);
}

void Ethernet::TransmitRing::fire() {
  EventQueue& events = ethernet->hardware_.events;
  Departure& first = departures.pop();
  if (!departures.empty()) events.schedule(std::max(events.now(), departures.front().start), *this);
  ethernet->leave(*this, first);
  ethernet->departures_.give_back(first);
}

void Ethernet::leave(TransmitRing& ring, const Departure& departure) {
  ring.frames_on_card -= departure.frames;
  departure.owner->departed(departure.payload);
  fetch(ring);
}

/// The fixed latency of both cards is charged here, where it holds up no transmit ring.
Time Ethernet::arrived(Train& train) {
  auto& segment = static_cast<Segment&>(train);
  const Time last_frame =
      segment.at.tail;  // the card has room for whatever its bus cannot yet take
  const Passage stored = through_card(segment.to, segment.at, segment);
  const Passage written = over_bus(segment, Toward::memory, stored);
  const BusParams& bus = hardware_.nodes.params.bus;
  const Time bus_latency =
      bus.latency * 2 + bus.far_latency * (int{segment.from_far} + int{segment.to_far});
  const Time latency = bus_latency + params_.card.latency;
  segment.at = {written.head + latency, written.tail + latency};

  note(hardware_.observer, segment.trail, Delay::adapter, stored.tail);
  note(hardware_.observer, segment.trail, Delay::bus, written.tail + bus_latency);
  queue_for(segment).add(segment);
  return last_frame;
}

void Ethernet::dropped(Train& train) {
  auto& segment = static_cast<Segment&>(train);
  if (!segment.has_left) departed(segment, hardware_.events.now());
  segment.owner->lost(segment);
  segments_.give_back(segment);
}

void Ethernet::loop_back() {
  while (!looped_.empty()) {
    Segment& segment = looped_.pop();
    segment.passes = 1;
    segment.last_batch = segment.frames;
    segment.owner->received(segment);
    segments_.give_back(segment);
  }
}

void Ethernet::charge_receiver(const Segment& segment, Time duration) {
  if (segment.from.node == segment.to.node) return;
  core_for(segment).work(hardware_.events.now(), hardware_.events.now(), duration);
}

std::size_t Ethernet::index_of(NodePort port) const {
  return product(port.node, hardware_.network.rails()) + static_cast<std::size_t>(port.port);
}

InterruptCore& Ethernet::core_for(const Segment& segment) {
  const int queues = params_.card.queues;
  const int queue = static_cast<int>(segment.flow % static_cast<std::uint32_t>(queues));
  const int port = segment.to.port % ports_with_own_cores(params_, hardware_);
  return *interrupt_core(segment.to.node, cores_ - 1 - (port * queues + queue) % interrupt_cores_);
}

/// Interrupts take a node's cores from the last, as ranks take them from the first.
InterruptCore* Ethernet::interrupt_core(int node, int core) {
  const int from_last = cores_ - 1 - core;
  if (from_last >= interrupt_cores_) return nullptr;
  return &interrupted_[product(node, interrupt_cores_) + static_cast<std::size_t>(from_last)];
}

ReceiveQueue& Ethernet::queue_for(const Segment& segment) {
  const auto queues = static_cast<std::size_t>(params_.card.queues);
  std::unique_ptr<ReceiveQueue>& queue =
      queues_[index_of(segment.to) * queues + segment.flow % queues];
  if (!queue) queue = std::make_unique<ReceiveQueue>(receive_context_, core_for(segment));
  return *queue;
}

void Ethernet::fail_at(NodePort port, Time when) {
  hardware_.events.schedule(when, failures_.emplace_back(*this, port));
}

void Ethernet::Failure::fire() {
  if (happened) {
    ethernet.bonding_.remove(port);
    return;
  }
  happened = true;
  ethernet.hardware_.fabric.fail(port);
  EventQueue& events = ethernet.hardware_.events;
  events.schedule(events.now() + ethernet.params_.bonding.monitor_interval, *this);
}

}  // namespace weft
