#pragma once

#include <deque>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "models/mpi/job_observer.hpp"
#include "models/mpi/job_report.hpp"
#include "models/mpi/match_queue.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/transports/endpoint.hpp"
#include "sim/flat_map.hpp"
#include "sim/pool.hpp"

namespace weft {

/// The threads, as the library sees them.
class LibraryClient {
 public:
  /// `rank` has something to poll, at the end of `trail`.
  virtual void attention(int rank, Trail trail) = 0;
  /// Prefetches what `attention` will read.
  virtual void approaching(int rank) const = 0;

 protected:
  ~LibraryClient() = default;
};

/// The library's state in one rank.
struct alignas(64) Process {
  Fifo<Packet> inbox;  // arrivals and completions not yet polled
  std::vector<Connection*> unblocked;
  MatchQueue posted;
  // An arrival that finds its receive reads only the cache line above.
  MatchQueue unexpected;
  std::int64_t unexpected_count = 0;
  FlatMap<Connection*> connections;  // outgoing, by peer
  FlatMap<PackedConnection> packed;  // each as it was when it last left `connections`

  [[nodiscard]] bool has_work() const { return !inbox.empty() || !unblocked.empty(); }
};

/// The point-to-point protocols of every rank: matching, eager and rendezvous, over any endpoint.
/// It does nothing by itself. Threads call it, and it charges their clocks.
/// library.cpp has the set-up and the queues, eager.cpp and rendezvous.cpp the protocols, and
/// offload.cpp the part that an adapter may take over, and one_sided.cpp put, get and locks.
class Library final : public EndpointClient {
 public:
  struct Options {
    bool unbuffered = false;
    JobObserver* observer = nullptr;
    std::int64_t roomy_connections = 0;  // as in JobOptions
    // Whether the network can reach another node's memory.
    bool puts = false;
    bool gets = false;
  };

  Library(const MpiParams& params, const Options& options, const Placement& placement,
          const Workload& workload, Memory& memory, const EventQueue& events,
          LibraryClient& client);
  /// Takes the endpoints that were made with it as their client.
  void attach(std::unique_ptr<Endpoint> network, std::unique_ptr<Endpoint> shared_memory);

  Request& new_request() { return requests_.take(); }
  void release(Request& request) {
    request.kind = Request::Kind::unused;
    requests_.give_back(request);
  }

  /// Each may complete the request before it returns.
  void start_send(Request& send, int to, Cpu& cpu);
  void start_receive(Request& receive, Cpu& cpu);
  void start_probe(Request& probe, const Cpu& cpu);
  /// Completes the receive that `rank` has posted for `envelope` as if it had never been posted.
  void withdraw_receive(int rank, const Envelope& envelope, const Cpu& cpu);
  void start_access(Request& access, int target, bool is_put, Cpu& cpu);
  /// The envelope's tag is the target.
  void lock_window(Request& lock, const Cpu& cpu);
  void unlock_window(int context, int target, int line, const Cpu& cpu);
  /// A rank that keeps `lock` waiting.
  [[nodiscard]] int holder_of(const Request& lock) const;
  /// Whether it made `request` itself, for another rank's put or get.
  [[nodiscard]] bool owns(const Request& request) const { return request.owner == &sink_; }
  /// Deals with one item of the rank's work.
  void poll(Cpu& cpu);

  Process& process(int rank) { return processes_[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] const std::vector<Process>& processes() const { return processes_; }
  [[nodiscard]] const Pool<Request>& requests() const { return requests_; }
  Memory& memory() { return memory_; }
  /// Whether two ranks talk through shared memory.
  [[nodiscard]] bool shares_memory(int a, int b) const;

  /// Adds the counts, the unmatched messages and what the endpoints have to say.
  void report(JobReport& report) const;
  [[nodiscard]] std::int64_t received() const { return counts_.receives.completed; }
  /// Of the endpoints that the job can use, together.
  [[nodiscard]] std::optional<Settling> settling(std::int64_t iterations) const;
  void pass_over(std::int64_t iterations) const;

 private:
  using UnmatchedKey = std::tuple<int, int, int, bool>;
  using Unmatched = std::map<UnmatchedKey, UnmatchedMessages>;

  void arrived(Message& message) override;
  void completed(Message& message) override;
  void unblocked(Connection& connection, Trail trail) override;
  Connection& reverse_of(Connection& connection) override;
  Message& completion_of(const Message& send) override;
  void post_credits(Connection& connection, Cpu& cpu) override;
  void approaching(int rank) const override;
  void expecting(const Message& message) const override;
  void reached(const Message& direct, Time when) override;

  Connection& connection(int from, int to);
  Connection& connect(int from, int to);
  Connection& bypass(int from, int to);
  /// Where the envelope and the answers of a rendezvous go, whose data takes `data`.
  Connection& control_of(Connection& data) {
    return bypasses_.empty() ? data : connection(data.from, data.to);
  }
  void pack_idle_connections(Process& own);
  Packet& make_packet(PacketKind kind, Connection& connection, Request* send);
  Packet& make_envelope(PacketKind kind, Request& send);
  Packet& copy_of(const Packet& packet);
  void discard(Packet& packet);
  void submit(Packet& packet, Cpu& cpu);
  void flush(Connection& connection, Cpu& cpu);
  void emit(Packet& packet, Cpu& cpu);
  void load(Packet& packet, Cpu& cpu);
  void dispatch(Packet& packet, Cpu& cpu);
  void dispose(Packet& packet, Buffer target, Cpu& cpu);
  void settle(Request& send, const Cpu& cpu);
  void deliver(Request& receive, Bytes size, const Cpu& cpu);
  void report_transports(JobReport& report) const;
  void count_unmatched(Unmatched& unmatched, const Packet& packet, int count, bool discarded) const;

  // eager.cpp
  void send_eagerly(Request& send, Cpu& cpu);
  Packet& next_fragment(Request& send, PacketKind kind);
  void add_fragments(Packet& packet) const;
  void on_envelope(Packet& packet, Request* receive, Cpu& cpu);
  void on_fragment(Packet& packet, Cpu& cpu);
  void keep_unexpected(Packet& packet, Cpu& cpu);
  void match(Request& receive, const Packet& packet, Cpu& cpu);

  // rendezvous.cpp
  void request_to_send(Request& send, Cpu& cpu);
  void accept_rendezvous(Request& receive, Cpu& cpu);
  void ask_for_pieces(Request& receive, Cpu& cpu);
  void clear_to_send(Request& receive, Bytes piece, Cpu& cpu);
  // Of a rendezvous by copy that has `rest` to go.
  [[nodiscard]] static Bytes left_in_window(const Request& request, Bytes rest);
  [[nodiscard]] static bool opens_window(const Request& request, Bytes rest);
  void on_clear_to_send(const Packet& packet, Cpu& cpu);
  void transfer(Request& send, Request& receive, Bytes size, Rendezvous kind, Cpu& cpu);
  static void resume_transfer(Packet& packet, Cpu& cpu);
  void on_transferred(const Packet& packet, Cpu& cpu);
  void on_finish(const Packet& packet, Cpu& cpu);
  void announce_put(const Request& send, Request& receive, Bytes size, Cpu& cpu);

  // one_sided.cpp
  static constexpr int access_context = -2;
  struct WindowLock {
    std::vector<int> holders;
    bool is_exclusive = false;
    std::deque<std::pair<int, Request*>> waiting;
  };
  struct Sink final : RequestOwner {
    explicit Sink(Library& owner) : library(owner) {}
    void complete(Request& request, const Cpu& /*cpu*/) override { library.release(request); }

    Library& library;
  };
  Request& own_request(int source, int tag, Bytes size, int line);
  void emulate_access(Request& access, int target, bool is_put, Cpu& cpu);
  void serve_access(Packet& packet, Cpu& cpu);
  static void grant(WindowLock& window, const Cpu& cpu);

  // offload.cpp
  [[nodiscard]] bool in_adapter(const Message& message) const {
    return !last_posted_.empty() && message.connection->endpoint == network_.get();
  }
  [[nodiscard]] Cpu adapter_of(int rank, Trail trail) const;
  // Each returns whether that leaves the core nothing to poll.
  bool match_in_adapter(Packet& packet);
  bool finish_in_adapter(Packet& packet);

  const MpiParams& params_;
  const Placement& placement_;
  const Workload& workload_;
  const EventQueue& events_;
  LibraryClient& client_;
  Options options_;
  Memory& memory_;
  std::vector<Process> processes_;
  std::vector<int> nodes_;  // by rank; apart from the processes, so that it stays in the cache
  std::vector<Time> last_posted_;  // a receive, by rank; only where adapters match
  std::int64_t connections_ = 0;   // ever made
  /// Through the network between ranks of one node, for OnNode::network_for_long.
  std::map<std::pair<int, int>, Connection*> bypasses_;
  Pool<Request> requests_;
  Pool<Packet> packets_;
  std::unique_ptr<Endpoint> network_;
  std::unique_ptr<Endpoint> shared_memory_;
  bool network_polls_slowly_ = false;
  JobReport counts_;
  Unmatched discarded_;
  Sink sink_{*this};
  std::map<std::pair<int, int>, std::deque<Bytes>>
      asked_;                                        // the sizes of gets, by origin and target
  std::map<std::pair<int, int>, WindowLock> locks_;  // by context and target
};

}  // namespace weft
