#include "models/mpi/shm_channel.hpp"

#include "models/cluster_params.hpp"
#include "models/host/memory.hpp"
#include "models/host/placement.hpp"
#include "models/mpi/job_observer.hpp"
#include "sim/courier.hpp"

namespace weft {
namespace {

/// Space in a queue: both its bytes and its cells are limited.
struct Space {
  Bytes bytes;
  int cells = 0;
};

struct Queue final : Connection {
  Space used;
  /// The receiver's clock runs ahead, so the last packet that it unloaded is in use until
  /// `freed_at`.
  Space freeing;
  Time freed_at;
  Time last_arrival;
  Trail freed_by{};
  bool cross_socket = false;
  bool wake_due = false;
};

class ShmChannel final : public Channel {
 public:
  explicit ShmChannel(const ChannelContext& context)
      : Channel(context.cluster.mpi.shm.protocol),
        params_(context.cluster.mpi.shm),
        host_(context.cluster.host),
        context_(context),
        arrivals_(context.events, *this),
        wakes_(context.events, *this) {}

  Connection& connect(int from, int to) override {
    Queue& queue = queues_.take();
    queue.cross_socket = context_.placement.socket_of(from) != context_.placement.socket_of(to);
    return queue;
  }

  bool has_room(const Packet& packet) override {
    Queue& queue = queue_of(packet);
    if (context_.events.now() >= queue.freed_at) queue.freeing = {};
    const int cells = queue.used.cells + queue.freeing.cells;
    const Bytes bytes = queue.used.bytes + queue.freeing.bytes + packet.size;
    if (cells == 0 || (cells < params_.cells && bytes <= params_.queue)) return true;
    if (queue.freeing.cells > 0) wake_when_freed(queue);
    return false;
  }

  void load(Packet& packet, Buffer source, Cpu& cpu) override { copy(packet, source, cpu); }

  void post(Packet& packet, Cpu& cpu) override {
    Queue& queue = queue_of(packet);
    queue.used.bytes += packet.size;
    ++queue.used.cells;
    queue.last_arrival = std::max(queue.last_arrival, cpu.now + path_of(queue).latency);
    packet.trail = cpu.trail;
    note(context_.observer, packet.trail, Delay::memory, queue.last_arrival);
    arrivals_.deliver_at(queue.last_arrival, packet);
  }

  void take(Packet& /*packet*/, Cpu& /*cpu*/) override {}

  void unload(Packet& packet, Buffer target, Cpu& cpu) override {
    copy(packet, target, cpu);
    Queue& queue = queue_of(packet);
    queue.used.bytes -= packet.size;
    --queue.used.cells;
    queue.freeing = {packet.size, 1};
    queue.freed_at = cpu.now;
    queue.freed_by = cpu.trail;
    if (!queue.backlog.empty()) wake_when_freed(queue);
  }

  bool transfer(Packet& packet, Buffer local, Buffer remote, Cpu& cpu) override {
    Memory& memory = context_.memory;
    const double missed =
        (memory.touch(cpu, packet.connection->to, remote) + memory.touch(cpu, cpu.rank, local)) / 2;
    cpu.spend(Delay::overhead, host_.kernel.cross_copy_call);
    memory.stream(cpu, Delay::copy, packet.payload, host_.kernel.cross_copy_rate, missed);
    packet.trail = cpu.trail;
    if (auto* watcher = job_observer(context_.observer)) watcher->reached(packet, cpu.now);
    context_.client.completed(packet);
    return true;
  }

 private:
  static Queue& queue_of(const Packet& packet) { return static_cast<Queue&>(*packet.connection); }

  [[nodiscard]] const CoreToCore& path_of(const Queue& queue) const {
    return queue.cross_socket ? host_.memory.cross_socket : host_.memory.same_socket;
  }

  /// Either side pulls the queue's cache lines from the other's core.
  void copy(const Packet& packet, Buffer buffer, Cpu& cpu) {
    const CoreToCore& path = path_of(queue_of(packet));
    if (packet.payload <= params_.inline_limit) {
      return cpu.spend(Delay::copy, (packet.payload / path.rate).scaled(params_.inline_penalty));
    }
    // The data is in a cell of its own, whose first line is a miss that nothing hides.
    cpu.spend(Delay::memory, path.latency);
    context_.memory.copy(cpu, packet.payload, buffer, path.rate);
  }

  void wake_when_freed(Queue& queue) {
    if (queue.wake_due) return;
    queue.wake_due = true;
    wakes_.deliver_at(queue.freed_at, queue);
  }

  void wake(Queue& queue) {
    queue.wake_due = false;
    if (!queue.backlog.empty()) context_.client.unblocked(queue, queue.freed_by);
  }

  void arrive(Packet& packet) { context_.client.arrived(packet); }

  const ShmParams& params_;
  const HostParams& host_;
  ChannelContext context_;
  Pool<Queue> queues_;
  Courier<ShmChannel, Packet, &ShmChannel::arrive> arrivals_;
  Courier<ShmChannel, Queue, &ShmChannel::wake> wakes_;
};

}  // namespace

std::unique_ptr<Channel> make_shm_channel(const ChannelContext& context) {
  return std::make_unique<ShmChannel>(context);
}

}  // namespace weft
