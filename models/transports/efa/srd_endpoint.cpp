#include "models/transports/efa/srd_endpoint.hpp"

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

class SrdEndpoint final : public RdmaEndpoint {
 public:
  SrdEndpoint(const RdmaParams& adapter, const VerbsParams& params, const EndpointContext& context)
      : RdmaEndpoint(adapter, params, context),
        request_time_(adapter.request_time),
        send_queues_(static_cast<std::size_t>(context.placement.ranks())) {}

  /// A rank's packets to all its peers wait in one queue.
  void post(Message& message, Cpu& cpu) override {
    use_room(message);
    hand_over(message, cpu);
    Resource& queue = send_queues_[static_cast<std::size_t>(message.connection->from)];
    const Time turn = queue.book(cpu.now, request_time_ * message.fragments);
    note(context_.observer, message.trail, Delay::adapter, turn);
    ring_doorbell(message, rdma(*message.connection).home_port, turn);
  }

  /// Data is placed by its offset, but messages are matched in order: the provider has set aside
  /// one that came early, and has gone back to it.
  void take(Message& message, Cpu& cpu) override {
    RdmaEndpoint::take(message, cpu);
    if (!message.out_of_order) return;
    Memory& memory = context_.nodes.memory;
    cpu.spend(Delay::overhead, protocol().receive_overhead);
    memory.copy_into(cpu, std::min(message.payload, protocol().fragment), Buffer(),
                     memory.params().copy_rate);
  }

 private:
  void overtook(WorkRequest& request) override {
    auto& message = static_cast<Message&>(request);
    message.out_of_order =
        message.kind == PacketKind::eager || message.kind == PacketKind::request_to_send;
  }

  Time request_time_;
  std::vector<Resource> send_queues_;  // by rank
};

}  // namespace

std::unique_ptr<Endpoint> make_srd_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                            const EndpointContext& context) {
  return std::make_unique<SrdEndpoint>(adapter, params, context);
}

}  // namespace weft
