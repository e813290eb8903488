#include "models/transports/efa/srd_endpoint.hpp"

#include "models/transports/verbs/rdma_endpoint.hpp"

namespace weft {
namespace {

/// A request's time is spent in its rank's queue, while the data of earlier ones moves.
RdmaParams behind_the_queue(RdmaParams adapter) {
  adapter.request_time = Time();
  return adapter;
}

class SrdEndpoint final : public RdmaEndpoint {
 public:
  SrdEndpoint(const RdmaParams& adapter, const VerbsParams& params, const EndpointContext& context)
      : RdmaEndpoint(behind_the_queue(adapter), params, context),
        adapter_(adapter),
        queues_(static_cast<std::size_t>(context.placement.ranks())) {}

  /// A rank's packets to all its peers wait in one queue.
  void post(Message& message, Cpu& cpu) override {
    use_room(message);
    hand_over(message, cpu);
    Resource& queue = queue_of(message.connection->from);
    queue.book(cpu.now, adapter_.request_time * message.fragments);
    const Time turn = queue.free_at();
    note(context_.observer, message.trail, Delay::adapter, turn);
    ring_doorbell(message, rdma(*message.connection).home_port, turn);
  }

  /// Data is placed by its offset, but messages are matched in order: the provider has set aside
  /// one that came early, and has gone back to it.
  void take(Message& message, Cpu& cpu) override {
    RdmaEndpoint::take(message, cpu);
    queue_of(message.connection->to).book(cpu.now, adapter_.receive_time * message.fragments);
    if (!message.out_of_order) return;
    Memory& memory = context_.nodes.memory;
    cpu.spend(Delay::overhead, protocol().receive_overhead);
    memory.copy_into(cpu, std::min(message.payload, protocol().fragment), Buffer(),
                     memory.params().copy_rate);
  }

 private:
  Resource& queue_of(int rank) { return queues_[static_cast<std::size_t>(rank)]; }

  void overtook(WorkRequest& request) override {
    auto& message = static_cast<Message&>(request);
    message.out_of_order =
        message.kind == PacketKind::eager || message.kind == PacketKind::request_to_send;
  }

  const RdmaParams& adapter_;
  std::vector<Resource> queues_;  // by rank
};

}  // namespace

std::unique_ptr<Endpoint> make_srd_endpoint(const RdmaParams& adapter, const VerbsParams& params,
                                            const EndpointContext& context) {
  return std::make_unique<SrdEndpoint>(adapter, params, context);
}

}  // namespace weft
