#include "models/transports/omni_path/onload_endpoint.hpp"

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

/// A packet leaves by PIO, which loads it straight into the adapter, or else by SDMA from the
/// user's buffer, which takes a kernel call.
class OnloadEndpoint final : public RdmaEndpoint {
 public:
  OnloadEndpoint(const RdmaParams& adapter, const VerbsParams& params,
                 const EndpointContext& context)
      : RdmaEndpoint(adapter, params, context, adapter.inline_rate), adapter_(adapter) {
    adapter_acknowledges_ = false;
  }

  void post(Message& message, Cpu& cpu) override {
    use_room(message);
    message.is_inline = !message.zero_copy;
    // One call queues all the packets of an eager message.
    if (message.zero_copy && (message.kind == PacketKind::eager || message.pipelined))
      cpu.spend(Delay::overhead, adapter_.dma_call);
    message.trail = cpu.trail;
    ring_doorbell(message, rdma(*message.connection).home_port, cpu.now - crossed(message));
  }

  bool transfer(Message& message, Buffer local, Buffer remote, Cpu& cpu) override {
    cpu.spend(Delay::overhead, adapter_.dma_call);
    return RdmaEndpoint::transfer(message, local, remote, cpu);
  }

  /// The sender keeps its buffer for a resend until this core has seen the packet.
  void take(Message& message, Cpu& cpu) override {
    RdmaEndpoint::take(message, cpu);
    RdmaConnection& connection = rdma(*message.connection);
    if (!message.zero_copy || faulty(FaultKind::lost_completion, connection.from, connection.to))
      return;
    Message& done = context_.client.completion_of(message);
    done.trail = cpu.trail;
    acknowledge(done, address(connection, connection.home_port, false), cpu.now);
  }

 private:
  /// How long the bus has been carrying a packet by the time that PIO has written it.
  [[nodiscard]] Time crossed(const Message& message) const {
    const Bytes written = std::min(message.payload, adapter_.mtu);
    if (!message.is_inline || written == Bytes()) return {};
    return std::min(context_.nodes.buses.duration(written), written / adapter_.inline_rate);
  }

  const RdmaParams& adapter_;
};

}  // namespace

std::unique_ptr<Endpoint> make_onload_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                               const EndpointContext& context) {
  return std::make_unique<OnloadEndpoint>(adapter, params, context);
}

}  // namespace weft
