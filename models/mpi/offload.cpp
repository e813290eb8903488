// Matching in the adapter. It deals with an envelope as it arrives, and carries a get through to
// its finish, on a clock of its own; so a message moves while both ranks compute.

#include "models/mpi/library.hpp"
#include "sim/event_queue.hpp"

namespace weft {

/// A thread's clock is a step ahead of the world, and a receive is not there before it is posted.
Cpu Library::adapter_of(int rank, Trail trail) const {
  Cpu adapter{.now = std::max(events_.now(), last_posted_[static_cast<std::size_t>(rank)]),
              .trail = trail,
              .rank = rank,
              .place = placement_.place_of(rank)};
  if (options_.observer != nullptr) adapter.observer = options_.observer->for_adapter(rank);
  return adapter;
}

bool Library::match_in_adapter(Packet& packet) {
  if (packet.kind != PacketKind::eager && packet.kind != PacketKind::request_to_send) return false;
  Cpu adapter = adapter_of(packet.connection->to, packet.trail);
  Request* receive = process(adapter.rank).posted.take_receive_for(packet.envelope());
  if (receive == nullptr || receive->probes || packet.kind != PacketKind::eager) {
    packet.connection->endpoint->take(packet, adapter);
    on_envelope(packet, receive, adapter);
    return true;
  }
  // The data has gone straight to its buffer, and the core has only to hear of that.
  match(*receive, packet, adapter);
  packet.kind = PacketKind::finish;
  packet.receive = receive;
  packet.payload = Bytes();
  return false;
}

bool Library::finish_in_adapter(Packet& packet) {
  if (packet.opcode != Message::Opcode::read_response) return false;
  Cpu adapter = adapter_of(packet.connection->from, packet.trail);
  dispatch(packet, adapter);
  return true;
}

}  // namespace weft
