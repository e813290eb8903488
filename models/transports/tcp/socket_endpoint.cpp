#include "models/transports/tcp/socket_endpoint.hpp"

#include <fmt/core.h>

#include <deque>
#include <optional>

#include "models/transports/tcp/stream.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// Linux's ip_local_port_range.
constexpr std::uint64_t first_ephemeral_port = 32768;
constexpr std::uint64_t ephemeral_ports = 28232;

class SocketEndpoint;

/// A stream, and how far the packets on it have got.
struct Rail {
  std::unique_ptr<TcpStream> stream;  // made on first use
  Bytes announced;                    // the end of the last packet that wholly arrived
  Bytes read;
};

/// The sockets from one rank to another: one for each rail.
struct Socket final : Connection, StreamClient {
  void readable(const Segment& segment) override;
  void acknowledged(Trail trail) override;

  std::vector<Rail> rails;
  Fifo<Message> in_flight;
  std::int64_t unread_packets = 0;
  Bytes room_wanted;  // by a packet that was refused
  Time last_read = Time(-1);
  /// When the receiver, on its own clock, could begin to read the first packet in flight.
  std::optional<Time> first_bytes;
  /// What the receiver copied out while it was waiting for the rest.
  Bytes read_ahead;
};

struct RankState {
  Time last_call;  // when it last left the kernel, on its own clock
  Time last_poll = Time(-1);
  int sockets = 0;
};

class SocketEndpoint final : public Endpoint {
 public:
  SocketEndpoint(const TcpParams& params, const EndpointContext& context)
      : Endpoint(context),
        costs_(params.costs),
        ethernet_(params, context),
        tcp_{params, context.network, context.events, ethernet_, context.observer},
        send_buffer_(ethernet_.framing().socket_buffer(params.send_buffer)),
        ranks_(static_cast<std::size_t>(context.placement.ranks())) {
    for (const Fault& fault : context.faults) {
      if (fault.kind == FaultKind::link_down) ethernet_.fail_at({fault.node, fault.port}, fault.at);
    }
  }

  Connection& connect(int from, int to) override {
    const bool one_rail = tcp_.params.bonding.enabled() || node_of(from) == node_of(to);
    Socket& socket = sockets_.emplace_back();
    socket.rails.resize(one_rail ? 1 : static_cast<std::size_t>(context_.network.rails()));
    return socket;
  }

  /// A packet longer than half the buffer needs only that half: the rest follows as it drains.
  bool has_room(const Message& message) override {
    Socket& socket = socket_of(message);
    const Bytes wanted = std::min(message.size, send_buffer_ / 2);
    if (room(socket) >= wanted) return true;
    // Linux wakes a writer once a third of the buffer is free.
    socket.room_wanted = std::max(wanted, send_buffer_ / 3);
    return false;
  }

  void load(Message& message, Buffer source, Cpu& cpu) override {
    enter_kernel(cpu);
    loading_ = {&message, cpu};
    context_.nodes.memory.copy_from(cpu, message.payload, source, costs_.copy_rate);
    loading_.end = cpu.now;
    leave_kernel(cpu);
  }

  void post(Message& message, Cpu& cpu) override {
    enter_kernel(cpu);
    // A copy just made is part of this call, and the first burst goes before the last is copied.
    const bool just_loaded = loading_.message == &message && loading_.end == cpu.now;
    Cpu start = just_loaded ? loading_.start : cpu;
    Socket& socket = socket_of(message);
    socket.in_flight.push(message);
    const Time copy = cpu.now - start.now;
    for (std::size_t rail = 0; rail < socket.rails.size(); ++rail) {
      const Bytes size = share(message, rail);
      if (size > Bytes())
        write(socket, rail, size, copy.scaled(ratio(size, std::max(message.size, 1_B))), start);
    }
    cpu.spend(Delay::overhead, std::max(start.now - cpu.now, Time()));
    loading_.message = nullptr;
    leave_kernel(cpu);
  }

  void take(Message& message, Cpu& cpu) override {
    Socket& socket = socket_of(message);
    // A rank that comes late was not waiting, and so has read that much less ahead.
    const Time late =
        std::min(cpu.now - message.ready, own_clock(cpu.rank, cpu.now) - last_call(cpu.rank));
    socket.read_ahead -= std::min(socket.read_ahead, copied_in(late));
    enter_kernel(cpu);
    poll(message.ready, costs_.poll * (state_of(cpu.rank).sockets - 1), cpu);
    // One read takes all that has arrived.
    if (message.ready > socket.last_read) {
      socket.last_read = cpu.now;
      cpu.spend(Delay::overhead, costs_.system_call);
    }
    --socket.unread_packets;
    for (std::size_t rail = 0; rail < socket.rails.size(); ++rail) {
      socket.rails[rail].read += share(message, rail);
    }
    open_window(socket, cpu.now, cpu.trail);
    leave_kernel(cpu);
  }

  [[nodiscard]] bool polls_slowly() const override { return costs_.poll > Time(); }

  void poll_in_passing(Time ready, Cpu& cpu) override {
    const int sockets = state_of(cpu.rank).sockets;
    if (sockets > 0) poll(ready, costs_.system_call + costs_.poll * sockets, cpu);
  }

  void unload(Message& message, Buffer target, Cpu& cpu) override {
    Socket& socket = socket_of(message);
    const Bytes already = std::min(socket.read_ahead, message.payload);
    socket.read_ahead -= already;
    enter_kernel(cpu);
    context_.nodes.memory.copy_into(cpu, message.payload - already, target, costs_.copy_rate);
    leave_kernel(cpu);
  }

  [[nodiscard]] std::string blockage(const Connection& connection) const override {
    for (const Rail& rail : static_cast<const Socket&>(connection).rails) {
      if (!rail.stream || !rail.stream->gave_up()) continue;
      const std::string cause = context_.fabric.blockage();
      return fmt::format("TCP from rank {} to rank {} gave up after {} retransmission timeouts{}{}",
                         connection.from, connection.to, tcp_.params.retries,
                         cause.empty() ? "" : ": ", cause);
    }
    return {};
  }

  void report(TransportReport& report) const override {
    constexpr std::size_t links_reported = 10;
    report.retransmissions += tcp_.retransmissions;
    if (tcp_.timeouts > 0 && !report.hung) {
      report.notices.push_back(fmt::format("TCP met retransmission timeouts of {} or more{}",
                                           to_text(tcp_.params.retransmission_timeout),
                                           try_other_seeds));
    }
    if (tcp_.retransmissions > 0 && tcp_.params.bonding.mode == BondMode::balance_rr) {
      report.notices.emplace_back(
          "TCP resent frames over a round-robin bond. Which frames overtake others turns on small "
          "differences of timing, so even a faster part may make this run slower");
    }
    report.busiest_links = context_.fabric.busiest_links(links_reported);
  }

  void readable(Socket& socket, const Segment& segment) {
    if (socket.unread_packets == 0) read_ahead(socket, segment);
    while (!socket.in_flight.empty() && has_arrived(socket.in_flight.front())) {
      Message& message = socket.in_flight.pop();
      for (std::size_t rail = 0; rail < socket.rails.size(); ++rail) {
        socket.rails[rail].announced += share(message, rail);
      }
      ++socket.unread_packets;
      socket.first_bytes.reset();
      message.ready = context_.events.now();
      message.trail = segment.trail;
      context_.client.arrived(message);
    }
    open_window(socket, context_.events.now(), segment.trail);
  }

  void acknowledged(Socket& socket, Trail trail) {
    if (socket.room_wanted == Bytes() || room(socket) < socket.room_wanted) return;
    socket.room_wanted = Bytes();
    context_.client.unblocked(socket, trail);
  }

 private:
  struct Loading {
    const Message* message = nullptr;
    Cpu start;
    Time end{};
  };

  static Socket& socket_of(const Message& message) {
    return static_cast<Socket&>(*message.connection);
  }

  /// Fragments of long messages are striped over all rails. Other packets keep to one for each
  /// pair.
  static Bytes share(const Message& message, std::size_t rail) {
    const Socket& socket = socket_of(message);
    const Bytes size = std::max(message.size, 1_B);
    const std::size_t rails = socket.rails.size();
    if (rails == 1) return size;
    const Bytes stripe =
        message.kind == PacketKind::fragment ? size / static_cast<std::int64_t>(rails) : Bytes();
    const bool home = rail == scramble(pair_of(socket)) % rails;
    return home ? size - stripe * static_cast<std::int64_t>(rails - 1) : stripe;
  }

  /// The same for both directions.
  static std::uint64_t pair_of(const Connection& connection) {
    const auto [low, high] = std::minmax(connection.from, connection.to);
    return static_cast<std::uint64_t>(low) << 32 | static_cast<std::uint32_t>(high);
  }

  static bool has_arrived(const Message& message) {
    const std::vector<Rail>& rails = socket_of(message).rails;
    for (std::size_t rail = 0; rail < rails.size(); ++rail) {
      const Bytes size = share(message, rail);
      if (size > Bytes() && rails[rail].stream->readable() < rails[rail].announced + size)
        return false;
    }
    return true;
  }

  /// A receiver that has taken every whole packet reads the next as it comes, so a packet longer
  /// than the window gets through.
  static void open_window(Socket& socket, Time when, Trail trail) {
    for (Rail& rail : socket.rails) {
      if (!rail.stream) continue;
      rail.stream->read_to(socket.unread_packets == 0 ? rail.stream->readable() : rail.read, when,
                           trail);
    }
  }

  [[nodiscard]] int node_of(int rank) const { return context_.placement.node_of(rank); }

  [[nodiscard]] Bytes room(const Socket& socket) const {
    Bytes taken;
    for (const Rail& rail : socket.rails) {
      if (rail.stream) taken = std::max(taken, rail.stream->unacknowledged());
    }
    return send_buffer_ - taken;
  }

  TcpStream& stream_of(Socket& socket, std::size_t rail) {
    std::unique_ptr<TcpStream>& stream = socket.rails[rail].stream;
    if (stream) return *stream;
    Random random(context_.seed + rail, pair_of(socket));
    const auto address_of = [&](int rank) {
      return SocketAddress{
          node_of(rank),
          static_cast<std::uint16_t>(first_ephemeral_port + random.below(ephemeral_ports)),
          is_far(context_.nodes.params, context_.network.adapters,
                 context_.placement.socket_of(rank))};
    };
    StreamPath path{address_of(socket.from), address_of(socket.to), static_cast<int>(rail),
                    static_cast<std::uint32_t>(random.bits())};
    if (socket.from > socket.to) std::swap(path.from.port, path.to.port);
    stream = std::make_unique<TcpStream>(tcp_, path, socket);
    const bool two_way = socket.reverse != nullptr && socket.reverse != &socket;
    if (TcpStream* other =
            two_way ? static_cast<Socket&>(*socket.reverse).rails[rail].stream.get() : nullptr) {
      stream->pair_with(*other);
    } else {
      ++state_of(socket.from).sockets;
      ++state_of(socket.to).sockets;
    }
    return *stream;
  }

  /// One system call, in which each burst is copied and sent down the stack in turn.
  void write(Socket& socket, std::size_t rail, Bytes size, Time copy, Cpu& cpu) {
    // On the loopback device the sender's core does the receiver's part too, in long bursts.
    const bool loopback = node_of(socket.from) == node_of(socket.to);
    const Bytes burst = loopback ? Framing::largest_burst : ethernet_.framing().burst();
    TcpStream& stream = stream_of(socket, rail);
    const std::int64_t bursts = loopback ? ceil_div(size, burst) : stream.bursts_of(size, cpu.now);
    const Time each_burst = loopback ? costs_.send + costs_.receive : costs_.send;
    cpu.spend(Delay::overhead, costs_.system_call + (bursts > 0 ? each_burst : Time()));
    const Time rest = copy + each_burst * std::max<std::int64_t>(bursts - 1, 0);
    const Time first = size <= burst ? copy : copy.scaled(ratio(burst, size));
    stream.write(size, {cpu.now + first, cpu.now + rest}, cpu.trail);
    cpu.spend(Delay::copy, rest);
    // The receiver can read while the sender is still on its way back out of the kernel.
    if (loopback)
      cpu.spend(Delay::overhead, (costs_.system_call + each_burst).scaled(costs_.loopback_return));
  }

  /// A waiting receiver copies out each batch of frames while the next is on its way.
  void read_ahead(Socket& socket, const Segment& segment) {
    if (!socket.first_bytes) socket.first_bytes = own_clock(socket.to, segment.at.head);
    Bytes earlier = Bytes() - ethernet_.framing().mss() * segment.last_batch;
    for (const Rail& rail : socket.rails) {
      if (rail.stream) earlier += rail.stream->readable() - rail.read;
    }
    const Time idle = own_clock(socket.to, context_.events.now()) -
                      std::max(*socket.first_bytes, last_call(socket.to));
    socket.read_ahead = std::clamp(earlier, Bytes(), copied_in(idle));
  }

  [[nodiscard]] Bytes copied_in(Time time) const {
    if (time <= Time()) return {};
    return Bytes(
        static_cast<std::int64_t>(time.in_seconds() * costs_.copy_rate.in_bytes_per_second()));
  }

  InterruptCore* interrupts_of(int rank) {
    return ethernet_.interrupt_core(node_of(rank), context_.placement.core_of(rank));
  }

  /// A clock that stands still while interrupts have the rank's core.
  Time own_clock(int rank, Time time) {
    const InterruptCore* core = interrupts_of(rank);
    return core == nullptr ? time : time - core->interrupt_time();
  }

  RankState& state_of(int rank) { return ranks_[static_cast<std::size_t>(rank)]; }
  Time& last_call(int rank) { return state_of(rank).last_call; }

  /// One round of the library's polling finds all that was `ready` before it ended.
  void poll(Time ready, Time duration, Cpu& cpu) {
    Time& last = state_of(cpu.rank).last_poll;
    if (ready <= last) return;
    cpu.spend(Delay::overhead, duration);
    last = cpu.now;
  }

  void enter_kernel(Cpu& cpu) {
    const InterruptCore* core = interrupts_of(cpu.rank);
    if (core != nullptr && core->free_at() > cpu.now) {
      cpu.spend(Delay::overhead, core->free_at() - cpu.now);
    }
  }

  void leave_kernel(const Cpu& cpu) {
    if (InterruptCore* core = interrupts_of(cpu.rank)) core->occupy_until(cpu.now);
    last_call(cpu.rank) = own_clock(cpu.rank, cpu.now);
  }

  const StackCosts& costs_;
  Ethernet ethernet_;
  TcpContext tcp_;
  Bytes send_buffer_;
  std::deque<Socket> sockets_;
  std::vector<RankState> ranks_;
  Loading loading_;
};

void Socket::readable(const Segment& segment) {
  static_cast<SocketEndpoint*>(endpoint)->readable(*this, segment);
}

void Socket::acknowledged(Trail trail) {
  static_cast<SocketEndpoint*>(endpoint)->acknowledged(*this, trail);
}

}  // namespace

std::unique_ptr<Endpoint> make_socket_endpoint(const TcpParams& params,
                                               const EndpointContext& context) {
  return std::make_unique<SocketEndpoint>(params, context);
}

}  // namespace weft
