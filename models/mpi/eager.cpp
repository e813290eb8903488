// Matching, and the eager protocol: data goes at once, and the receiver keeps it if it is early.

#include <fmt/core.h>

#include <limits>

#include "models/mpi/library.hpp"

namespace weft {
namespace {

/// Where the library parks the data of an unexpected message.
Buffer temporary_for(const Packet& packet) {
  return {Buffer::scratch, packet.total};
}

/// Whether two packets are whole eager messages that no receive could tell apart.
bool interchangeable(const Packet& a, const Packet& b) {
  const auto plain = [](const Packet& packet) {
    return packet.kind == PacketKind::eager && packet.payload == packet.total && !packet.wants_ack;
  };
  return plain(a) && plain(b) && a.connection == b.connection && a.context == b.context &&
         a.tag == b.tag && a.total == b.total && a.line == b.line;
}

}  // namespace

Packet& Library::make_envelope(PacketKind kind, Request& send) {
  Packet& packet = kind == PacketKind::eager
                       ? next_fragment(send, kind)
                       : make_packet(kind, control_of(*send.connection), &send);
  packet.total = send.size;
  packet.context = send.envelope.context;
  packet.tag = send.envelope.tag;
  packet.line = send.line;
  return packet;
}

Packet& Library::next_fragment(Request& send, PacketKind kind) {
  Packet& packet = make_packet(kind, *send.connection, &send);
  const ProtocolParams& protocol = send.connection->endpoint->protocol();
  packet.payload = std::min(send.unstarted, protocol.fragment);
  if (send.partner != nullptr && protocol.copy_window > Bytes())
    packet.payload = std::min(packet.payload, left_in_window(send, send.unstarted));
  packet.size += packet.payload;
  packet.total = send.size;
  packet.receive = send.partner;
  packet.pipelined = send.partner != nullptr;
  packet.blocking = send.blocking;
  send.unstarted -= packet.payload;
  return packet;
}

/// Makes `packet` stand for further fragments of its eager message too. A quarter of the message at
/// most, since what has come before the receive is posted costs another copy.
void Library::add_fragments(Packet& packet) const {
  const bool eager = packet.kind == PacketKind::eager || packet.kind == PacketKind::fragment;
  if (!eager || packet.pipelined) return;
  const Endpoint& endpoint = *packet.connection->endpoint;
  const ProtocolParams& protocol = endpoint.protocol();
  const std::int64_t most = std::min<std::int64_t>(endpoint.most_fragments(packet),
                                                   ceil_div(packet.total, protocol.fragment * 4));
  // Threads take the library's lock for each fragment that they poll.
  if (most == 1 || workload_.threads() > 1 || params_.progress == Progress::async) return;
  const Bytes more = std::min(packet.send->unstarted, protocol.fragment * (most - 1));
  const std::int64_t added = ceil_div(more, protocol.fragment);
  packet.fragments = (1 + added) & most_joined_fragments;
  packet.payload += more;
  packet.size += more + protocol.header * added;
  packet.send->unstarted -= more;
}

void Library::send_eagerly(Request& send, Cpu& cpu) {
  Packet& packet = make_envelope(PacketKind::eager, send);
  const bool forced = options_.unbuffered && send.mode == SendMode::standard;
  packet.wants_ack = send.awaits_match = send.mode == SendMode::sync || forced;
  packet.ready_mode = send.mode == SendMode::ready;
  if (packet.wants_ack) ++send.pending;
  submit(packet, cpu);
}

void Library::start_receive(Request& receive, Cpu& cpu) {
  ++counts_.receives.posted;
  receive.kind = Request::Kind::receive;
  Process& own = process(cpu.rank);
  Request* early = own.unexpected.take_message_for(receive.envelope);
  if (!last_posted_.empty()) last_posted_[static_cast<std::size_t>(cpu.rank)] = cpu.now;
  if (early == nullptr) return own.posted.push(receive);

  // No poll has found it, so the core hears of it only now.
  if (in_adapter(*early->packet)) cpu.spend(Delay::overhead, params_.network.receive_overhead);
  --own.unexpected_count;
  const bool last = --early->pending == 0;
  Packet& packet = last ? *early->packet : copy_of(*early->packet);
  const Bytes received = early->size - early->missing;
  if (packet.connection->assembling == early) packet.connection->assembling = &receive;
  if (last) release(*early);
  match(receive, packet, cpu);
  if (packet.kind != PacketKind::eager) return dispose(packet, Buffer(), cpu);
  if (!packet.loaded) memory_.copy_into(cpu, received, receive.buffer, memory_.params().copy_rate);
  dispose(packet, receive.buffer, cpu);
  deliver(receive, received, cpu);
}

void Library::start_probe(Request& probe, const Cpu& cpu) {
  probe.kind = Request::Kind::receive;
  probe.probes = true;
  Process& own = process(cpu.rank);
  const Request* early = own.unexpected.find_message_for(probe.envelope);
  if (early == nullptr) return own.posted.push(probe);
  probe.envelope = early->envelope;
  probe.size = early->size;
  probe.owner->complete(probe, cpu);
}

void Library::withdraw_receive(int rank, const Envelope& envelope, const Cpu& cpu) {
  Request* receive = process(rank).posted.take_receive_for(envelope);
  // Only where ranks disagree on their collectives, which then hang or are refused.
  if (receive == nullptr) return;
  --counts_.receives.posted;
  receive->owner->complete(*receive, cpu);
}

void Library::on_envelope(Packet& packet, Request* receive, Cpu& cpu) {
  if (receive == nullptr) return keep_unexpected(packet, cpu);
  if (receive->probes) [[unlikely]] {
    keep_unexpected(packet, cpu);
    return start_probe(*receive, cpu);
  }
  match(*receive, packet, cpu);
  if (packet.kind != PacketKind::eager) return dispose(packet, Buffer(), cpu);
  const Bytes payload = packet.payload;
  if (payload < packet.total) packet.connection->assembling = receive;
  dispose(packet, receive->buffer, cpu);
  deliver(*receive, payload, cpu);
}

void Library::keep_unexpected(Packet& packet, Cpu& cpu) {
  if (packet.ready_mode && params_.discards_ready) {
    count_unmatched(discarded_, packet, 1, true);
    packet.connection->assembling = nullptr;
    return dispose(packet, temporary_for(packet), cpu);
  }
  Process& own = process(cpu.rank);
  counts_.peak_unexpected = std::max(counts_.peak_unexpected, ++own.unexpected_count);
  const bool in_parts = packet.kind == PacketKind::eager && packet.payload < packet.total;
  Endpoint& endpoint = *packet.connection->endpoint;
  if (in_parts || packet.fragments > 1 || !endpoint.protocol().holds_unexpected) {
    endpoint.unload(packet, temporary_for(packet), cpu);
    packet.loaded = false;
  }
  // A flood is counted and not stored, unless an observer is following each message.
  Request* newest = own.unexpected.last();
  if (newest != nullptr && cpu.observer == nullptr && interchangeable(*newest->packet, packet) &&
      newest->pending < std::numeric_limits<int>::max()) {
    ++newest->pending;
    return discard(packet);
  }
  Request& early = new_request();
  early.kind = Request::Kind::unexpected;
  early.envelope = packet.envelope();
  early.packet = &packet;
  early.buffer = temporary_for(packet);
  early.size = packet.total;
  early.missing = packet.total - packet.payload;
  early.pending = 1;
  if (in_parts) packet.connection->assembling = &early;
  own.unexpected.push(early);
}

void Library::match(Request& receive, const Packet& packet, Cpu& cpu) {
  if (packet.total > receive.size) {
    throw InputError(
        workload_.locate(cpu.rank, receive.line),
        fmt::format(
            "rank {} has room for {}, but rank {} sends it {} (at {}); make the sizes agree",
            cpu.rank, to_text(receive.size), packet.connection->from, to_text(packet.total),
            workload_.locate(packet.connection->from, packet.line).text()));
  }
  if (auto* watcher = watcher_of(cpu)) watcher->matched(receive, packet, cpu);
  receive.matched = true;
  receive.envelope = packet.envelope();
  receive.connection = packet.connection;
  receive.size = receive.missing = packet.total;
  receive.buffer.extent = std::max(receive.buffer.extent, packet.total);
  if (packet.kind == PacketKind::request_to_send) {
    receive.partner = packet.send;
    receive.connection = packet.send->connection;
    packet.send->matched = true;
    accept_rendezvous(receive, cpu);
  } else if (packet.wants_ack) {
    packet.send->matched = true;
    submit(make_packet(PacketKind::sync_ack, reverse_of(*packet.connection), packet.send), cpu);
  }
}

void Library::on_fragment(Packet& packet, Cpu& cpu) {
  Connection& connection = *packet.connection;
  Request* receive = packet.receive != nullptr ? packet.receive : connection.assembling;
  // The rest of a ready-mode message that was thrown away.
  if (receive == nullptr) return dispose(packet, temporary_for(packet), cpu);
  const Bytes payload = packet.payload;
  if (receive == connection.assembling && payload == receive->missing) {
    connection.assembling = nullptr;
  }
  const bool ends_window = packet.pipelined && opens_window(*receive, receive->missing - payload);
  dispose(packet, receive->buffer, cpu);
  if (ends_window) clear_to_send(*receive, Bytes(), cpu);
  deliver(*receive, payload, cpu);
}

}  // namespace weft
