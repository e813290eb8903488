#include "models/transports/shm/shm_endpoint.hpp"

#include <utility>

#include "sim/delay_line.hpp"

namespace weft {
namespace {

/// Both its bytes and its cells are limited. The small fields come first, to fill Connection's end.
struct Queue final : Connection {
  bool wake_due = false;
  /// The receiver's clock runs ahead, so the last packet that it unloaded is in use until
  /// `freed_at`.
  bool freeing = false;
  int cells = 0;
  Trail freed_by{};
  Bytes used;
  Bytes freeing_size;
  Time freed_at;
  Time last_arrival;
};

/// What the senders to one rank have in common.
struct Receiver {
  int senders = 0;
  int last_sender = -1;
  int last_cache = 0;  // that sender's
  int cache = 0;
};

/// The single copies that others make from or to one rank's memory.
struct Visitors {
  Time until;   // when the last to begin will end
  Time tables;  // until when they hold its page tables
  int last = -1;
};

/// Linux has a lock for each table of 512 pages.
constexpr std::int64_t pages_per_table = 512;
/// Copies of one whole buffer advance together, by each going in this many parts.
constexpr std::int64_t parts_of_contended_copy = 8;
constexpr Bytes shortest_part = 8_KiB;

/// Shorter payloads cannot fill a cache, which spares them the bookkeeping.
constexpr Bytes smallest_in_cells = 1_KiB;

class ShmEndpoint final : public Endpoint {
 public:
  ShmEndpoint(const ShmParams& params, const EndpointContext& context)
      : Endpoint(context),
        params_(params),
        host_(context.nodes.params),
        same_core_{Time(), host_.memory.copy_rate},
        receivers_(static_cast<std::size_t>(context.placement.ranks())),
        wakes_(context.events, *this) {
    for (int rank = 0; rank < context.placement.ranks(); ++rank) {
      receiver(rank).cache = context.placement.place_of(rank).cache_domain;
    }
  }

  Connection& connect(int from, int to) override {
    ++receiver(to).senders;
    return unpack(from, to, {});
  }

  std::optional<PackedConnection> pack(Connection& connection) override {
    auto& queue = static_cast<Queue&>(connection);
    if (queue.wake_due || context_.events.now() < queue.freed_at) return std::nullopt;
    queues_.give_back(queue);
    if (queues_.unused()) {
      // The job has gone on to talk between nodes, and can use the memory for that.
      queues_ = {};
      arrivals_ = {};
    }
    return PackedConnection();
  }

  Connection& unpack(int /*from*/, int /*to*/, PackedConnection /*packed*/) override {
    return queues_.take();
  }

  bool has_room(const Message& message) override {
    Queue& queue = queue_of(message);
    if (context_.events.now() >= queue.freed_at) queue.freeing = false;
    const int cells = queue.cells + static_cast<int>(queue.freeing);
    const Bytes bytes = queue.used + (queue.freeing ? queue.freeing_size : Bytes()) + message.size;
    if (cells == 0 || (cells < params_.cells && bytes <= params_.queue)) return true;
    if (queue.freeing) wake_when_freed(queue);
    return false;
  }

  void load(Message& message, Buffer source, Cpu& cpu) override {
    if (params_.one_queue) claim_head(*message.connection, cpu);
    if (is_inline(message)) return copy_inline(message, cpu);
    Memory& memory = context_.nodes.memory;
    const Bytes cells = std::min(params_.queue, message.payload * params_.cells);
    const bool cycles = params_.one_queue && message.payload >= smallest_in_cells;
    const Access from = memory.touch(cpu, cpu.rank, source);
    const double missed =
        cycles ? memory.touch(cpu, message.connection->to, {Buffer::cells, cells}).missed : 0;
    copy_cell(message, from, {missed}, cpu);
  }

  void post(Message& message, Cpu& cpu) override {
    Queue& queue = queue_of(message);
    queue.used += message.size;
    ++queue.cells;
    const Time flight = is_inline(message) ? path_of(queue).latency : Time();
    queue.last_arrival = std::max(queue.last_arrival, cpu.now + flight);
    message.trail = cpu.trail;
    note(context_.observer, message.trail, Delay::memory, queue.last_arrival);
    Arrival& arrival = arrivals_.take();
    arrival.endpoint = this;
    arrival.message = &message;
    arrival.to = queue.to;
    context_.events.schedule(queue.last_arrival, arrival);
  }

  /// Lines that a core polls come while it works. The way to a cell is a miss that it waits for.
  void take(Message& message, Cpu& cpu) override {
    if (!is_inline(message)) cpu.spend(Delay::memory, path_of(queue_of(message)).latency);
    if (params_.one_queue) return;
    cpu.spend(Delay::overhead, context_.poll_overhead * (receiver(cpu.rank).senders - 1));
  }

  void unload(Message& message, Buffer target, Cpu& cpu) override {
    Queue& queue = queue_of(message);
    if (is_inline(message)) {
      copy_inline(message, cpu);
    } else {
      const Time start = cpu.now;
      Memory& memory = context_.nodes.memory;
      copy_cell(message, {}, memory.touch(cpu, cpu.rank, target), cpu);
      memory.await_cache(cpu, start, message.payload, receiver(queue.from).cache);
    }
    queue.used -= message.size;
    --queue.cells;
    queue.freeing = true;
    queue.freeing_size = message.size;
    queue.freed_at = cpu.now;
    queue.freed_by = cpu.trail;
    if (!queue.backlog.empty()) wake_when_freed(queue);
  }

  /// `message.size` is what is left to copy.
  bool transfer(Message& message, Buffer local, Buffer remote, Cpu& cpu) override {
    const Queue& queue = queue_of(message);
    const bool in_kernel = queue.from != queue.to && params_.single_copy == SingleCopy::kernel;
    const bool resumed = message.pipelined;
    if (in_kernel && !resumed) cpu.spend(Delay::overhead, host_.kernel.cross_copy_call);
    visitors_.resize(receivers_.size());
    Visitors& others = visitors_[static_cast<std::size_t>(queue.to)];
    const Time start = cpu.now;
    const bool contended =
        in_kernel && (resumed || (start < others.until && others.last != cpu.rank));
    Bytes part = message.size;
    if (contended && cpu.only_thread && message.payload == remote.extent &&
        (resumed || others.tables > start)) {
      part = std::min(part, std::max(shortest_part, message.payload / parts_of_contended_copy));
    }
    const Rate rate = in_kernel ? host_.kernel.cross_copy_rate : same_core_.rate;
    const Remote theirs{queue.to, receiver(queue.to).cache, remote};
    if (message.opcode == WorkRequest::Opcode::read) {
      context_.nodes.memory.read_remote(cpu, Delay::copy, part, rate, theirs, local);
    } else {
      context_.nodes.memory.write_remote(cpu, part, rate, local, theirs);
    }
    if (in_kernel) {
      const Time held = std::max(others.tables, context_.events.now()) +
                        pinning(part, remote, contended ? others.last : cpu.rank, cpu);
      if (contended && held > cpu.now) cpu.spend(Delay::memory, held - cpu.now);
      others = {std::max(others.until, cpu.now), std::min(held, cpu.now), cpu.rank};
    }

    message.size -= part;
    message.pipelined = message.size > Bytes();
    cpu.copying = static_cast<std::uint16_t>(cpu.copying + message.pipelined - resumed);
    message.trail = cpu.trail;
    if (!message.pipelined) context_.client.reached(message, cpu.now);
    context_.client.completed(message);
    return !message.pipelined;
  }

  std::optional<Settling> settling(std::int64_t /*iterations*/) override { return Settling(); }

 private:
  struct Arrival final : Event {
    void fire() override {
      endpoint->arrivals_.give_back(*this);
      endpoint->context_.client.arrived(*message);
    }
    void look_ahead(int depth) const override {
      if (depth == 2) return endpoint->context_.client.expecting(*message);
      prefetch(*message);
      endpoint->context_.client.approaching(to);
    }

    ShmEndpoint* endpoint = nullptr;
    Message* message = nullptr;
    int to = 0;
  };

  static Queue& queue_of(const Message& message) {
    return static_cast<Queue&>(*message.connection);
  }

  Receiver& receiver(int rank) { return receivers_[static_cast<std::size_t>(rank)]; }

  [[nodiscard]] const CoreToCore& path_of(const Queue& queue) {
    if (queue.from == queue.to) return same_core_;
    return context_.nodes.memory.path(receiver(queue.from).cache, receiver(queue.to).cache);
  }

  /// How long `size` bytes of `buffer` hold its page tables, whose lock comes from the rank `last`.
  Time pinning(Bytes size, Buffer buffer, int last, const Cpu& cpu) {
    const KernelParams& kernel = host_.kernel;
    const Time handover =
        context_.nodes.memory.path(receiver(last).cache, cpu.place.cache_domain).latency;
    const Time each =
        kernel.contended_pin + std::max(Time(), handover - host_.memory.same_socket.latency);
    return each * ceil_div(size, kernel.page) /
           ceil_div(buffer.extent, kernel.page * pages_per_table);
  }

  /// The head of a queue that all senders share is in the cache of whichever wrote it last.
  void claim_head(const Connection& connection, Cpu& cpu) {
    Receiver& reader = receiver(connection.to);
    const int last = std::exchange(reader.last_sender, connection.from);
    const int cache = std::exchange(reader.last_cache, cpu.place.cache_domain);
    if (last < 0 || last == connection.from) return;
    cpu.spend(Delay::memory, context_.nodes.memory.path(cache, cpu.place.cache_domain).latency);
  }

  [[nodiscard]] bool is_inline(const Message& message) const {
    return params_.inline_limit > Bytes() && message.payload <= params_.inline_limit;
  }

  /// Either side pulls the queue's cache lines from the other's core.
  void copy_inline(const Message& message, Cpu& cpu) {
    const Rate rate = path_of(queue_of(message)).rate;
    cpu.spend(Delay::copy, (message.payload / rate).scaled(params_.inline_penalty));
  }

  /// The first line of a cell is a miss that nothing hides.
  void copy_cell(const Message& message, const Access& source, const Access& target, Cpu& cpu) {
    const CoreToCore& path = path_of(queue_of(message));
    cpu.spend(Delay::memory, path.latency);
    context_.nodes.memory.stream(cpu, Delay::copy, message.payload, path.rate, source, target);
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

  const ShmParams& params_;
  const HostParams& host_;
  CoreToCore same_core_;
  std::vector<Receiver> receivers_;
  std::vector<Visitors> visitors_;  // by rank, from the first single copy
  Pool<Queue> queues_;
  Pool<Arrival> arrivals_;
  DelayLine<ShmEndpoint, Queue, &ShmEndpoint::wake> wakes_;
};

}  // namespace

std::unique_ptr<Endpoint> make_shm_endpoint(const ShmParams& params,
                                            const EndpointContext& context) {
  return std::make_unique<ShmEndpoint>(params, context);
}

}  // namespace weft
