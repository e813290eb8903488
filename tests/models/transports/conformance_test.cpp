// What every transport must do, with no MPI above it. A new row of the table is tried by itself.

#include <doctest/doctest.h>

#include <deque>
#include <map>

#include "models/cluster_params.hpp"
#include "models/network/engine.hpp"
#include "models/transports/shm/shm_endpoint.hpp"
#include "platforms/platform.hpp"
#include "sim/delay_line.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr int ranks = 4;
constexpr std::string_view shared_memory = "shared memory";

/// The least that a library does: it keeps a backlog, and takes each message as it arrives.
class Bench final : EndpointClient {
 public:
  struct Letter : Message {
    int number = 0;  // on its connection
  };

  explicit Bench(std::string_view transport, std::vector<Fault> faults = {})
      : on_node_(transport == shared_memory),
        platform_(Platform::load(Yaml::parse(
            "{nodes: {count: 4}, network: {link: 10Gb/s, transport: " +
                std::string(on_node_ ? transport_models().front().name : transport) + "}}",
            "test"))),
        cluster_(platform_.params()),
        faults_(std::move(faults)),
        placement_({on_node_ ? 1 : ranks, on_node_ ? ranks : 1, ranks}, cluster_.host),
        nodes_(cluster_.host, placement_.nodes(), 1, events_),
        fabric_(native_engine().make_fabric({cluster_.fabric, nodes_.count, events_, nullptr, 1})) {
    const EndpointContext context{{nodes_, cluster_.fabric, *fabric_, events_, nullptr, 1},
                                  placement_,
                                  on_node_ ? cluster_.mpi.shm : cluster_.mpi.network,
                                  Time(),
                                  *this,
                                  faults_};
    endpoint_ = on_node_ ? make_shm_endpoint(cluster_.shm, context)
                         : cluster_.transport->make(cluster_, context);
  }

  void send(int from, int to, Bytes payload) {
    Letter& made = letter(PacketKind::eager, connection(from, to), payload);
    made.blocking = true;
    made.number = ++sent[{from, to}];
    made.connection->backlog.push(made);
    ++made.connection->backlog_length;
    flush(*made.connection);
  }

  void transfer(Message::Opcode opcode, Bytes size) {
    Letter& direct = letter(PacketKind::direct, connection(0, 1), size);
    direct.opcode = opcode;
    endpoint_->transfer(direct, {Buffer::send, size}, {Buffer::receive, size}, cpu(0));
  }

  /// When the last message was taken, or the last transfer seen to be complete.
  Time run() {
    native_engine().run(events_);
    return end_;
  }

  /// All that the endpoint blames for what has not arrived.
  [[nodiscard]] std::string blame() const {
    TransportReport report{.hung = sent != taken, .buffer_memory = std::vector<Bytes>(ranks)};
    endpoint_->report(report);
    std::string text;
    for (const std::string& fault : report.faults) text += fault;
    for (const auto& [pair, known] : connections_) text += endpoint_->blockage(*known);
    return text;
  }

  [[nodiscard]] Bytes fragment() const { return endpoint_->protocol().fragment; }
  [[nodiscard]] bool has_rma() const { return on_node_ || cluster_.transport->rma; }
  [[nodiscard]] Rate ceiling() const {
    return on_node_ ? cluster_.host.memory.copy_rate : cluster_.fabric.link_rate;
  }

  std::map<std::pair<int, int>, int> sent;
  std::map<std::pair<int, int>, int> taken;
  int completions = 0;
  int refusals = 0;

 private:
  Cpu& cpu(int rank) {
    Cpu& own = cpus_.at(static_cast<std::size_t>(rank));
    return own = {.now = std::max(own.now, events_.now()),
                  .rank = rank,
                  .place = placement_.place_of(rank)};
  }

  Connection& connection(int from, int to) {
    Connection*& known = connections_[{from, to}];
    if (known != nullptr) return *known;
    known = &endpoint_->connect(from, to);
    *known = {.from = from, .to = to, .endpoint = endpoint_.get()};
    if (const auto back = connections_.find({to, from}); back != connections_.end()) {
      known->reverse = back->second;
      back->second->reverse = known;
    }
    return *known;
  }

  Letter& letter(PacketKind kind, Connection& on, Bytes payload) {
    Letter& made = letters_.emplace_back();
    made.kind = kind;
    made.connection = &on;
    made.payload = made.total = payload;
    made.size = payload + (kind == PacketKind::direct ? Bytes() : endpoint_->protocol().header);
    return made;
  }

  void flush(Connection& on) {
    while (!on.backlog.empty() && endpoint_->has_room(on.backlog.front())) {
      Message& next = on.backlog.pop();
      --on.backlog_length;
      endpoint_->load(next, {Buffer::send, next.payload}, cpu(on.from));
      endpoint_->post(next, cpu(on.from));
    }
    refusals += static_cast<int>(!on.backlog.empty());
  }

  void take(Message& message) {
    const Connection& on = *message.connection;
    endpoint_->take(message, cpu(on.to));
    endpoint_->unload(message, {Buffer::receive, message.payload}, cpu(on.to));
    if (message.kind == PacketKind::credit) return;
    CHECK(static_cast<Letter&>(message).number == ++taken[{on.from, on.to}]);
    end_ = std::max(end_, cpu(on.to).now);
  }

  // A library hears of these at once, and acts on them in a later poll.
  void arrived(Message& message) override { polls_.deliver_at(events_.now(), message); }
  void unblocked(Connection& on, Trail /*trail*/) override {
    flushes_.deliver_at(events_.now(), on);
  }
  void completed(Message& message) override {
    ++completions;
    end_ = std::max(end_, cpu(message.connection->from).now);
  }
  Connection& reverse_of(Connection& on) override { return connection(on.to, on.from); }
  Message& completion_of(const Message& send) override {
    return letter(PacketKind::direct, *send.connection, Bytes());
  }
  void post_credits(Connection& on, Cpu& by) override {
    endpoint_->post(letter(PacketKind::credit, on, Bytes()), by);
  }

  bool on_node_;
  Platform platform_;
  const ClusterParams& cluster_;
  std::vector<Fault> faults_;
  Placement placement_;
  EventQueue events_;
  Nodes nodes_;
  std::unique_ptr<Fabric> fabric_;
  std::unique_ptr<Endpoint> endpoint_;
  std::array<Cpu, ranks> cpus_;
  std::map<std::pair<int, int>, Connection*> connections_;
  std::deque<Letter> letters_;
  DelayLine<Bench, Message, &Bench::take> polls_{events_, *this};
  DelayLine<Bench, Connection, &Bench::flush> flushes_{events_, *this};
  Time end_;
};

template <class Test>
void for_each_transport(Test test) {
  std::vector<std::string_view> names = {shared_memory};
  for (const TransportModel& model : transport_models()) names.push_back(model.name);
  for (const std::string_view name : names) {
    INFO("over ", std::string(name));
    test(name);
  }
}

TEST_CASE("every transport delivers each message once and in order, the same way each time") {
  for_each_transport([](std::string_view name) {
    const auto run = [&] {
      Bench bench(name);
      Random random(7);
      for (int count = 0; count < 2000; ++count) {
        const auto from = static_cast<int>(random.below(ranks));
        const int to = (from + 1 + static_cast<int>(random.below(ranks - 1))) % ranks;
        bench.send(from, to, bench.fragment() / (std::int64_t{1} << random.below(20)));
      }
      const Time end = bench.run();
      CHECK(bench.taken == bench.sent);
      CHECK(bench.blame().empty());
      return end;
    };
    const Time first = run();
    CHECK(run() == first);
  });
}

TEST_CASE("every transport holds a flood back, lets it go on, and is no faster than its link") {
  for_each_transport([](std::string_view name) {
    constexpr int count = 2000;
    Bench bench(name);
    for (int i = 0; i < count; ++i) bench.send(0, 1, bench.fragment());
    const Time end = bench.run();
    CHECK(bench.refusals > 0);
    CHECK(bench.taken == bench.sent);
    CHECK(end >= bench.fragment() * count / bench.ceiling());
  });
}

TEST_CASE("every transport with put and get completes each once, no faster than its link") {
  for_each_transport([](std::string_view name) {
    for (const auto opcode : {Message::Opcode::write, Message::Opcode::read}) {
      Bench bench(name);
      if (!bench.has_rma()) return;
      bench.transfer(opcode, 1_MiB);
      CHECK(bench.run() >= 1_MiB / bench.ceiling());
      CHECK(bench.completions == 1);
    }
  });
}

TEST_CASE("every network transport ends on a dead link, and says what it lost") {
  for (const TransportModel& model : transport_models()) {
    INFO("over ", std::string(model.name));
    Bench bench(model.name, {{.kind = FaultKind::link_down, .node = 1}});
    bench.send(0, 1, 8_B);
    bench.send(2, 3, 8_B);
    bench.run();
    CHECK(bench.taken == decltype(bench.taken){{{2, 3}, 1}});
    CHECK(bench.blame().find("node1") != std::string::npos);
  }
}

}  // namespace
}  // namespace weft
