#include "models/mpi/verbs_channel.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "models/cluster_params.hpp"
#include "models/mpi/fault.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/mpi/job_report.hpp"
#include "models/mpi/pinned_memory.hpp"
#include "models/mpi/request.hpp"
#include "models/node/memory.hpp"
#include "models/node/placement.hpp"
#include "models/transports/verbs/rdma.hpp"
#include "sim/delay_line.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using Opcode = WorkRequest::Opcode;

struct VerbsConnection final : Connection {
  std::uint8_t home_port = 0;  // of the rail that carries all but stripes
  std::uint8_t next_stripe = 0;
  bool has_ring = false;
  QueuePair* home = nullptr;

  // The sender's.
  int in_flight = 0;
  std::uint16_t credits = 0;
  std::uint16_t ring_free = 0;
  // The receiver's.
  std::uint16_t owed_credits = 0;  // with a window, 1 is a grant of all of it
  std::uint16_t owed_ring = 0;
  std::uint16_t received = 0;
};

/// What a rank keeps for all of its peers.
struct Endpoint {
  int node = 0;
  int rings = 0;
  Time detour;  // to the nearest card, if that is in another socket
  // The shared receive queue.
  int fill = 0;
  int posted = 0;
  int polled = 0;  // used, and not yet replaced
  std::vector<QueuePair*> stalled;
};

VerbsConnection& verbs(Connection& connection) {
  return static_cast<VerbsConnection&>(connection);
}

/// Cards are spread evenly over the sockets, from the first.
Time detour_from(const ClusterParams& cluster, int socket) {
  const int sockets = cluster.host.sockets;
  const int cards = cluster.fabric.adapters;
  const bool has_card = socket % sockets * cards % sockets < cards;
  return has_card ? Time() : cluster.host.bus.far_latency;
}

class VerbsChannel final : public Channel, RdmaClient {
 public:
  explicit VerbsChannel(const ChannelContext& context);

  Connection& connect(int from, int to) override;
  bool has_room(const Packet& packet) override;
  void load(Packet& packet, Buffer source, Cpu& cpu) override;
  void post(Packet& packet, Cpu& cpu) override;
  void take(Packet& packet, Cpu& cpu) override;
  void unload(Packet& packet, Buffer target, Cpu& cpu) override;
  [[nodiscard]] int stripes(Bytes size) const override {
    return size >= params_.stripe_from ? std::min(rails_, params_.max_rails) : 1;
  }
  void expose(Buffer buffer, Bytes size, Cpu& cpu) override { pinned_.expose(buffer, size, cpu); }
  bool transfer(Packet& packet, Buffer local, Buffer remote, Cpu& cpu) override;
  [[nodiscard]] std::string blockage(const Connection& connection) const override;
  void report(JobReport& report) const override;

 private:
  bool claim_receive(WorkRequest& request, QueuePair& pair) override;
  QueuePairAddress responder(WorkRequest& request, int port) override;
  void delivered(WorkRequest& request, const QueuePairAddress& address) override;

  Endpoint& endpoint(int rank) { return endpoints_[static_cast<std::size_t>(rank)]; }
  QueuePairAddress address(VerbsConnection& connection, int port);
  [[nodiscard]] bool fits_ring(const Packet& packet) const;
  [[nodiscard]] Packet* open_bundle(const Packet& packet) const;
  void ring_doorbell(Packet& packet, int port, const Cpu& cpu);
  void spend_credit(Packet& packet) const;
  void collect_credits(const Packet& packet, const Cpu& cpu);
  void replace_receive(VerbsConnection& connection, Cpu& cpu);
  void return_credits(const Packet& packet, Cpu& cpu);
  void complete(Packet& packet) { context_.client.completed(packet); }
  void cut_link(const Fault& fault) { context_.fabric.fail({fault.node, fault.port}); }
  [[nodiscard]] bool faulty(FaultKind kind, int rank, int peer = 0) const;

  const VerbsParams& params_;
  ChannelContext context_;
  int rails_;
  /// What a connection starts with: its own receives, or its window on the shared ones. 0: no
  /// limit.
  int full_credits_;
  std::uint64_t flow_salt_;  // each seed draws its own ECMP collisions
  std::vector<Endpoint> endpoints_;
  Pool<VerbsConnection> connections_;
  /// Queue pairs off the home rail. Few connections have any, and a large job has millions.
  std::unordered_map<const Connection*, std::vector<QueuePair*>> stripes_;
  PinnedMemory pinned_;
  RdmaAdapters adapters_;
  DelayLine<VerbsChannel, Packet, &VerbsChannel::complete> acknowledgements_;
  DelayLine<VerbsChannel, const Fault, &VerbsChannel::cut_link> link_faults_;
  std::int64_t rnr_stalls_ = 0;
};

VerbsChannel::VerbsChannel(const ChannelContext& context)
    : Channel(context.cluster.mpi.network),
      params_(context.cluster.mpi.verbs),
      context_(context),
      rails_(context.cluster.fabric.rails()),
      full_credits_(params_.srq == 0 ? params_.credits : std::min(params_.window, params_.srq)),
      flow_salt_(scramble(context.seed)),
      endpoints_(static_cast<std::size_t>(context.placement.ranks())),
      pinned_(context.cluster, context.placement, context.nodes.memory),
      adapters_(context.cluster.rdma, std::min(params_.mtu, context.cluster.rdma.mtu), context,
                *this),
      acknowledgements_(context.events, *this),
      link_faults_(context.events, *this) {
  for (int rank = 0; rank < context.placement.ranks(); ++rank) {
    endpoint(rank) = {.node = context.placement.node_of(rank),
                      .detour = detour_from(context.cluster, context.placement.socket_of(rank)),
                      .fill = params_.srq,
                      .posted = params_.srq};
  }
  for (const Fault& fault : context.faults) {
    if (fault.kind == FaultKind::link_down) link_faults_.deliver_at(fault.at, fault);
  }
}

bool VerbsChannel::faulty(FaultKind kind, int rank, int peer) const {
  for (const Fault& fault : context_.faults) {
    const bool same_peer = kind == FaultKind::stalled_receive_queue || fault.peer == peer;
    if (fault.kind == kind && fault.rank == rank && same_peer &&
        context_.events.now() >= fault.at) {
      return true;
    }
  }
  return false;
}

Connection& VerbsChannel::connect(int from, int to) {
  VerbsConnection& connection = connections_.take();
  // Ranks are dealt round the rails, starting from the card nearest their socket.
  const Placement& placement = context_.placement;
  const HostParams& host = context_.cluster.host;
  const int nearest = placement.socket_of(from) * rails_ / host.sockets;
  connection.home_port = static_cast<std::uint8_t>(
      (nearest + placement.core_of(from) % host.cores_per_socket) % rails_);
  connection.credits = static_cast<std::uint16_t>(full_credits_);
  if (params_.srq == 0) pinned_.set_aside(to, params_.buffer * params_.credits);
  return connection;
}

QueuePairAddress VerbsChannel::address(VerbsConnection& connection, int port) {
  QueuePair** handle = &connection.home;
  if (port != connection.home_port) {
    std::vector<QueuePair*>& by_port = stripes_[&connection];
    by_port.resize(static_cast<std::size_t>(rails_));
    handle = &by_port[static_cast<std::size_t>(port)];
  }
  const auto ranks =
      static_cast<std::uint64_t>(connection.from) << 32 | static_cast<std::uint64_t>(connection.to);
  return {handle, endpoint(connection.from).node, endpoint(connection.to).node, port,
          static_cast<std::uint32_t>(scramble(ranks ^ flow_salt_))};
}

bool VerbsChannel::fits_ring(const Packet& packet) const {
  return verbs(*packet.connection).ring_free > 0 && packet.size <= params_.ring_slot &&
         packet.kind != PacketKind::fragment && packet.kind != PacketKind::credit;
}

/// The work request that `packet` can be packed into: the last one queued, if it has not started.
Packet* VerbsChannel::open_bundle(const Packet& packet) const {
  const VerbsConnection& connection = verbs(*packet.connection);
  if (params_.coalesce_from == 0 || connection.in_flight < params_.coalesce_from ||
      packet.kind != PacketKind::eager || packet.total >= params_.zero_copy_from ||
      connection.home == nullptr || connection.home->queue.empty()) {
    return nullptr;
  }
  auto& last = static_cast<Packet&>(connection.home->queue.back());
  const bool open = &last != &connection.home->queue.front() && last.kind == PacketKind::eager &&
                    !last.in_ring && last.size + packet.size <= params_.buffer;
  return open ? &last : nullptr;
}

bool VerbsChannel::has_room(const Packet& packet) {
  if (open_bundle(packet) != nullptr) return true;
  const VerbsConnection& connection = verbs(*packet.connection);
  const bool piped = packet.kind == PacketKind::fragment && packet.receive != nullptr;
  if (connection.in_flight >= params_.send_queue) return false;
  if (piped && connection.in_flight >= protocol().pipeline_depth) return false;
  return full_credits_ == 0 || connection.credits > 0 || fits_ring(packet);
}

void VerbsChannel::load(Packet& packet, Buffer source, Cpu& cpu) {
  // A blocking send would only wait longer for its buffer than a copy takes.
  packet.zero_copy =
      packet.payload > Bytes() && packet.total >= params_.zero_copy_from && !packet.send->blocking;
  if (packet.zero_copy) return pinned_.expose(source, packet.payload, cpu);
  packet.has_buffer = true;
  pinned_.acquire(cpu, 1);
  context_.nodes.memory.copy_from(cpu, packet.payload, source,
                                  context_.nodes.memory.params().copy_rate);
}

void VerbsChannel::post(Packet& packet, Cpu& cpu) {
  VerbsConnection& connection = verbs(*packet.connection);
  if (Packet* bundle = open_bundle(packet)) {
    bundle->size += packet.size;
    packet.coalesced = bundle->coalesced;  // newest first, until delivery
    bundle->coalesced = &packet;
    pinned_.release(connection.from);
    packet.has_buffer = false;
    return;
  }
  packet.in_ring = fits_ring(packet);
  if (packet.in_ring) {
    --connection.ring_free;
    packet.opcode = Opcode::write;
  } else if (full_credits_ > 0 && packet.kind != PacketKind::credit) {
    spend_credit(packet);
  }
  if (connection.reverse != nullptr) {
    packet.credits = std::exchange(verbs(*connection.reverse).owed_credits, 0);
    packet.ring_credits = std::exchange(verbs(*connection.reverse).owed_ring, 0);
  }
  ++connection.in_flight;
  packet.is_inline = packet.size <= params_.inline_limit && !packet.zero_copy;
  packet.in_cache = !packet.is_inline && !packet.zero_copy;
  if (packet.is_inline) cpu.spend(Delay::copy, packet.size / context_.cluster.rdma.inline_rate);
  packet.trail = cpu.trail;
  ring_doorbell(packet, connection.home_port, cpu);
}

/// A window is not refilled credit by credit. The sender asks for a grant of all of it when half is
/// left, and insists at a quarter.
void VerbsChannel::spend_credit(Packet& packet) const {
  const int left = verbs(*packet.connection).credits--;
  invariant(left > 0, "a packet was sent without a credit");
  if (params_.srq == 0) return;
  if (left == std::max(full_credits_ / 4, 1)) {
    packet.grant_request = GrantRequest::at_once;
  } else if (left == full_credits_ / 2) {
    packet.grant_request = GrantRequest::with_next_packet;
  }
}

bool VerbsChannel::transfer(Packet& packet, Buffer /*local*/, Buffer /*remote*/, Cpu& cpu) {
  VerbsConnection& connection = verbs(*packet.connection);
  const int count = stripes(packet.total);
  int port = connection.home_port;
  if (count > 1) {
    port = (port + connection.next_stripe * rails_ / count) % rails_;
    connection.next_stripe = static_cast<std::uint8_t>((connection.next_stripe + 1) % count);
  }
  packet.is_inline = packet.opcode == Opcode::read;
  packet.trail = cpu.trail;
  ring_doorbell(packet, port, cpu);
  return port == connection.home_port;
}

/// The detours at both ends are latencies, so they may as well be paid at the start.
void VerbsChannel::ring_doorbell(Packet& packet, int port, const Cpu& cpu) {
  VerbsConnection& connection = verbs(*packet.connection);
  const Time detours = endpoint(connection.from).detour + endpoint(connection.to).detour;
  adapters_.post(address(connection, port), packet, cpu.now + detours);
}

QueuePairAddress VerbsChannel::responder(WorkRequest& request, int port) {
  if (auto* watcher = job_observer(context_.observer))
    watcher->reached(static_cast<Packet&>(request), context_.events.now());
  return address(verbs(context_.client.reverse_of(*static_cast<Packet&>(request).connection)),
                 port);
}

bool VerbsChannel::claim_receive(WorkRequest& request, QueuePair& pair) {
  if (params_.srq == 0) return true;
  const int rank = static_cast<Packet&>(request).connection->to;
  Endpoint& own = endpoint(rank);
  // At its limit the queue wakes a helper thread, which replaces the buffers that have been polled
  // and doubles the queue if it may grow.
  if (own.posted <= params_.srq_limit && !faulty(FaultKind::stalled_receive_queue, rank)) {
    const int more = std::clamp(params_.srq_max - own.fill, 0, own.fill);
    pinned_.borrow(rank, own.polled);
    pinned_.set_aside(rank, params_.buffer * more);
    own.fill += more;
    own.posted += more + std::exchange(own.polled, 0);
  }
  if (own.posted == 0) {
    ++rnr_stalls_;
    own.stalled.push_back(&pair);
    return false;
  }
  --own.posted;
  return true;
}

void VerbsChannel::delivered(WorkRequest& request, const QueuePairAddress& address) {
  if (pinned_.exhausted()) return;
  auto& packet = static_cast<Packet&>(request);
  VerbsConnection& connection = verbs(*packet.connection);
  const bool completes = !faulty(FaultKind::lost_completion, connection.from, connection.to);
  const auto acknowledge = [&](Packet& done) {
    const Time when = context_.events.now() + context_.fabric.latency({address.to, address.port},
                                                                      {address.from, address.port});
    note(context_.observer, done.trail, Delay::wire, when);
    acknowledgements_.deliver_at(when, done);
  };
  if (packet.kind == PacketKind::direct) {
    if (auto* watcher = job_observer(context_.observer))
      watcher->reached(packet, context_.events.now());
    if (!completes) return;
    return packet.opcode == Opcode::write ? acknowledge(packet) : complete(packet);
  }

  if (completes) {
    --connection.in_flight;
    if (packet.has_buffer) pinned_.release(connection.from);
    if (!connection.backlog.empty()) context_.client.unblocked(connection, packet.trail);
  }
  if (completes && packet.zero_copy) {
    Packet& done = context_.client.new_packet();
    done.kind = PacketKind::direct;
    done.connection = &connection;
    done.send = packet.send;
    done.trail = packet.trail;
    acknowledge(done);
  }

  // From here on, has_buffer means one of the receiver's posted buffers.
  packet.has_buffer = !packet.in_ring;
  Fifo<Packet> messages;
  if (packet.kind == PacketKind::eager) {
    for (Packet* packed = packet.coalesced; packed != nullptr; packed = packed->coalesced) {
      packed->trail = packet.trail;
      messages.push_front(*packed);
    }
  }
  messages.push_front(packet);
  while (!messages.empty()) context_.client.arrived(messages.pop());
}

void VerbsChannel::take(Packet& packet, Cpu& cpu) {
  VerbsConnection& connection = verbs(*packet.connection);
  collect_credits(packet, cpu);
  if (packet.in_ring) ++connection.owed_ring;
  if (packet.grant_request != GrantRequest::none) connection.owed_credits = 1;
  if (packet.has_buffer) {
    cpu.spend(Delay::overhead, params_.channel_overhead);
    if (params_.srq > 0 || packet.kind != PacketKind::credit) replace_receive(connection, cpu);
  }
  pinned_.acquire(cpu, params_.srq == 0 || !packet.has_buffer ? 1 : 0);
  return_credits(packet, cpu);

  Endpoint& own = endpoint(connection.to);
  if (own.rings > 1)
    cpu.spend(Delay::overhead, context_.cluster.mpi.poll_overhead * (own.rings - 1));
  if (!connection.has_ring && params_.ring_slots > 0 && own.rings < params_.ring_peers &&
      ++connection.received >= params_.ring_after) {
    connection.has_ring = true;
    connection.ring_free = static_cast<std::uint16_t>(params_.ring_slots);
    ++own.rings;
    pinned_.set_aside(connection.to, params_.ring_slot * params_.ring_slots);
  }
}

void VerbsChannel::collect_credits(const Packet& packet, const Cpu& cpu) {
  if (packet.credits + packet.ring_credits == 0) return;
  VerbsConnection& back = verbs(*packet.connection->reverse);
  if (faulty(FaultKind::lost_credit, back.from, back.to)) return;
  if (params_.srq == 0) {
    back.credits += packet.credits;
  } else if (packet.credits > 0) {
    back.credits = static_cast<std::uint16_t>(full_credits_);
  }
  back.ring_free += packet.ring_credits;
  invariant(back.ring_free <= params_.ring_slots && back.credits <= full_credits_,
            "more credits came back than were spent");
  if (!back.backlog.empty()) context_.client.unblocked(back, cpu.trail);
}

void VerbsChannel::replace_receive(VerbsConnection& connection, Cpu& cpu) {
  if (faulty(FaultKind::stalled_receive_queue, connection.to)) return;
  if (params_.srq == 0) {
    ++connection.owed_credits;
    return;
  }
  Endpoint& own = endpoint(connection.to);
  // Below its limit the helper thread is awake, and does not wait for a batch.
  const bool helped = own.posted < params_.srq_limit;
  if (++own.polled < std::min(params_.srq_batch, own.fill) && !helped) return;
  pinned_.acquire(cpu, own.polled);
  own.posted += std::exchange(own.polled, 0);
  for (QueuePair* pair : std::exchange(own.stalled, {})) {
    adapters_.retry(*pair, cpu.now, params_.rnr_timer);
  }
}

/// Credits ride on any packet going back. Once enough are owed, one goes back just for them.
void VerbsChannel::return_credits(const Packet& packet, Cpu& cpu) {
  VerbsConnection& connection = verbs(*packet.connection);
  const bool ring_due =
      params_.ring_credit_packets && 2 * connection.owed_ring > params_.ring_slots;
  const bool credits_due =
      params_.srq == 0 ? connection.owed_credits >= std::min(params_.credit_batch, params_.credits)
                       : packet.grant_request == GrantRequest::at_once;
  if (!ring_due && !credits_due) return;
  Packet& update = context_.client.new_packet();
  update.kind = PacketKind::credit;
  update.connection = &context_.client.reverse_of(connection);
  update.size = protocol().header;
  update.loaded = true;
  cpu.spend(Delay::overhead, protocol().send_overhead);
  post(update, cpu);
  if (auto* watcher = job_observer(cpu.observer)) watcher->posted(update, false, cpu);
}

void VerbsChannel::unload(Packet& packet, Buffer target, Cpu& cpu) {
  context_.nodes.memory.copy_into(cpu, packet.payload, target,
                                  context_.nodes.memory.params().arrival_copy_rate);
  pinned_.release(cpu.rank);
}

std::string VerbsChannel::blockage(const Connection& base) const {
  const auto& connection = static_cast<const VerbsConnection&>(base);
  const int from = connection.from;
  const int to = connection.to;
  if (connection.home != nullptr && connection.home->refused_at != Time::never()) {
    return fmt::format("rank {} has no receive buffers posted, so rank {} retries for ever (RNR)",
                       to, from);
  }
  if (faulty(FaultKind::lost_completion, from, to)) {
    return fmt::format(
        "rank {} sees no completions of its sends to rank {} (packets in its backlog: {})", from,
        to, connection.backlog_length);
  }
  if (!connection.backlog.empty() && full_credits_ > 0 && connection.credits == 0) {
    return fmt::format("rank {} gets no credits back from rank {} (packets in its backlog: {})",
                       from, to, connection.backlog_length);
  }
  return {};
}

void VerbsChannel::report(JobReport& report) const {
  constexpr std::size_t links_reported = 5;
  report.rnr_stalls = rnr_stalls_;
  report.busiest_links = context_.fabric.busiest_links(links_reported);
  if (std::string stuck = context_.fabric.blockage(); report.hung && !stuck.empty()) {
    report.hang.transport_faults.push_back(std::move(stuck));
  }
  if (auto* watcher = job_observer(context_.observer)) watcher->ended(context_.fabric);
  pinned_.report(report);
}

}  // namespace

std::unique_ptr<Channel> make_verbs_channel(const ChannelContext& context) {
  return std::make_unique<VerbsChannel>(context);
}

}  // namespace weft
