#include "models/transports/omni_path/onload_endpoint.hpp"

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

/// What PIO writes at a time.
constexpr Bytes pio_block = 64_B;

/// A rendezvous is limited by its windows, and takes none of the credits of eager packets.
bool is_of_window(const Message& message) {
  return message.kind == PacketKind::clear_to_send || message.kind == PacketKind::finish;
}

/// A packet leaves by PIO, which loads it straight into the adapter, or else by SDMA from the
/// user's buffer, which takes a kernel call.
class OnloadEndpoint final : public RdmaEndpoint {
 public:
  OnloadEndpoint(const RdmaParams& adapter, const VerbsParams& params,
                 const EndpointContext& context)
      : RdmaEndpoint(adapter, params, context, adapter.inline_rate),
        adapter_(adapter),
        written_by_(static_cast<std::size_t>(context.nodes.count) *
                    static_cast<std::size_t>(context.network.adapters)) {
    adapter_acknowledges_ = false;
  }

  bool has_room(const Message& message) override {
    return is_of_window(message) || RdmaEndpoint::has_room(message);
  }

  void post(Message& message, Cpu& cpu) override {
    if (is_of_window(message)) {
      ++rdma(*message.connection).in_flight;
    } else {
      use_room(message);
    }
    const int port = rdma(*message.connection).home_port;
    message.is_inline = !is_in_place(message);
    if (message.is_inline) {
      share_pio(message.size, message.fragments, port, cpu);
    } else if (message.kind == PacketKind::eager) {
      cpu.spend(Delay::overhead, adapter_.dma_call);  // for all its fragments
    } else if (message.pipelined) {
      cpu.spend(Delay::overhead,
                adapter_.dma_call.scaled(
                    ratio(message.payload, std::min(message.total, protocol().direct_fragment))));
    }
    message.trail = cpu.trail;
    // A clear-to-send goes by PIO, past the windows that wait for SDMA.
    ring_doorbell(message, port, cpu.now - crossed(message),
                  message.kind == PacketKind::clear_to_send);
  }

  bool transfer(Message& message, Buffer local, Buffer remote, Cpu& cpu) override {
    cpu.spend(Delay::overhead, adapter_.dma_call);
    return RdmaEndpoint::transfer(message, local, remote, cpu);
  }

  /// The sender keeps its buffer for a resend until this core has acknowledged the packet.
  void take(Message& message, Cpu& cpu) override {
    RdmaEndpoint::take(message, cpu);
    RdmaConnection& connection = rdma(*message.connection);
    if (!message.zero_copy || faulty(FaultKind::lost_completion, connection.from, connection.to))
      return;
    cpu.spend(Delay::overhead, protocol().send_overhead);
    share_pio(Bytes(), 1, connection.home_port, cpu);
    Message& done = context_.client.completion_of(message);
    done.trail = cpu.trail;
    acknowledge(done, address(connection, connection.home_port, false), cpu.now);
  }

 private:
  /// Holds the core until the card has taken what all its cores have written. That is kept as an
  /// amount of work, since a core's clock may be ahead of the others'.
  void share_pio(Bytes size, int packets, int port, Cpu& cpu) {
    const int card = cpu.place.node * context_.network.adapters + port / context_.network.ports;
    const Bytes written =
        pio_block * ceil_div(size + adapter_.packet_overhead * packets, pio_block);
    Time& until = written_by_[static_cast<std::size_t>(card)];
    until = std::max(until, context_.events.now()) + written / adapter_.pio_rate;
    if (until > cpu.now) cpu.spend(Delay::bus, until - cpu.now);
  }

  /// How long the bus has been carrying a packet by the time that PIO has written it.
  [[nodiscard]] Time crossed(const Message& message) const {
    const Bytes written = std::min(message.payload, adapter_.mtu);
    if (!message.is_inline || written == Bytes()) return {};
    return std::min(context_.nodes.buses.duration(written), written / adapter_.inline_rate);
  }

  const RdmaParams& adapter_;
  std::vector<Time> written_by_;  // by card
};

}  // namespace

std::unique_ptr<Endpoint> make_onload_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                               const EndpointContext& context) {
  return std::make_unique<OnloadEndpoint>(adapter, params, context);
}

}  // namespace weft
