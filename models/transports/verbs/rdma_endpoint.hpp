#pragma once

#include <unordered_map>
#include <utility>

#include "models/transports/verbs/pinned_memory.hpp"
#include "models/transports/verbs/rdma.hpp"
#include "sim/delay_line.hpp"

namespace weft {

struct RdmaConnection final : Connection {
  std::uint8_t home_port = 0;  // of the rail that carries all but stripes
  std::uint8_t next_stripe = 0;
  bool has_ring = false;
  QueuePair* home = nullptr;
  QueuePair* answers = nullptr;  // to its reads there; they do not queue with what their rank sends

  // The sender's.
  int in_flight = 0;
  std::uint16_t credits = 0;
  std::uint16_t ring_free = 0;
  // The receiver's.
  std::uint16_t owed_credits = 0;  // with a window, 1 is a grant of all of it
  std::uint16_t owed_ring = 0;
  std::uint16_t received = 0;

  std::uint16_t sent_lately = 0;  // while a loop is watched
};

inline RdmaConnection& rdma(Connection& connection) {
  return static_cast<RdmaConnection&>(connection);
}

/// A library's use of adapters that a process reaches without the kernel. As it stands it is verbs;
/// a fabric whose hosts do more derives from it. rdma_endpoint.cpp has a message's way through it,
/// and flow_control.cpp, rails.cpp and steady_loops.cpp what their names say.
class RdmaEndpoint : public Endpoint, protected RdmaClient {
 public:
  /// A payload is loaded no faster than `load_rate`.
  RdmaEndpoint(const RdmaParams& adapter, const VerbsParams& params, const EndpointContext& context,
               Rate load_rate = Rate());

  Connection& connect(int from, int to) override;
  std::optional<PackedConnection> pack(Connection& base) override;
  Connection& unpack(int from, int to, PackedConnection packed) override;
  bool has_room(const Message& message) override;
  [[nodiscard]] int most_fragments(const Message& message) const override;
  void load(Message& message, Buffer source, Cpu& cpu) override;
  void post(Message& message, Cpu& cpu) override;
  void take(Message& message, Cpu& cpu) override;
  void unload(Message& message, Buffer target, Cpu& cpu) override;
  [[nodiscard]] int stripes(Bytes size) const override {
    return size >= params_.stripe_from ? std::min(rails_, params_.max_rails) : 1;
  }
  void expose(Buffer buffer, Bytes size, Cpu& cpu) override {
    if (!posts_verbs()) pinned_.expose(buffer, size, cpu);
  }
  bool transfer(Message& message, Buffer local, Buffer remote, Cpu& cpu) override;
  [[nodiscard]] std::string blockage(const Connection& connection) const override;
  void report(TransportReport& report) const override;
  std::optional<Settling> settling(std::int64_t iterations) override;
  void pass_over(std::int64_t iterations) override;

 protected:
  /// Takes what `message` needs of its connection's queue and credits, and gives it those owed.
  void use_room(Message& message);
  /// Writes `message` to the adapter if it is short, or else leaves it to be fetched.
  void hand_over(Message& message, Cpu& cpu) const;
  [[nodiscard]] QueuePairAddress address(RdmaConnection& connection, int port, bool answers);
  /// If it `answers` its peer, it does not queue with what its rank sends, and may pass that.
  void ring_doorbell(Message& message, int port, Time when, bool answers = false);
  /// `done` is completed once word that leaves the far end of `address` at `when` is back.
  void acknowledge(Message& done, const QueuePairAddress& address, Time when);
  [[nodiscard]] bool faulty(FaultKind kind, int rank, int peer = 0) const;
  /// Whether a loaded `message` is to be fetched from the user's buffer.
  [[nodiscard]] static bool is_in_place(const Message& message) {
    return message.zero_copy && !message.has_buffer;
  }

  /// Whether a send that waits for its arrival is complete without its receiver's core.
  bool adapter_acknowledges_ = true;

 private:
  /// What a rank keeps for all of its peers.
  struct RankState {
    int node = 0;
    int rings = 0;
    // The shared receive queue.
    int fill = 0;
    int posted = 0;
    int polled = 0;  // used, and not yet replaced
    bool has_stalled = false;
    bool far = false;  // from every card
  };

  /// Queue pairs that take turns in the place of one.
  struct Lanes {
    std::vector<QueuePair*> pairs;
    std::size_t next = 0;
  };

  bool claim_receive(WorkRequest& request, QueuePair& pair) override;
  QueuePairAddress responder(WorkRequest& request, int port) override;
  void delivered(WorkRequest& request, const QueuePairAddress& address) override;
  void expect(const WorkRequest& request) const override {
    context_.client.expecting(static_cast<const Message&>(request));
  }

  RankState& state_of(int rank) { return ranks_[static_cast<std::size_t>(rank)]; }
  /// Then no buffer is registered, and no data is copied.
  [[nodiscard]] bool posts_verbs() const { return protocol().verb != Verb::none; }
  QueuePairAddress next_lane(QueuePairAddress address);
  [[nodiscard]] int home_port_of(int rank) const;
  [[nodiscard]] bool stays_in_place(const Message& message) const {
    const Bytes from = message.blocking ? params_.blocking_zero_copy_from : params_.zero_copy_from;
    return message.payload > Bytes() && message.total >= from;
  }
  /// A blocking send of one packet keeps a copy, and need not wait.
  [[nodiscard]] bool is_acknowledged(const Message& message) const {
    return message.total >= params_.acknowledged_from && message.payload > Bytes() &&
           (!message.blocking || message.total > protocol().fragment);
  }
  [[nodiscard]] bool fits_ring(const Message& message) const;
  [[nodiscard]] Message* open_bundle(const Message& message) const;
  Time reconnection(const Connection& connection);
  void spend_credit(Message& message) const;
  [[nodiscard]] int insists_at() const { return std::max(full_credits_ / 4, 1); }
  void count_sent(const Message& message);
  void collect_credits(const Message& message, const Cpu& cpu);
  void replace_receives(RdmaConnection& connection, int count, Cpu& cpu);
  void unload_earlier(const Message& message, Buffer target, Cpu& cpu);
  void return_credits(const Message& message, Cpu& cpu);
  void complete(Message& message) { context_.client.completed(message); }
  void cut_link(const Fault& fault) { context_.fabric.fail({fault.node, fault.port}); }
  /// Only the first fragment finds its buffer out of the cache.
  template <class Copy>
  void copy(Bytes payload, Copy part) {
    const Bytes first = std::min(payload, protocol().fragment);
    part(context_.nodes.memory, first);
    if (payload > first) part(context_.nodes.memory, payload - first);
  }
  /// How long after the first of its fragments the sender had made the last.
  [[nodiscard]] Time making(const Message& message) const {
    return (is_in_place(message) ? protocol().send_overhead : fragment_making_) *
           (message.fragments - 1);
  }

  const VerbsParams& params_;
  Rate inline_rate_;
  Time post_time_;
  Rate load_rate_;
  Time acknowledging_;
  int most_joined_;  // fragments
  Time fragment_making_;
  int rails_;
  /// What a connection starts with: its own receives, or its window on the shared ones. 0: no
  /// limit.
  int full_credits_;
  std::uint64_t flow_salt_;  // each seed draws its own ECMP collisions
  std::vector<RankState> ranks_;
  Time reconnect_time_;
  std::vector<int> last_peers_;  // by rank, if connections are dynamic
  Pool<RdmaConnection> connections_;
  /// Queue pairs off the home rail. Few connections have any, and a large job has millions.
  std::unordered_map<const Connection*, std::vector<QueuePair*>> stripes_;
  std::unordered_map<QueuePair**, Lanes> lanes_;              // by the one that they stand for
  std::unordered_map<int, std::vector<QueuePair*>> stalled_;  // by receiver; few ever have any
  PinnedMemory pinned_;
  RdmaAdapters adapters_;
  DelayLine<RdmaEndpoint, Message, &RdmaEndpoint::complete> acknowledgements_;
  DelayLine<RdmaEndpoint, const Fault, &RdmaEndpoint::cut_link> link_faults_;
  std::int64_t rnr_stalls_ = 0;

  // For steady loops.
  std::int64_t counted_for_rings_ = 0;
  bool watched_ = false;
  bool has_packed_ = false;  // and so lost track of who sends
  std::vector<RdmaConnection*> senders_;
  /// Those that nothing came back on, and what each sends in an iteration.
  std::vector<std::pair<RdmaConnection*, std::int64_t>> one_way_;
};

}  // namespace weft
