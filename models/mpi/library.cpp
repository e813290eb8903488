#include "models/mpi/library.hpp"

#include "models/cluster_params.hpp"
#include "models/mpi/eager_limit.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/mpi/shm_channel.hpp"
#include "models/mpi/socket_channel.hpp"
#include "models/mpi/verbs_channel.hpp"

namespace weft {

Library::Library(const ClusterParams& cluster, const Placement& placement, const Workload& workload,
                 const JobOptions& options, const Hardware& hardware, LibraryClient& client)
    : params_(cluster.mpi),
      workload_(workload),
      client_(client),
      unbuffered_(options.unbuffered),
      uses_sockets_(cluster.fabric.transport == Transport::tcp),
      memory_(hardware.nodes.memory),
      channel_context_{hardware, cluster, placement, *this, options.faults},
      processes_(static_cast<std::size_t>(placement.ranks())),
      network_(uses_sockets_ ? make_socket_channel(channel_context_)
                             : make_verbs_channel(channel_context_)),
      shared_memory_(make_shm_channel(channel_context_)) {
  for (int rank = 0; rank < placement.ranks(); ++rank) process(rank).node = placement.node_of(rank);
}

bool Library::shares_memory(int a, int b) const {
  if (uses_sockets_ && params_.on_node == OnNode::network) return a == b;
  return processes_[static_cast<std::size_t>(a)].node ==
         processes_[static_cast<std::size_t>(b)].node;
}

Connection& Library::connection(int from, int to) {
  if (Connection* known = process(from).connections.find(to)) return *known;
  Channel& channel = shares_memory(from, to) ? *shared_memory_ : *network_;
  Connection& made = channel.connect(from, to);
  made.from = from;
  made.to = to;
  made.channel = &channel;
  process(from).connections.insert(made);
  made.reverse = process(to).connections.find(from);
  if (made.reverse != nullptr) made.reverse->reverse = &made;
  return made;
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
  send.unstarted = send.size;
  send.pending = 1;
  const ProtocolParams& protocol = send.connection->channel->protocol();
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
  packet.send = send;
  packet.size = connection.channel->protocol().header;
  return packet;
}

void Library::submit(Packet& packet, Cpu& cpu) {
  if (auto* watcher = job_observer(cpu.observer)) watcher->submitted(packet, cpu);
  Connection& connection = *packet.connection;
  if (connection.backlog.empty() && connection.channel->has_room(packet)) {
    emit(packet, cpu);
  } else {
    const bool whole = packet.kind == PacketKind::eager && packet.payload == packet.total;
    if (whole && connection.channel->protocol().buffers_backlog) load(packet, cpu);
    connection.backlog.push(packet);
    ++connection.backlog_length;
  }
  flush(connection, cpu);
}

void Library::flush(Connection& connection, Cpu& cpu) {
  while (!connection.backlog.empty() && connection.channel->has_room(connection.backlog.front())) {
    --connection.backlog_length;
    emit(connection.backlog.pop(), cpu);
  }
  if (connection.backlog.empty()) return;
  if (auto* watcher = job_observer(cpu.observer)) watcher->blocked(connection, cpu);
}

void Library::emit(Packet& packet, Cpu& cpu) {
  if (!packet.loaded) load(packet, cpu);
  Channel* channel = packet.connection->channel;
  channel->post(packet, cpu);
  if (auto* watcher = job_observer(cpu.observer))
    watcher->posted(packet, channel == shared_memory_.get(), cpu);
}

/// Fills the packet, then queues the message's next fragment or lets its send go.
void Library::load(Packet& packet, Cpu& cpu) {
  Connection& connection = *packet.connection;
  const bool has_data = packet.kind == PacketKind::eager || packet.kind == PacketKind::fragment;
  cpu.spend(Delay::overhead, connection.channel->protocol().send_overhead);
  connection.channel->load(packet, has_data ? packet.send->buffer : Buffer(), cpu);
  packet.loaded = true;
  if (!has_data) return;

  Request& send = *packet.send;
  if (packet.zero_copy) ++send.pending;
  if (send.unstarted == Bytes()) return settle(send, cpu);
  Packet& following = next_fragment(send, PacketKind::fragment);
  // An eager message's fragments stay together; those of a rendezvous let other packets between.
  if (following.receive == nullptr) {
    connection.backlog.push_front(following);
  } else {
    connection.backlog.push(following);
  }
  ++connection.backlog_length;
}

void Library::arrived(Packet& packet) {
  if (auto* watcher = job_observer(channel_context_.observer))
    packet.trail = watcher->arrived(packet);
  process(packet.connection->to).inbox.push(packet);
  client_.attention(packet.connection->to, packet.trail);
}

void Library::completed(Packet& packet) {
  process(packet.connection->from).inbox.push_front(packet);
  client_.attention(packet.connection->from, packet.trail);
}

void Library::unblocked(Connection& connection, Trail trail) {
  if (connection.flush_due) return;
  connection.flush_due = true;
  process(connection.from).unblocked.push_back(&connection);
  client_.attention(connection.from, trail);
}

void Library::poll(Cpu& cpu) {
  Process& own = process(cpu.rank);
  if (own.unblocked.empty()) return dispatch(own.inbox.pop(), cpu);
  Connection& connection = *own.unblocked.back();
  own.unblocked.pop_back();
  connection.flush_due = false;
  flush(connection, cpu);
}

void Library::dispatch(Packet& packet, Cpu& cpu) {
  if (packet.kind == PacketKind::direct) {
    on_transferred(packet, cpu);
    return packets_.give_back(packet);
  }
  Channel& channel = *packet.connection->channel;
  cpu.spend(Delay::overhead, channel.protocol().receive_overhead);
  channel.take(packet, cpu);
  switch (packet.kind) {
    case PacketKind::eager:
    case PacketKind::request_to_send:
      return on_envelope(packet, cpu);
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
  if (packet.loaded) packet.connection->channel->unload(packet, target, cpu);
  packets_.give_back(packet);
}

void Library::settle(Request& send, const Cpu& cpu) {
  if (--send.pending > 0) return;
  ++counts_.sends.completed;
  send.owner->complete(send, cpu);
}

void Library::deliver(Request& receive, Bytes size, const Cpu& cpu) {
  receive.missing -= size;
  invariant(receive.missing >= Bytes(), "a receive got more bytes than were sent");
  if (receive.missing > Bytes() || receive.kind == Request::Kind::unexpected) return;
  ++counts_.receives.completed;
  if (auto* watcher = job_observer(cpu.observer)) watcher->received(receive, cpu);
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
  network_->report(report);
  shared_memory_->report(report);
}

}  // namespace weft
