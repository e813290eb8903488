// Rendezvous: the envelope goes first, and the data once the receive is posted.
//
//   put:  request-to-send >   < clear-to-send   write, finish >
//   get:  request-to-send >   < read            < finish
//   copy: request-to-send >   < clear-to-send   fragments >
//
// The receiver asks for a put or get in pieces, so that registering one overlaps moving another.
// It may clear a copy a window at a time, and then asks for the next once it has the last.

#include "models/mpi/library.hpp"

namespace weft {
namespace {

const ProtocolParams& protocol_of(const Request& request) {
  return request.connection->endpoint->protocol();
}

Rendezvous variant_for(const Request& request) {
  const ProtocolParams& protocol = protocol_of(request);
  if (request.size == Bytes()) return Rendezvous::copy;
  // Within one process the receive can read the send's buffer.
  if (request.connection->from == request.connection->to) return Rendezvous::get;
  return request.size < protocol.copy_below ? Rendezvous::copy : protocol.rendezvous;
}

/// What a request-to-send carries of a message whose rest is read.
Bytes data_ahead(const Request& request) {
  if (variant_for(request) != Rendezvous::get) return {};
  return std::min(protocol_of(request).rendezvous_data, request.size - 1_B);
}

}  // namespace

Bytes Library::left_in_window(const Request& request, Bytes rest) {
  const Bytes window = protocol_of(request).copy_window;
  return window - Bytes((request.size - rest).count() % window.count());
}

bool Library::opens_window(const Request& request, Bytes rest) {
  const Bytes window = protocol_of(request).copy_window;
  return window > Bytes() && rest > Bytes() && left_in_window(request, rest) == window;
}

void Library::request_to_send(Request& send, Cpu& cpu) {
  send.awaits_match = true;
  if (Connection& usual = *send.connection; params_.on_node == OnNode::network_for_long &&
                                            usual.endpoint == shared_memory_.get() &&
                                            usual.from != usual.to) {
    --usual.users;
    send.connection = &bypass(usual.from, usual.to);
    ++send.connection->users;
  }
  if (auto* watcher = watcher_of(cpu)) watcher->rendezvous(send, variant_for(send));
  cpu.spend(Delay::overhead, protocol_of(send).rendezvous_overhead);
  if (variant_for(send) == Rendezvous::get) {
    send.connection->endpoint->expose(send.buffer, send.size, cpu);
  }
  Packet& packet = make_envelope(PacketKind::request_to_send, send);
  packet.size += data_ahead(send);
  submit(packet, cpu);
}

void Library::accept_rendezvous(Request& receive, Cpu& cpu) {
  cpu.spend(Delay::overhead, protocol_of(receive).rendezvous_overhead);
  if (variant_for(receive) == Rendezvous::copy) return clear_to_send(receive, Bytes(), cpu);
  receive.unstarted = receive.missing = receive.size - data_ahead(receive);
  ask_for_pieces(receive, cpu);
}

/// `piece` is of a put.
void Library::clear_to_send(Request& receive, Bytes piece, Cpu& cpu) {
  Packet& reply = make_packet(PacketKind::clear_to_send,
                              control_of(reverse_of(*receive.connection)), receive.partner);
  reply.receive = &receive;
  reply.total = piece;
  submit(reply, cpu);
}

void Library::ask_for_pieces(Request& receive, Cpu& cpu) {
  const ProtocolParams& protocol = protocol_of(receive);
  const Bytes window = protocol.direct_fragment * protocol.pipeline_depth;
  while (receive.unstarted > Bytes() && receive.missing - receive.unstarted < window) {
    const Bytes piece = std::min(receive.unstarted, protocol.direct_fragment);
    receive.unstarted -= piece;
    receive.connection->endpoint->expose(receive.buffer, piece, cpu);
    if (variant_for(receive) == Rendezvous::get) {
      transfer(*receive.partner, receive, piece, Rendezvous::get, cpu);
    } else {
      clear_to_send(receive, piece, cpu);
    }
  }
}

void Library::on_clear_to_send(const Packet& packet, Cpu& cpu) {
  Request& send = *packet.send;
  send.partner = packet.receive;
  if (variant_for(send) == Rendezvous::copy) {
    return submit(next_fragment(send, PacketKind::fragment), cpu);
  }
  send.connection->endpoint->expose(send.buffer, packet.total, cpu);
  transfer(send, *packet.receive, packet.total, Rendezvous::put, cpu);
  send.unstarted -= packet.total;
  if (send.unstarted == Bytes()) settle(send, cpu);
}

void Library::transfer(Request& send, Request& receive, Bytes size, Rendezvous kind, Cpu& cpu) {
  const bool put = kind == Rendezvous::put;
  Connection& connection = put ? *send.connection : reverse_of(*send.connection);
  for (int stripes = connection.endpoint->stripes(send.size); stripes > 0 && size > Bytes();
       --stripes) {
    const Bytes stripe = (size + Bytes(stripes - 1)) / stripes;
    size -= stripe;
    Packet& packet = make_packet(PacketKind::direct, connection, &send);
    packet.opcode = put ? Message::Opcode::write : Message::Opcode::read;
    packet.size = packet.payload = stripe;
    packet.total = send.size;
    packet.receive = &receive;
    if (put) ++send.pending;
    cpu.spend(Delay::overhead, protocol_of(send).send_overhead);
    if (auto* watcher = watcher_of(cpu))
      watcher->transferring(packet, connection.endpoint == shared_memory_.get(), cpu);
    const bool ordered = connection.endpoint->transfer(packet, (put ? send : receive).buffer,
                                                       (put ? receive : send).buffer, cpu);
    if (put && ordered && &control_of(connection) == &connection) {
      packet.receive = nullptr;
      announce_put(send, receive, stripe, cpu);
    }
  }
}

void Library::resume_transfer(Packet& packet, Cpu& cpu) {
  const bool put = packet.opcode == Message::Opcode::write;
  packet.connection->endpoint->transfer(packet, (put ? packet.send : packet.receive)->buffer,
                                        (put ? packet.receive : packet.send)->buffer, cpu);
}

void Library::announce_put(const Request& send, Request& receive, Bytes size, Cpu& cpu) {
  Packet& finish = make_packet(PacketKind::finish, control_of(*send.connection), nullptr);
  finish.receive = &receive;
  finish.total = size;
  submit(finish, cpu);
}

/// A put, a get or a zero-copy send has completed at the rank that started it.
void Library::on_transferred(const Packet& packet, Cpu& cpu) {
  cpu.spend(Delay::overhead, params_.call_overhead);
  Request& send = *packet.send;
  if (send.kind == Request::Kind::access) return settle(send, cpu);
  if (packet.opcode == Message::Opcode::write || packet.opcode == Message::Opcode::send) {
    if (packet.receive != nullptr) announce_put(send, *packet.receive, packet.payload, cpu);
    return settle(send, cpu);
  }
  Request& receive = *packet.receive;
  const bool more = packet.payload < receive.missing;
  if (!more && protocol_of(receive).verb == Verb::read) {
    settle(send, cpu);  // its source is never told, and has nothing to wait for
  } else if (!more) {
    submit(make_packet(PacketKind::finish, control_of(*packet.connection), &send), cpu);
  }
  deliver(receive, packet.payload, cpu);
  if (more) ask_for_pieces(receive, cpu);
}

void Library::on_finish(const Packet& packet, Cpu& cpu) {
  if (packet.receive == nullptr) return settle(*packet.send, cpu);
  const bool more = packet.total < packet.receive->missing;
  deliver(*packet.receive, packet.total, cpu);
  if (more) ask_for_pieces(*packet.receive, cpu);
}

}  // namespace weft
