// Which port and queue pair carries a message.

#include "models/transports/verbs/rdma_endpoint.hpp"
#include "sim/random.hpp"

namespace weft {

/// Ranks are dealt round the rails, starting from the card nearest their socket.
int RdmaEndpoint::home_port_of(int rank) const {
  const Placement& placement = context_.placement;
  const HostParams& host = context_.nodes.params;
  const int nearest = placement.socket_of(rank) * rails_ / host.sockets;
  return (nearest + placement.core_of(rank) % host.cores_per_socket) % rails_;
}

QueuePairAddress RdmaEndpoint::address(RdmaConnection& connection, int port, bool answers) {
  QueuePair** handle = answers ? &connection.answers : &connection.home;
  if (port != connection.home_port) {
    std::vector<QueuePair*>& by_port = stripes_[&connection];
    by_port.resize(2 * static_cast<std::size_t>(rails_));
    handle = &by_port[2 * static_cast<std::size_t>(port) + (answers ? 1 : 0)];
  }
  const int from = answers ? connection.to : connection.from;
  const int to = answers ? connection.from : connection.to;
  const auto ranks = static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint64_t>(to);
  const QueuePairAddress only{handle,
                              state_of(from).node,
                              state_of(to).node,
                              static_cast<std::int16_t>(port),
                              state_of(from).far,
                              state_of(to).far,
                              0,
                              static_cast<std::uint32_t>(scramble(ranks ^ flow_salt_))};
  return protocol().queue_pairs > 1 ? next_lane(only) : only;
}

[[gnu::noinline]] QueuePairAddress RdmaEndpoint::next_lane(QueuePairAddress address) {
  Lanes& lanes = lanes_[address.handle];
  lanes.pairs.resize(static_cast<std::size_t>(protocol().queue_pairs));
  const std::size_t lane = lanes.next++ % lanes.pairs.size();
  address.handle = &lanes.pairs[lane];
  address.flow = static_cast<std::uint32_t>(scramble(address.flow + lane));
  return address;
}

bool RdmaEndpoint::transfer(Message& message, Buffer /*local*/, Buffer /*remote*/, Cpu& cpu) {
  RdmaConnection& connection = rdma(*message.connection);
  const int count = stripes(message.total);
  int port = connection.home_port;
  if (count > 1) {
    port = (port + connection.next_stripe * rails_ / count) % rails_;
    connection.next_stripe = static_cast<std::uint8_t>((connection.next_stripe + 1) % count);
  }
  message.is_inline = message.opcode == Message::Opcode::read;
  message.trail = cpu.trail;
  ring_doorbell(message, port, cpu.now);
  if (posts_verbs()) cpu.spend(Delay::overhead, post_time_);
  return port == connection.home_port;
}

Time RdmaEndpoint::reconnection(const Connection& connection) {
  if (last_peers_.empty()) return {};
  int& last = last_peers_[static_cast<std::size_t>(connection.from)];
  return std::exchange(last, connection.to) == connection.to ? Time() : reconnect_time_;
}

/// The detours at both ends are latencies, so they may as well be paid at the start.
void RdmaEndpoint::ring_doorbell(Message& message, int port, Time when, bool answers) {
  RdmaConnection& connection = rdma(*message.connection);
  const Time detours = context_.nodes.params.bus.far_latency *
                       (int{state_of(connection.from).far} + int{state_of(connection.to).far});
  // Joined fragments leave back to back, from early enough for the last not to wait.
  const Time lead = message.fragments == 1
                        ? Time()
                        : std::min(making(message), adapters_.time_to_send(protocol().fragment) *
                                                        (message.fragments - 1));
  adapters_.post(address(answers ? rdma(*connection.reverse) : connection, port, answers), message,
                 when - lead + detours + reconnection(connection));
}

QueuePairAddress RdmaEndpoint::responder(WorkRequest& request, int port) {
  context_.client.reached(static_cast<Message&>(request), context_.events.now());
  return address(rdma(*static_cast<Message&>(request).connection), port, true);
}

}  // namespace weft
