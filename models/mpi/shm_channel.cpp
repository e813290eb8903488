#include "models/mpi/shm_channel.hpp"

#include <utility>

#include "models/cluster_params.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/node/memory.hpp"
#include "models/node/placement.hpp"
#include "sim/delay_line.hpp"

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

/// What the senders to one rank have in common.
struct Receiver {
  int senders = 0;
  int last_sender = -1;
};

/// Shorter payloads cannot fill a cache, which spares them the bookkeeping.
constexpr Bytes smallest_in_cells = 1_KiB;

/// A collective sends on what it has just received or reduced, which is then in its own core's
/// cache alone. What was never written can stay in the reader's.
bool just_written(Buffer source) {
  return source.id == Buffer::receive || source.id == Buffer::scratch ||
         source.id == Buffer::accumulator;
}

class ShmChannel final : public Channel {
 public:
  explicit ShmChannel(const ChannelContext& context)
      : Channel(context.cluster.mpi.shm.protocol),
        params_(context.cluster.mpi.shm),
        host_(context.cluster.host),
        context_(context),
        same_core_{Time(), host_.memory.copy_rate},
        receivers_(static_cast<std::size_t>(context.placement.ranks())),
        arrivals_(context.events, *this),
        wakes_(context.events, *this) {}

  Connection& connect(int from, int to) override {
    Queue& queue = queues_.take();
    queue.cross_socket = context_.placement.socket_of(from) != context_.placement.socket_of(to);
    ++receiver(to).senders;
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

  void load(Packet& packet, Buffer source, Cpu& cpu) override {
    if (params_.one_queue) claim_head(*packet.connection, cpu);
    if (is_inline(packet)) return copy_inline(packet, cpu);
    Memory& memory = context_.nodes.memory;
    const Bytes cells = std::min(params_.queue, packet.payload * params_.cells);
    const bool cycles = params_.one_queue && packet.payload >= smallest_in_cells;
    const Misses misses{
        memory.touch(cpu, cpu.rank, source),
        cycles ? memory.touch(cpu, packet.connection->to, {Buffer::cells, cells}) : 0};
    copy_cell(packet, misses, cpu);
  }

  void post(Packet& packet, Cpu& cpu) override {
    Queue& queue = queue_of(packet);
    queue.used.bytes += packet.size;
    ++queue.used.cells;
    queue.last_arrival = std::max(queue.last_arrival, cpu.now + path_of(queue).latency);
    packet.trail = cpu.trail;
    note(context_.observer, packet.trail, Delay::memory, queue.last_arrival);
    arrivals_.deliver_at(queue.last_arrival, packet);
  }

  void take(Packet& /*packet*/, Cpu& cpu) override {
    if (params_.one_queue) return;
    cpu.spend(Delay::overhead,
              context_.cluster.mpi.poll_overhead * (receiver(cpu.rank).senders - 1));
  }

  void unload(Packet& packet, Buffer target, Cpu& cpu) override {
    Queue& queue = queue_of(packet);
    if (is_inline(packet)) {
      copy_inline(packet, cpu);
    } else {
      const Time start = cpu.now;
      copy_cell(packet, {.target = context_.nodes.memory.touch(cpu, cpu.rank, target)}, cpu);
      if (queue.cross_socket) context_.nodes.memory.await_socket_link(cpu, start, packet.payload);
    }
    queue.used.bytes -= packet.size;
    --queue.used.cells;
    queue.freeing = {packet.size, 1};
    queue.freed_at = cpu.now;
    queue.freed_by = cpu.trail;
    if (!queue.backlog.empty()) wake_when_freed(queue);
  }

  bool transfer(Packet& packet, Buffer local, Buffer remote, Cpu& cpu) override {
    Memory& memory = context_.nodes.memory;
    const Queue& queue = queue_of(packet);
    const double theirs = memory.touch(cpu, queue.to, remote);
    const double ours = memory.touch(cpu, cpu.rank, local);
    const bool reads = packet.opcode == WorkRequest::Opcode::read;
    const bool pulled = just_written(reads ? remote : local);
    const bool in_kernel = queue.from != queue.to;
    const Rate rate = in_kernel ? host_.kernel.cross_copy_rate : same_core_.rate;
    if (in_kernel) cpu.spend(Delay::overhead, host_.kernel.cross_copy_call);
    const Time start = cpu.now;
    memory.stream(cpu, Delay::copy, packet.payload,
                  pulled ? std::min(rate, path_of(queue).rate) : rate,
                  reads ? Misses{theirs, ours} : Misses{ours, theirs});
    if (queue.cross_socket) {
      memory.await_socket_link(cpu, start, packet.payload.scaled(pulled ? 1 : theirs));
    }
    packet.trail = cpu.trail;
    if (auto* watcher = job_observer(context_.observer)) watcher->reached(packet, cpu.now);
    context_.client.completed(packet);
    return true;
  }

 private:
  static Queue& queue_of(const Packet& packet) { return static_cast<Queue&>(*packet.connection); }

  [[nodiscard]] const CoreToCore& path_of(const Queue& queue) const {
    if (queue.from == queue.to) return same_core_;
    return queue.cross_socket ? host_.memory.cross_socket : host_.memory.same_socket;
  }

  Receiver& receiver(int rank) { return receivers_[static_cast<std::size_t>(rank)]; }

  /// The head of a queue that all senders share is in the cache of whichever wrote it last.
  void claim_head(const Connection& connection, Cpu& cpu) {
    const int last = std::exchange(receiver(connection.to).last_sender, connection.from);
    if (last < 0 || last == connection.from) return;
    const bool near =
        context_.placement.socket_of(last) == context_.placement.socket_of(connection.from);
    cpu.spend(Delay::memory, (near ? host_.memory.same_socket : host_.memory.cross_socket).latency);
  }

  [[nodiscard]] bool is_inline(const Packet& packet) const {
    return packet.payload <= params_.inline_limit;
  }

  /// Either side pulls the queue's cache lines from the other's core.
  void copy_inline(const Packet& packet, Cpu& cpu) {
    const Rate rate = path_of(queue_of(packet)).rate;
    cpu.spend(Delay::copy, (packet.payload / rate).scaled(params_.inline_penalty));
  }

  /// The first line of a cell is a miss that nothing hides.
  void copy_cell(const Packet& packet, Misses misses, Cpu& cpu) {
    const CoreToCore& path = path_of(queue_of(packet));
    cpu.spend(Delay::memory, path.latency);
    context_.nodes.memory.stream(cpu, Delay::copy, packet.payload, path.rate, misses);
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
  CoreToCore same_core_;
  std::vector<Receiver> receivers_;
  Pool<Queue> queues_;
  DelayLine<ShmChannel, Packet, &ShmChannel::arrive> arrivals_;
  DelayLine<ShmChannel, Queue, &ShmChannel::wake> wakes_;
};

}  // namespace

std::unique_ptr<Channel> make_shm_channel(const ChannelContext& context) {
  return std::make_unique<ShmChannel>(context);
}

}  // namespace weft
