#include "models/transports/verbs/rdma_endpoint.hpp"

#include "models/network/link_figures.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// A job of more ranks sends several fragments of an eager message as one, which moves its times a
/// little.
constexpr int largest_exact_job = 16;

/// InfiniBand and RoCE acknowledge at the port. On other fabrics, word goes through both adapters.
Time acknowledging(const RdmaParams& adapter, const EndpointContext& context) {
  if (context.network.link_layer != LinkLayer::own) return {};
  return adapter.latency + context.nodes.buses.latency();
}

/// As many fragments as make a train on a shared link.
int most_joined(const EndpointContext& context) {
  if (moves_single_packets(context.network) || context.placement.ranks() <= largest_exact_job)
    return 1;
  const std::int64_t fragments =
      ceil_div(TrainLength::on_shared_link(context.network), context.protocol.fragment);
  return static_cast<int>(std::min<std::int64_t>(fragments, most_joined_fragments));
}

}  // namespace

RdmaEndpoint::RdmaEndpoint(const RdmaParams& adapter, const VerbsParams& params,
                           const EndpointContext& context, Rate load_rate)
    : Endpoint(context),
      params_(params),
      inline_rate_(adapter.inline_rate),
      post_time_(adapter.post_time),
      load_rate_(std::min(load_rate, context.nodes.params.memory.copy_rate)),
      acknowledging_(acknowledging(adapter, context)),
      most_joined_(most_joined(context)),
      fragment_making_(protocol().send_overhead + protocol().fragment / load_rate_),
      rails_(context.network.rails()),
      full_credits_(params_.srq == 0 ? params_.credits : std::min(params_.window, params_.srq)),
      flow_salt_(scramble(context.seed)),
      ranks_(static_cast<std::size_t>(context.placement.ranks())),
      reconnect_time_(adapter.reconnect_time),
      pinned_(adapter, params, context_),
      adapters_(adapter, std::min(params.mtu, adapter.mtu), context, *this),
      acknowledgements_(context.events, *this),
      link_faults_(context.events, *this) {
  for (int rank = 0; rank < context.placement.ranks(); ++rank) {
    state_of(rank) = {.node = context.placement.node_of(rank),
                      .fill = params_.srq,
                      .posted = params_.srq,
                      .far = is_far(context.nodes.params, context.network.adapters,
                                    context.placement.socket_of(rank))};
  }
  if (params.dynamic_from > 0 && context.placement.ranks() >= params.dynamic_from)
    last_peers_.assign(ranks_.size(), -1);
  for (const Fault& fault : context.faults) {
    if (fault.kind == FaultKind::link_down) link_faults_.deliver_at(fault.at, fault);
  }
}

bool RdmaEndpoint::faulty(FaultKind kind, int rank, int peer) const {
  for (const Fault& fault : context_.faults) {
    const bool same_peer = kind == FaultKind::stalled_receive_queue || fault.peer == peer;
    if (fault.kind == kind && fault.rank == rank && same_peer &&
        context_.events.now() >= fault.at) {
      return true;
    }
  }
  return false;
}

Connection& RdmaEndpoint::connect(int from, int to) {
  if (params_.srq == 0) pinned_.set_aside(to, params_.buffer * params_.credits);
  return unpack(from, to, static_cast<PackedConnection>(full_credits_));
}

/// One that owes credits stays, since whatever goes the other way looks for them there.
std::optional<PackedConnection> RdmaEndpoint::pack(Connection& base) {
  RdmaConnection& connection = rdma(base);
  if (connection.home != nullptr || connection.has_ring || connection.owed_credits > 0 ||
      connection.next_stripe > 0 || !context_.faults.empty()) {
    return std::nullopt;
  }
  has_packed_ = true;
  watched_ = false;
  stripes_.erase(&connection);
  connections_.give_back(connection);
  return static_cast<PackedConnection>(std::uint32_t{connection.received} << 16 |
                                       connection.credits);
}

Connection& RdmaEndpoint::unpack(int from, int /*to*/, PackedConnection packed) {
  RdmaConnection& connection = connections_.take();
  connection.credits = static_cast<std::uint16_t>(packed);
  connection.received = static_cast<std::uint16_t>(static_cast<std::uint32_t>(packed) >> 16);
  if (rails_ > 1) connection.home_port = static_cast<std::uint8_t>(home_port_of(from));
  return connection;
}

/// The work request that `message` can be packed into: the last one queued, if it has not started.
Message* RdmaEndpoint::open_bundle(const Message& message) const {
  const RdmaConnection& connection = rdma(*message.connection);
  if (params_.coalesce_from == 0 || connection.in_flight < params_.coalesce_from ||
      message.kind != PacketKind::eager || message.total >= params_.zero_copy_from ||
      stays_in_place(message) || is_acknowledged(message) || connection.home == nullptr ||
      connection.home->queue.empty()) {
    return nullptr;
  }
  auto& last = static_cast<Message&>(connection.home->queue.back());
  const bool open = &last != &connection.home->queue.front() && last.kind == PacketKind::eager &&
                    !last.in_ring && last.size + message.size <= params_.buffer;
  return open ? &last : nullptr;
}

void RdmaEndpoint::load(Message& message, Buffer source, Cpu& cpu) {
  if (posts_verbs()) [[unlikely]] {
    message.zero_copy = stays_in_place(message);
    return;
  }
  message.has_buffer = !stays_in_place(message);
  message.zero_copy = !message.has_buffer || is_acknowledged(message);
  const int further = message.fragments - 1;
  if (!message.has_buffer) {
    pinned_.expose(source, message.payload, cpu);
  } else {
    pinned_.acquire(cpu, message.fragments);
    copy(message.payload,
         [&](Memory& memory, Bytes size) { memory.copy_from(cpu, size, source, load_rate_); });
  }
  if (further > 0) cpu.spend(Delay::overhead, protocol().send_overhead * further);
}

void RdmaEndpoint::post(Message& message, Cpu& cpu) {
  RdmaConnection& connection = rdma(*message.connection);
  if (Message* bundle = open_bundle(message)) {
    bundle->size += message.size;
    message.coalesced = bundle->coalesced;  // newest first, until delivery
    bundle->coalesced = &message;
    pinned_.release(connection.from, 1);
    message.has_buffer = false;
    return;
  }
  use_room(message);
  hand_over(message, cpu);
  ring_doorbell(message, connection.home_port, cpu.now);
  if (posts_verbs()) cpu.spend(Delay::overhead, post_time_);
}

void RdmaEndpoint::hand_over(Message& message, Cpu& cpu) const {
  message.is_inline = message.size <= params_.inline_limit && !is_in_place(message);
  message.in_cache = !message.is_inline && !is_in_place(message);
  if (message.is_inline) cpu.spend(Delay::copy, message.size / inline_rate_);
  message.trail = cpu.trail;
}

void RdmaEndpoint::acknowledge(Message& done, const QueuePairAddress& address, Time when) {
  if (acknowledging_ > Time())
    note(context_.observer, done.trail, Delay::adapter, when += acknowledging_);
  if (address.from != address.to)
    when += context_.fabric.latency({address.to, address.port}, {address.from, address.port});
  note(context_.observer, done.trail, Delay::wire, when);
  acknowledgements_.deliver_at(when, done);
}

void RdmaEndpoint::delivered(WorkRequest& request, const QueuePairAddress& address) {
  if (pinned_.exhausted()) return;
  auto& message = static_cast<Message&>(request);
  RdmaConnection& connection = rdma(*message.connection);
  const bool completes = !faulty(FaultKind::lost_completion, connection.from, connection.to);
  if (message.kind == PacketKind::direct) {
    context_.client.reached(message, context_.events.now());
    if (!completes) return;
    return message.opcode == Message::Opcode::write
               ? acknowledge(message, address, context_.events.now())
               : complete(message);
  }

  if (completes) {
    connection.in_flight -= message.fragments;
    if (message.has_buffer) pinned_.release(connection.from, message.fragments);
    if (!connection.backlog.empty()) context_.client.unblocked(connection, message.trail);
  }
  if (completes && message.zero_copy && adapter_acknowledges_) {
    Message& done = context_.client.completion_of(message);
    done.trail = message.trail;
    acknowledge(done, address, context_.events.now());
  }

  if (message.fragments > 1)
    message.ready = std::min(message.ready, context_.events.now() - making(message));
  // From here on, has_buffer means one of the receiver's posted buffers.
  message.has_buffer = message.opcode != Message::Opcode::write;
  Fifo<Message> messages;
  for (Message* packed = message.coalesced; packed != nullptr; packed = packed->coalesced) {
    packed->trail = message.trail;
    messages.push_front(*packed);
  }
  messages.push_front(message);
  while (!messages.empty()) context_.client.arrived(messages.pop());
}

void RdmaEndpoint::unload(Message& message, Buffer target, Cpu& cpu) {
  if (posts_verbs()) return pinned_.release(cpu.rank, 1);
  const Bytes earlier = protocol().fragment * (message.fragments - 1);
  if (earlier > Bytes()) unload_earlier(message, target, cpu);
  Memory& memory = context_.nodes.memory;
  memory.copy_into(cpu, message.payload - earlier, target, memory.params().arrival_copy_rate);
  pinned_.release(cpu.rank, message.fragments);
}

/// A rank that was waiting has dealt with each fragment while the next was on its way.
void RdmaEndpoint::unload_earlier(const Message& message, Buffer target, Cpu& cpu) {
  const int count = message.fragments - 1;
  const Time head_start = std::min(std::exchange(cpu.spare, Time()), cpu.now - message.ready);
  const Time overhead = (protocol().receive_overhead + params_.channel_overhead) * count;
  Cpu ahead = cpu;
  ahead.observer = nullptr;
  ahead.now += overhead - head_start;
  copy(protocol().fragment * count, [&](Memory& memory, Bytes size) {
    memory.copy_into(ahead, size, target, memory.params().arrival_copy_rate);
  });
  const Time work = ahead.now - cpu.now + head_start;
  if (work <= head_start) return;
  cpu.spend(Delay::overhead, (work - head_start).scaled(ratio(overhead, work)));
  cpu.spend(Delay::copy, ahead.now - cpu.now);
}

void RdmaEndpoint::report(TransportReport& report) const {
  constexpr std::size_t links_reported = 5;
  report.rnr_stalls = rnr_stalls_;
  report.busiest_links = context_.fabric.busiest_links(links_reported);
  if (std::string stuck = context_.fabric.blockage(); report.hung && !stuck.empty()) {
    report.faults.push_back(std::move(stuck));
  }
  pinned_.report(report);
}

}  // namespace weft
