#include "models/mpi/library.hpp"

#include "models/mpi/eager_limit.hpp"

namespace weft {

Library::Library(const MpiParams& params, const Options& options, const Placement& placement,
                 const Workload& workload, Memory& memory, const EventQueue& events,
                 LibraryClient& client)
    : params_(params),
      placement_(placement),
      workload_(workload),
      events_(events),
      client_(client),
      options_(options),
      memory_(memory),
      processes_(static_cast<std::size_t>(placement.ranks())) {
  nodes_.reserve(processes_.size());
  for (int rank = 0; rank < placement.ranks(); ++rank) nodes_.push_back(placement.node_of(rank));
  if (params.network.matching == Matching::adapter) last_posted_.resize(processes_.size());
}

void Library::attach(std::unique_ptr<Endpoint> network, std::unique_ptr<Endpoint> shared_memory) {
  network_ = std::move(network);
  shared_memory_ = std::move(shared_memory);
  network_polls_slowly_ = network_->polls_slowly();
}

bool Library::shares_memory(int a, int b) const {
  if (params_.on_node == OnNode::network) return a == b;
  return nodes_[static_cast<std::size_t>(a)] == nodes_[static_cast<std::size_t>(b)];
}

Connection& Library::connection(int from, int to) {
  Connection** known = process(from).connections.find(to);
  return known != nullptr ? **known : connect(from, to);
}

[[gnu::noinline]] Connection& Library::connect(int from, int to) {
  Process& own = process(from);
  prefetch<1>(process(to).connections);
  // Observers know connections by their addresses.
  if (own.connections.full() && connections_ >= options_.roomy_connections &&
      options_.observer == nullptr) {
    pack_idle_connections(own);
  }
  Endpoint& endpoint = shares_memory(from, to) ? *shared_memory_ : *network_;
  const PackedConnection* packed = own.packed.find(to);
  Connection& made =
      packed != nullptr ? endpoint.unpack(from, to, *packed) : endpoint.connect(from, to);
  made.from = from;
  made.to = to;
  made.endpoint = &endpoint;
  own.connections[to] = &made;
  if (packed == nullptr) ++connections_;
  if (Connection** reverse = process(to).connections.find(from)) {
    made.reverse = *reverse;
    made.reverse->reverse = &made;
  }
  return made;
}

/// Both directions are made at once, so that each is the other's reverse.
Connection& Library::bypass(int from, int to) {
  if (const auto known = bypasses_.find({from, to}); known != bypasses_.end())
    return *known->second;
  const auto make = [&](int sender, int receiver) -> Connection& {
    Connection& made = network_->connect(sender, receiver);
    made.from = sender;
    made.to = receiver;
    made.endpoint = network_.get();
    return *(bypasses_[{sender, receiver}] = &made);
  };
  Connection& forward = make(from, to);
  forward.reverse = &make(to, from);
  forward.reverse->reverse = &forward;
  return forward;
}

/// A large job has many peers for each rank, but talks to few of them at a time.
void Library::pack_idle_connections(Process& own) {
  own.connections.keep_if([&](int peer, Connection* connection) {
    if (connection->users > 0 || connection->flush_due || connection->assembling != nullptr)
      return true;
    Connection* const reverse = peer != connection->from ? connection->reverse : nullptr;
    const std::optional<PackedConnection> packed = connection->endpoint->pack(*connection);
    if (!packed) return true;
    own.packed[peer] = *packed;
    if (reverse != nullptr) reverse->reverse = nullptr;
    return false;
  });
}

Connection& Library::reverse_of(Connection& forward) {
  return forward.reverse != nullptr ? *forward.reverse : connection(forward.to, forward.from);
}

void Library::start_send(Request& send, int to, Cpu& cpu) {
  ++counts_.sends.posted;
  counts_.bytes += send.size;
  if (counts_.bytes > Bytes::limit() * (1 << 22)) {
    throw InputError(workload_.locate(cpu.rank, send.line),
                     "the run passes the limit of 4 EiB sent; send less");
  }
  send.kind = Request::Kind::send;
  send.connection = &connection(cpu.rank, to);
  ++send.connection->users;
  send.unstarted = send.size;
  send.pending = 1;
  const ProtocolParams& protocol = send.connection->endpoint->protocol();
  const bool overflowing =
      protocol.overflow_limit > 0 && send.connection->backlog_length > protocol.overflow_limit;
  const Bytes largest_eager =
      to == cpu.rank ? eager_limit_of(params_, Reach::self, send.blocking).largest_eager()
                     : protocol.largest_eager(send.blocking);
  if (send.size <= largest_eager && !overflowing) {
    send_eagerly(send, cpu);
  } else {
    request_to_send(send, cpu);
  }
}

Packet& Library::make_packet(PacketKind kind, Connection& connection, Request* send) {
  Packet& packet = packets_.take();
  packet.kind = kind;
  packet.connection = &connection;
  ++connection.users;
  packet.send = send;
  packet.size = connection.endpoint->protocol().header;
  return packet;
}

Packet& Library::copy_of(const Packet& packet) {
  ++packet.connection->users;
  return packets_.take() = packet;
}

void Library::discard(Packet& packet) {
  --packet.connection->users;
  packets_.give_back(packet);
}

void Library::submit(Packet& packet, Cpu& cpu) {
  if (auto* watcher = watcher_of(cpu)) watcher->submitted(packet, cpu);
  Connection& connection = *packet.connection;
  if (connection.backlog.empty() && connection.endpoint->has_room(packet)) {
    emit(packet, cpu);
  } else {
    const bool whole = packet.kind == PacketKind::eager && packet.payload == packet.total;
    if (whole && connection.endpoint->protocol().buffers_backlog) load(packet, cpu);
    connection.backlog.push(packet);
    ++connection.backlog_length;
  }
  flush(connection, cpu);
}

void Library::flush(Connection& connection, Cpu& cpu) {
  while (!connection.backlog.empty() && connection.endpoint->has_room(connection.backlog.front())) {
    --connection.backlog_length;
    emit(static_cast<Packet&>(connection.backlog.pop()), cpu);
  }
  if (connection.backlog.empty()) return;
  if (auto* watcher = watcher_of(cpu)) watcher->blocked(connection, cpu);
}

void Library::emit(Packet& packet, Cpu& cpu) {
  if (!packet.loaded) {
    if (packet.payload < packet.total) add_fragments(packet);
    load(packet, cpu);
  }
  Endpoint* endpoint = packet.connection->endpoint;
  endpoint->post(packet, cpu);
  if (auto* watcher = watcher_of(cpu))
    watcher->posted(packet, endpoint == shared_memory_.get(), cpu);
}

/// Fills the packet, then queues the message's next fragment or lets its send go.
void Library::load(Packet& packet, Cpu& cpu) {
  Connection& connection = *packet.connection;
  const bool has_data = packet.kind == PacketKind::eager || packet.kind == PacketKind::fragment;
  cpu.spend(Delay::overhead, connection.endpoint->protocol().send_overhead);
  connection.endpoint->load(packet, has_data ? packet.send->buffer : Buffer(), cpu);
  packet.loaded = true;
  if (!has_data) return;

  Request& send = *packet.send;
  // Of fragments that were copied, the acknowledgement of the last stands for all.
  if (packet.zero_copy && packet.has_buffer) packet.zero_copy = send.unstarted == Bytes();
  if (packet.zero_copy) ++send.pending;
  if (send.unstarted == Bytes()) return settle(send, cpu);
  if (packet.pipelined && opens_window(send, send.unstarted)) return;
  Packet& following = next_fragment(send, PacketKind::fragment);
  // An eager message's fragments stay together; those of a rendezvous let other packets between.
  if (!following.pipelined) {
    connection.backlog.push_front(following);
  } else {
    connection.backlog.push(following);
  }
  ++connection.backlog_length;
}

void Library::approaching(int rank) const {
  prefetch<1>(processes_[static_cast<std::size_t>(rank)]);
  client_.approaching(rank);
}

void Library::expecting(const Message& message) const {
  const auto& packet = static_cast<const Packet&>(message);
  prefetch(*packet.connection);
  if (packet.kind == PacketKind::eager) return;
  prefetch_any<3>(packet.send);
  prefetch_any<3>(packet.receive);
}

void Library::arrived(Message& message) {
  auto& packet = static_cast<Packet&>(message);
  prefetch_any(packet.connection->reverse);  // an answer is likely
  if (network_polls_slowly_) packet.ready = events_.now();
  expecting(packet);
  if (options_.observer != nullptr) packet.trail = options_.observer->arrived(packet);
  if (in_adapter(packet) && match_in_adapter(packet)) return;
  process(packet.connection->to).inbox.push(packet);
  client_.attention(packet.connection->to, packet.trail);
}

void Library::completed(Message& message) {
  expecting(message);
  if (in_adapter(message) && finish_in_adapter(static_cast<Packet&>(message))) return;
  process(message.connection->from).inbox.push_front(static_cast<Packet&>(message));
  client_.attention(message.connection->from, message.trail);
}

Message& Library::completion_of(const Message& send) {
  return make_packet(PacketKind::direct, *send.connection, static_cast<const Packet&>(send).send);
}

void Library::post_credits(Connection& connection, Cpu& cpu) {
  Packet& update = make_packet(PacketKind::credit, connection, nullptr);
  update.loaded = true;
  cpu.spend(Delay::overhead, connection.endpoint->protocol().send_overhead);
  emit(update, cpu);
}

void Library::reached(const Message& direct, Time when) {
  if (options_.observer != nullptr)
    options_.observer->reached(static_cast<const Packet&>(direct), when);
}

void Library::unblocked(Connection& connection, Trail trail) {
  if (connection.flush_due) return;
  connection.flush_due = true;
  process(connection.from).unblocked.push_back(&connection);
  client_.attention(connection.from, trail);
}

void Library::poll(Cpu& cpu) {
  Process& own = process(cpu.rank);
  if (own.unblocked.empty()) {
    dispatch(own.inbox.pop(), cpu);
    if (!own.inbox.empty()) expecting(own.inbox.front());
    return;
  }
  Connection& connection = *own.unblocked.back();
  own.unblocked.pop_back();
  connection.flush_due = false;
  flush(connection, cpu);
}

void Library::dispatch(Packet& packet, Cpu& cpu) {
  if (packet.kind == PacketKind::direct) {
    if (packet.pipelined) return resume_transfer(packet, cpu);
    on_transferred(packet, cpu);
    return discard(packet);
  }
  Endpoint& endpoint = *packet.connection->endpoint;
  if (network_polls_slowly_ && &endpoint != network_.get())
    network_->poll_in_passing(packet.ready, cpu);
  cpu.spend(Delay::overhead, endpoint.protocol().receive_overhead);
  endpoint.take(packet, cpu);
  switch (packet.kind) {
    case PacketKind::eager:
    case PacketKind::request_to_send: {
      Request* receive = process(cpu.rank).posted.take_receive_for(packet.envelope());
      if (receive == nullptr && packet.context == access_context) return serve_access(packet, cpu);
      return on_envelope(packet, receive, cpu);
    }
    case PacketKind::fragment:
      return on_fragment(packet, cpu);
    case PacketKind::clear_to_send:
      on_clear_to_send(packet, cpu);
      break;
    case PacketKind::finish:
      on_finish(packet, cpu);
      break;
    case PacketKind::sync_ack:
      settle(*packet.send, cpu);
      break;
    case PacketKind::direct:
    case PacketKind::credit:
      break;
  }
  dispose(packet, Buffer(), cpu);
}

void Library::dispose(Packet& packet, Buffer target, Cpu& cpu) {
  if (packet.loaded) packet.connection->endpoint->unload(packet, target, cpu);
  discard(packet);
}

void Library::settle(Request& send, const Cpu& cpu) {
  if (--send.pending > 0) return;
  --send.connection->users;
  ++counts_.sends.completed;
  send.owner->complete(send, cpu);
}

void Library::deliver(Request& receive, Bytes size, const Cpu& cpu) {
  receive.missing -= size;
  invariant(receive.missing >= Bytes(), "a receive got more bytes than were sent");
  if (receive.missing > Bytes() || receive.kind == Request::Kind::unexpected) return;
  ++counts_.receives.completed;
  if (auto* watcher = watcher_of(cpu)) watcher->received(receive, cpu);
  receive.owner->complete(receive, cpu);
}

void Library::count_unmatched(Unmatched& unmatched, const Packet& packet, int count,
                              bool discarded) const {
  const Connection& connection = *packet.connection;
  UnmatchedMessages& entry = unmatched[{connection.from, connection.to, packet.tag, discarded}];
  entry.count += count;
  if (entry.count > count) return;
  entry = {connection.from,
           connection.to,
           packet.tag,
           packet.total,
           workload_.locate(connection.from, packet.line),
           count,
           discarded};
}

void Library::report(JobReport& report) const {
  report.messages = counts_.sends.posted;
  report.bytes = counts_.bytes;
  report.sends = counts_.sends;
  report.receives = counts_.receives;
  report.peak_unexpected = counts_.peak_unexpected;
  Unmatched unmatched = discarded_;
  for (const Process& process : processes_) {
    for (const Request* left = process.unexpected.first(); left != nullptr; left = left->next) {
      Packet packet = *left->packet;
      if (is_collective(left->envelope)) {
        // A collective's messages have no tag, and matter only where they hold their sender up.
        if (!report.hung || (packet.kind == PacketKind::eager && !packet.wants_ack)) continue;
        packet.tag = any_tag;
      }
      count_unmatched(unmatched, packet, left->pending, false);
    }
  }
  for (auto& [key, messages] : unmatched) report.unmatched.push_back(std::move(messages));
  report_transports(report);
}

std::optional<Settling> Library::settling(std::int64_t iterations) const {
  const bool uses_network =
      params_.on_node != OnNode::shared_memory || std::ranges::max(nodes_) > 0;
  const auto on_node = shared_memory_->settling(iterations);
  const auto between = uses_network ? network_->settling(iterations) : Settling();
  if (!on_node || !between) return std::nullopt;
  return Settling{std::max(on_node->cycle, between->cycle),
                  std::min(on_node->quiet, between->quiet), on_node->growth + between->growth};
}

void Library::pass_over(std::int64_t iterations) const {
  shared_memory_->pass_over(iterations);
  network_->pass_over(iterations);
}

void Library::report_transports(JobReport& report) const {
  TransportReport said{.hung = report.hung,
                       .buffer_memory = std::vector<Bytes>(report.nodes.size())};
  network_->report(said);
  shared_memory_->report(said);
  for (std::size_t node = 0; node < report.nodes.size(); ++node)
    report.nodes[node].buffer_memory = said.buffer_memory[node];
  report.hung = said.hung;
  report.rnr_stalls = said.rnr_stalls;
  report.retransmissions = said.retransmissions;
  report.exit_time = said.exit_time;
  report.busiest_links = std::move(said.busiest_links);
  report.notices = std::move(said.notices);
  report.hang.transport_faults = std::move(said.faults);
  report.hang.out_of_memory = said.out_of_memory;
}

}  // namespace weft
