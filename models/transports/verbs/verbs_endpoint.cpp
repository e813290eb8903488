#include "models/transports/verbs/verbs_endpoint.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "models/network/link_figures.hpp"
#include "models/transports/verbs/pinned_memory.hpp"
#include "models/transports/verbs/rdma.hpp"
#include "sim/delay_line.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// A job of more ranks sends several fragments of an eager message as one, which moves its times a
/// little.
constexpr int largest_exact_job = 16;
constexpr int receives_per_joined_fragment = 64;

struct VerbsConnection final : Connection {
  std::uint8_t home_port = 0;  // of the rail that carries all but stripes
  std::uint8_t next_stripe = 0;
  bool has_ring = false;
  QueuePair* home = nullptr;
  QueuePair* answers = nullptr;  // to its reads there; they do not queue with what their rank sends

  // The sender's.
  int in_flight = 0;
  std::uint16_t credits = 0;
  std::uint16_t ring_free = 0;
  // The receiver's.
  std::uint16_t owed_credits = 0;  // with a window, 1 is a grant of all of it
  std::uint16_t owed_ring = 0;
  std::uint16_t received = 0;

  std::uint16_t sent_lately = 0;  // while a loop is watched
};

/// What a rank keeps for all of its peers.
struct RankState {
  int node = 0;
  int rings = 0;
  Time detour;  // to the nearest card, if that is in another socket
  // The shared receive queue.
  int fill = 0;
  int posted = 0;
  int polled = 0;  // used, and not yet replaced
  bool has_stalled = false;
};

VerbsConnection& verbs(Connection& connection) {
  return static_cast<VerbsConnection&>(connection);
}

/// Cards are spread evenly over the sockets, from the first.
Time detour_from(const HostParams& host, int cards, int socket) {
  const bool has_card = socket % host.sockets * cards % host.sockets < cards;
  return has_card ? Time() : host.bus.far_latency;
}

/// As many fragments as make a train on a shared link.
int most_joined(const EndpointContext& context) {
  if (moves_single_packets(context.network) || context.placement.ranks() <= largest_exact_job)
    return 1;
  const std::int64_t fragments =
      ceil_div(TrainLength::on_shared_link(context.network), context.protocol.fragment);
  return static_cast<int>(std::min<std::int64_t>(fragments, most_joined_fragments));
}

class VerbsEndpoint final : public Endpoint, RdmaClient {
 public:
  VerbsEndpoint(const RdmaParams& adapter, const VerbsParams& params,
                const EndpointContext& context);

  Connection& connect(int from, int to) override;
  std::optional<PackedConnection> pack(Connection& base) override;
  Connection& unpack(int from, int to, PackedConnection packed) override;
  bool has_room(const Message& message) override;
  [[nodiscard]] int most_fragments(const Message& message) const override;
  void load(Message& message, Buffer source, Cpu& cpu) override;
  void post(Message& message, Cpu& cpu) override;
  void take(Message& message, Cpu& cpu) override;
  void unload(Message& message, Buffer target, Cpu& cpu) override;
  [[nodiscard]] int stripes(Bytes size) const override {
    return size >= params_.stripe_from ? std::min(rails_, params_.max_rails) : 1;
  }
  void expose(Buffer buffer, Bytes size, Cpu& cpu) override { pinned_.expose(buffer, size, cpu); }
  bool transfer(Message& message, Buffer local, Buffer remote, Cpu& cpu) override;
  [[nodiscard]] std::string blockage(const Connection& connection) const override;
  void report(TransportReport& report) const override;
  std::optional<Settling> settling(std::int64_t iterations) override;
  void pass_over(std::int64_t iterations) override;

 private:
  bool claim_receive(WorkRequest& request, QueuePair& pair) override;
  QueuePairAddress responder(WorkRequest& request, int port) override;
  void delivered(WorkRequest& request, const QueuePairAddress& address) override;
  void expect(const WorkRequest& request) const override {
    context_.client.expecting(static_cast<const Message&>(request));
  }

  RankState& state_of(int rank) { return ranks_[static_cast<std::size_t>(rank)]; }
  QueuePairAddress address(VerbsConnection& connection, int port, bool answers);
  [[nodiscard]] bool fits_ring(const Message& message) const;
  [[nodiscard]] Message* open_bundle(const Message& message) const;
  void ring_doorbell(Message& message, int port, const Cpu& cpu);
  void spend_credit(Message& message) const;
  [[nodiscard]] int insists_at() const { return std::max(full_credits_ / 4, 1); }
  void count_sent(const Message& message);
  void collect_credits(const Message& message, const Cpu& cpu);
  void replace_receives(VerbsConnection& connection, int count, Cpu& cpu);
  void unload_earlier(const Message& message, Buffer target, Cpu& cpu);
  void return_credits(const Message& message, Cpu& cpu);
  void complete(Message& message) { context_.client.completed(message); }
  void cut_link(const Fault& fault) { context_.fabric.fail({fault.node, fault.port}); }
  /// Only the first fragment finds its buffer out of the cache.
  template <class Copy>
  void copy(Bytes payload, Copy part) {
    const Bytes first = std::min(payload, protocol().fragment);
    part(context_.nodes.memory, first);
    if (payload > first) part(context_.nodes.memory, payload - first);
  }
  /// How long after the first of its fragments the sender had made the last.
  [[nodiscard]] Time making(const Message& message) const {
    return (message.zero_copy ? protocol().send_overhead : fragment_making_) *
           (message.fragments - 1);
  }
  [[nodiscard]] bool faulty(FaultKind kind, int rank, int peer = 0) const;

  const VerbsParams& params_;
  Rate inline_rate_;
  int most_joined_;  // fragments
  Time fragment_making_;
  int rails_;
  /// What a connection starts with: its own receives, or its window on the shared ones. 0: no
  /// limit.
  int full_credits_;
  std::uint64_t flow_salt_;  // each seed draws its own ECMP collisions
  std::vector<RankState> ranks_;
  Pool<VerbsConnection> connections_;
  /// Queue pairs off the home rail. Few connections have any, and a large job has millions.
  std::unordered_map<const Connection*, std::vector<QueuePair*>> stripes_;
  std::unordered_map<int, std::vector<QueuePair*>> stalled_;  // by receiver; few ever have any
  PinnedMemory pinned_;
  RdmaAdapters adapters_;
  DelayLine<VerbsEndpoint, Message, &VerbsEndpoint::complete> acknowledgements_;
  DelayLine<VerbsEndpoint, const Fault, &VerbsEndpoint::cut_link> link_faults_;
  std::int64_t rnr_stalls_ = 0;

  // For steady loops.
  std::int64_t counted_for_rings_ = 0;
  bool watched_ = false;
  bool has_packed_ = false;  // and so lost track of who sends
  std::vector<VerbsConnection*> senders_;
  /// Those that nothing came back on, and what each sends in an iteration.
  std::vector<std::pair<VerbsConnection*, std::int64_t>> one_way_;
};

VerbsEndpoint::VerbsEndpoint(const RdmaParams& adapter, const VerbsParams& params,
                             const EndpointContext& context)
    : Endpoint(context),
      params_(params),
      inline_rate_(adapter.inline_rate),
      most_joined_(most_joined(context)),
      fragment_making_(protocol().send_overhead +
                       protocol().fragment / context.nodes.params.memory.copy_rate),
      rails_(context.network.rails()),
      full_credits_(params_.srq == 0 ? params_.credits : std::min(params_.window, params_.srq)),
      flow_salt_(scramble(context.seed)),
      ranks_(static_cast<std::size_t>(context.placement.ranks())),
      pinned_(adapter, params, context_),
      adapters_(adapter, std::min(params.mtu, adapter.mtu), context, *this),
      acknowledgements_(context.events, *this),
      link_faults_(context.events, *this) {
  for (int rank = 0; rank < context.placement.ranks(); ++rank) {
    state_of(rank) = {.node = context.placement.node_of(rank),
                      .detour = detour_from(context.nodes.params, context.network.adapters,
                                            context.placement.socket_of(rank)),
                      .fill = params_.srq,
                      .posted = params_.srq};
  }
  for (const Fault& fault : context.faults) {
    if (fault.kind == FaultKind::link_down) link_faults_.deliver_at(fault.at, fault);
  }
}

bool VerbsEndpoint::faulty(FaultKind kind, int rank, int peer) const {
  for (const Fault& fault : context_.faults) {
    const bool same_peer = kind == FaultKind::stalled_receive_queue || fault.peer == peer;
    if (fault.kind == kind && fault.rank == rank && same_peer &&
        context_.events.now() >= fault.at) {
      return true;
    }
  }
  return false;
}

Connection& VerbsEndpoint::connect(int from, int to) {
  if (params_.srq == 0) pinned_.set_aside(to, params_.buffer * params_.credits);
  return unpack(from, to, static_cast<PackedConnection>(full_credits_));
}

/// One that owes credits stays, since whatever goes the other way looks for them there.
std::optional<PackedConnection> VerbsEndpoint::pack(Connection& base) {
  VerbsConnection& connection = verbs(base);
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

Connection& VerbsEndpoint::unpack(int from, int /*to*/, PackedConnection packed) {
  VerbsConnection& connection = connections_.take();
  connection.credits = static_cast<std::uint16_t>(packed);
  connection.received = static_cast<std::uint16_t>(static_cast<std::uint32_t>(packed) >> 16);
  if (rails_ == 1) return connection;
  // Ranks are dealt round the rails, starting from the card nearest their socket.
  const Placement& placement = context_.placement;
  const HostParams& host = context_.nodes.params;
  const int nearest = placement.socket_of(from) * rails_ / host.sockets;
  connection.home_port = static_cast<std::uint8_t>(
      (nearest + placement.core_of(from) % host.cores_per_socket) % rails_);
  return connection;
}

QueuePairAddress VerbsEndpoint::address(VerbsConnection& connection, int port, bool answers) {
  QueuePair** handle = answers ? &connection.answers : &connection.home;
  if (port != connection.home_port) {
    std::vector<QueuePair*>& by_port = stripes_[&connection];
    by_port.resize(2 * static_cast<std::size_t>(rails_));
    handle = &by_port[2 * static_cast<std::size_t>(port) + (answers ? 1 : 0)];
  }
  const int from = answers ? connection.to : connection.from;
  const int to = answers ? connection.from : connection.to;
  const auto ranks = static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint64_t>(to);
  return {handle, state_of(from).node, state_of(to).node, port,
          static_cast<std::uint32_t>(scramble(ranks ^ flow_salt_))};
}

bool VerbsEndpoint::fits_ring(const Message& message) const {
  return verbs(*message.connection).ring_free > 0 && message.size <= params_.ring_slot &&
         message.kind != PacketKind::fragment && message.kind != PacketKind::credit;
}

/// The work request that `message` can be packed into: the last one queued, if it has not started.
Message* VerbsEndpoint::open_bundle(const Message& message) const {
  const VerbsConnection& connection = verbs(*message.connection);
  if (params_.coalesce_from == 0 || connection.in_flight < params_.coalesce_from ||
      message.kind != PacketKind::eager || message.total >= params_.zero_copy_from ||
      connection.home == nullptr || connection.home->queue.empty()) {
    return nullptr;
  }
  auto& last = static_cast<Message&>(connection.home->queue.back());
  const bool open = &last != &connection.home->queue.front() && last.kind == PacketKind::eager &&
                    !last.in_ring && last.size + message.size <= params_.buffer;
  return open ? &last : nullptr;
}

bool VerbsEndpoint::has_room(const Message& message) {
  if (open_bundle(message) != nullptr) return true;
  const VerbsConnection& connection = verbs(*message.connection);
  if (connection.in_flight >= params_.send_queue) return false;
  if (message.pipelined && connection.in_flight >= protocol().pipeline_depth) return false;
  return full_credits_ == 0 || connection.credits > 0 || fits_ring(message);
}

int VerbsEndpoint::most_fragments(const Message& message) const {
  if (most_joined_ == 1 || fits_ring(message) || open_bundle(message) != nullptr) return 1;
  const VerbsConnection& connection = verbs(*message.connection);
  int room = std::min(most_joined_, params_.send_queue - connection.in_flight);
  // Joined fragments are accepted or refused as one, so they must be far from emptying the queue.
  if (params_.srq > 0) {
    const int posted = ranks_[static_cast<std::size_t>(connection.to)].posted;
    room = std::clamp(posted / receives_per_joined_fragment, 1, room);
  }
  return full_credits_ == 0 ? room : std::min<int>(room, connection.credits);
}

void VerbsEndpoint::load(Message& message, Buffer source, Cpu& cpu) {
  // A blocking send would only wait longer for its buffer than a copy takes.
  message.zero_copy =
      message.payload > Bytes() && message.total >= params_.zero_copy_from && !message.blocking;
  message.has_buffer = !message.zero_copy;
  const int further = message.fragments - 1;
  if (message.zero_copy) {
    pinned_.expose(source, message.payload, cpu);
  } else {
    pinned_.acquire(cpu, message.fragments);
    copy(message.payload, [&](Memory& memory, Bytes size) {
      memory.copy_from(cpu, size, source, memory.params().copy_rate);
    });
  }
  if (further > 0) cpu.spend(Delay::overhead, protocol().send_overhead * further);
}

void VerbsEndpoint::post(Message& message, Cpu& cpu) {
  VerbsConnection& connection = verbs(*message.connection);
  if (Message* bundle = open_bundle(message)) {
    bundle->size += message.size;
    message.coalesced = bundle->coalesced;  // newest first, until delivery
    bundle->coalesced = &message;
    pinned_.release(connection.from, 1);
    message.has_buffer = false;
    return;
  }
  if (watched_) count_sent(message);
  message.in_ring = message.fragments == 1 && fits_ring(message);
  if (message.in_ring) {
    --connection.ring_free;
    message.opcode = Message::Opcode::write;
  } else if (full_credits_ > 0 && message.kind != PacketKind::credit) {
    for (int each = 0; each < message.fragments; ++each) spend_credit(message);
  }
  if (connection.reverse != nullptr) {
    message.credits = std::exchange(verbs(*connection.reverse).owed_credits, 0);
    message.ring_credits = std::exchange(verbs(*connection.reverse).owed_ring, 0);
  }
  connection.in_flight += message.fragments;
  message.is_inline = message.size <= params_.inline_limit && !message.zero_copy;
  message.in_cache = !message.is_inline && !message.zero_copy;
  if (message.is_inline) cpu.spend(Delay::copy, message.size / inline_rate_);
  message.trail = cpu.trail;
  ring_doorbell(message, connection.home_port, cpu);
}

/// A window is not refilled credit by credit. The sender asks for a grant of all of it when half is
/// left, and insists at a quarter.
void VerbsEndpoint::spend_credit(Message& message) const {
  const int left = verbs(*message.connection).credits--;
  invariant(left > 0, "a packet was sent without a credit");
  if (params_.srq == 0) return;
  if (left == insists_at()) {
    message.grant_request = GrantRequest::at_once;
  } else if (left == full_credits_ / 2) {
    message.grant_request = GrantRequest::with_next_packet;
  }
}

bool VerbsEndpoint::transfer(Message& message, Buffer /*local*/, Buffer /*remote*/, Cpu& cpu) {
  VerbsConnection& connection = verbs(*message.connection);
  const int count = stripes(message.total);
  int port = connection.home_port;
  if (count > 1) {
    port = (port + connection.next_stripe * rails_ / count) % rails_;
    connection.next_stripe = static_cast<std::uint8_t>((connection.next_stripe + 1) % count);
  }
  message.is_inline = message.opcode == Message::Opcode::read;
  message.trail = cpu.trail;
  ring_doorbell(message, port, cpu);
  return port == connection.home_port;
}

/// The detours at both ends are latencies, so they may as well be paid at the start.
void VerbsEndpoint::ring_doorbell(Message& message, int port, const Cpu& cpu) {
  VerbsConnection& connection = verbs(*message.connection);
  const Time detours = state_of(connection.from).detour + state_of(connection.to).detour;
  // Joined fragments leave back to back, from early enough for the last not to wait.
  const Time lead = message.fragments == 1
                        ? Time()
                        : std::min(making(message), adapters_.time_to_send(protocol().fragment) *
                                                        (message.fragments - 1));
  adapters_.post(address(connection, port, false), message, cpu.now - lead + detours);
}

QueuePairAddress VerbsEndpoint::responder(WorkRequest& request, int port) {
  context_.client.reached(static_cast<Message&>(request), context_.events.now());
  return address(verbs(*static_cast<Message&>(request).connection), port, true);
}

bool VerbsEndpoint::claim_receive(WorkRequest& request, QueuePair& pair) {
  if (params_.srq == 0) return true;
  const int rank = static_cast<Message&>(request).connection->to;
  RankState& own = state_of(rank);
  // At its limit the queue wakes a helper thread, which replaces the buffers that have been polled
  // and doubles the queue if it may grow.
  if (own.posted <= params_.srq_limit && !faulty(FaultKind::stalled_receive_queue, rank)) {
    const int more = std::clamp(params_.srq_max - own.fill, 0, own.fill);
    pinned_.borrow(rank, own.polled);
    pinned_.set_aside(rank, params_.buffer * more);
    own.fill += more;
    own.posted += more + std::exchange(own.polled, 0);
  }
  if (own.posted <= 0) {
    ++rnr_stalls_;
    own.has_stalled = true;
    stalled_[rank].push_back(&pair);
    return false;
  }
  own.posted -= request.fragments;
  return true;
}

void VerbsEndpoint::delivered(WorkRequest& request, const QueuePairAddress& address) {
  if (pinned_.exhausted()) return;
  auto& message = static_cast<Message&>(request);
  VerbsConnection& connection = verbs(*message.connection);
  const bool completes = !faulty(FaultKind::lost_completion, connection.from, connection.to);
  const auto acknowledge = [&](Message& done) {
    const Time when = context_.events.now() + context_.fabric.latency({address.to, address.port},
                                                                      {address.from, address.port});
    note(context_.observer, done.trail, Delay::wire, when);
    acknowledgements_.deliver_at(when, done);
  };
  if (message.kind == PacketKind::direct) {
    context_.client.reached(message, context_.events.now());
    if (!completes) return;
    return message.opcode == Message::Opcode::write ? acknowledge(message) : complete(message);
  }

  if (completes) {
    connection.in_flight -= message.fragments;
    if (message.has_buffer) pinned_.release(connection.from, message.fragments);
    if (!connection.backlog.empty()) context_.client.unblocked(connection, message.trail);
  }
  if (completes && message.zero_copy) {
    Message& done = context_.client.completion_of(message);
    done.trail = message.trail;
    acknowledge(done);
  }

  if (message.fragments > 1)
    message.ready = std::min(message.ready, context_.events.now() - making(message));
  // From here on, has_buffer means one of the receiver's posted buffers.
  message.has_buffer = !message.in_ring;
  Fifo<Message> messages;
  for (Message* packed = message.coalesced; packed != nullptr; packed = packed->coalesced) {
    packed->trail = message.trail;
    messages.push_front(*packed);
  }
  messages.push_front(message);
  while (!messages.empty()) context_.client.arrived(messages.pop());
}

void VerbsEndpoint::take(Message& message, Cpu& cpu) {
  VerbsConnection& connection = verbs(*message.connection);
  collect_credits(message, cpu);
  if (message.in_ring) ++connection.owed_ring;
  if (message.grant_request != GrantRequest::none) connection.owed_credits = 1;
  if (message.has_buffer) {
    cpu.spend(Delay::overhead, params_.channel_overhead);
    if (params_.srq > 0 || message.kind != PacketKind::credit)
      replace_receives(connection, message.fragments, cpu);
  }
  pinned_.acquire(cpu, params_.srq == 0 || !message.has_buffer ? message.fragments : 0);
  return_credits(message, cpu);

  RankState& own = state_of(connection.to);
  if (own.rings > 1) cpu.spend(Delay::overhead, context_.poll_overhead * (own.rings - 1));
  if (connection.has_ring || params_.ring_slots == 0 || own.rings >= params_.ring_peers) return;
  ++counted_for_rings_;
  if (++connection.received >= params_.ring_after) {
    connection.has_ring = true;
    connection.ring_free = static_cast<std::uint16_t>(params_.ring_slots);
    ++own.rings;
    pinned_.set_aside(connection.to, params_.ring_slot * params_.ring_slots);
  }
}

void VerbsEndpoint::collect_credits(const Message& message, const Cpu& cpu) {
  if (message.credits + message.ring_credits == 0) return;
  VerbsConnection& back = verbs(context_.client.reverse_of(*message.connection));
  if (faulty(FaultKind::lost_credit, back.from, back.to)) return;
  if (params_.srq == 0) {
    back.credits += message.credits;
  } else if (message.credits > 0) {
    back.credits = static_cast<std::uint16_t>(full_credits_);
  }
  back.ring_free += message.ring_credits;
  invariant(back.ring_free <= params_.ring_slots && back.credits <= full_credits_,
            "more credits came back than were spent");
  if (!back.backlog.empty()) context_.client.unblocked(back, cpu.trail);
}

void VerbsEndpoint::replace_receives(VerbsConnection& connection, int count, Cpu& cpu) {
  if (faulty(FaultKind::stalled_receive_queue, connection.to)) return;
  if (params_.srq == 0) {
    connection.owed_credits += static_cast<std::uint16_t>(count);
    return;
  }
  RankState& own = state_of(connection.to);
  // Below its limit the helper thread is awake, and does not wait for a batch.
  const bool helped = own.posted < params_.srq_limit;
  own.polled += count;
  if (own.polled < std::min(params_.srq_batch, own.fill) && !helped) return;
  pinned_.acquire(cpu, own.polled);
  own.posted += std::exchange(own.polled, 0);
  if (!std::exchange(own.has_stalled, false)) return;
  for (QueuePair* pair : std::exchange(stalled_[connection.to], {})) {
    adapters_.retry(*pair, cpu.now, params_.rnr_timer);
  }
}

/// Credits ride on any packet going back. Once enough are owed, one goes back just for them.
void VerbsEndpoint::return_credits(const Message& message, Cpu& cpu) {
  VerbsConnection& connection = verbs(*message.connection);
  const bool ring_due =
      params_.ring_credit_packets && 2 * connection.owed_ring > params_.ring_slots;
  const bool credits_due =
      params_.srq == 0 ? connection.owed_credits >= std::min(params_.credit_batch, params_.credits)
                       : message.grant_request == GrantRequest::at_once;
  if (ring_due || credits_due)
    context_.client.post_credits(context_.client.reverse_of(connection), cpu);
}

void VerbsEndpoint::unload(Message& message, Buffer target, Cpu& cpu) {
  const Bytes earlier = protocol().fragment * (message.fragments - 1);
  if (earlier > Bytes()) unload_earlier(message, target, cpu);
  Memory& memory = context_.nodes.memory;
  memory.copy_into(cpu, message.payload - earlier, target, memory.params().arrival_copy_rate);
  pinned_.release(cpu.rank, message.fragments);
}

/// A rank that was waiting has dealt with each fragment while the next was on its way.
void VerbsEndpoint::unload_earlier(const Message& message, Buffer target, Cpu& cpu) {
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

std::string VerbsEndpoint::blockage(const Connection& base) const {
  const auto& connection = static_cast<const VerbsConnection&>(base);
  const int from = connection.from;
  const int to = connection.to;
  if (connection.home != nullptr && connection.home->refusal != nullptr) {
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

void VerbsEndpoint::report(TransportReport& report) const {
  constexpr std::size_t links_reported = 5;
  report.rnr_stalls = rnr_stalls_;
  report.busiest_links = context_.fabric.busiest_links(links_reported);
  if (std::string stuck = context_.fabric.blockage(); report.hung && !stuck.empty()) {
    report.faults.push_back(std::move(stuck));
  }
  pinned_.report(report);
}

void VerbsEndpoint::count_sent(const Message& message) {
  if (message.kind == PacketKind::credit) return;
  VerbsConnection& connection = verbs(*message.connection);
  if (connection.sent_lately == 0) senders_.push_back(&connection);
  connection.sent_lately =
      static_cast<std::uint16_t>(std::min(connection.sent_lately + message.fragments, UINT16_MAX));
}

/// Credits ride on answers for nothing, so only a connection without any has a cycle of its own.
std::optional<Settling> VerbsEndpoint::settling(std::int64_t iterations) {
  constexpr std::int64_t turns = 4;
  const std::int64_t cycle = turns * (params_.ring_slots + full_credits_);
  // A shared queue that is replenished this late may reach its limit first, and double.
  const bool runs_low = params_.srq > 0 && 2 * params_.srq_batch > params_.srq - params_.srq_limit;
  Settling settling{.cycle = std::max(runs_low ? params_.srq_max : 0, rails_),
                    .growth = counted_for_rings_ + pinned_.cached().count()};
  if (has_packed_) {
    senders_.clear();
    settling.cycle = std::max(settling.cycle, cycle);
  }
  if (has_packed_ || settling.cycle > iterations) settling.quiet = 0;
  one_way_.clear();
  for (VerbsConnection* sender : senders_) {
    if (cycle == 0 || (sender->reverse != nullptr && verbs(*sender->reverse).sent_lately > 0))
      continue;
    const std::int64_t each =
        std::max<std::int64_t>(1, (sender->sent_lately + iterations / 2) / iterations);
    one_way_.emplace_back(sender, each);
    settling.cycle = std::max(settling.cycle, cycle / each);
    // Only a window's next grant is foreseen: nothing happens until the sender insists on it.
    const int spare = params_.srq > 0 && !sender->has_ring ? sender->credits - insists_at() : 0;
    settling.quiet = std::min(settling.quiet, std::max(spare, 0) / each);
  }
  for (VerbsConnection* sender : std::exchange(senders_, {})) sender->sent_lately = 0;
  watched_ = iterations > 0 && !has_packed_;
  return settling;
}

void VerbsEndpoint::pass_over(std::int64_t iterations) {
  for (const auto& [sender, each] : one_way_)
    sender->credits = static_cast<std::uint16_t>(sender->credits - each * iterations);
}

}  // namespace

std::unique_ptr<Endpoint> make_verbs_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                              const EndpointContext& context) {
  return std::make_unique<VerbsEndpoint>(adapter, params, context);
}

}  // namespace weft
