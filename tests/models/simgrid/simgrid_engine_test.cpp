#include "models/simgrid/simgrid_engine.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>

#include "models/cluster_params.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

std::vector<std::string> notices;

const Engine& simgrid() {
  static const SimGridEngine engine([](const std::string& text) { notices.push_back(text); });
  return engine;
}

bool was_told(const std::string& words) {
  return std::ranges::any_of(
      notices, [&](const std::string& text) { return text.find(words) != std::string::npos; });
}

using Ends = std::vector<std::int64_t>;

/// Bare trains on links of 1 byte a nanosecond, with 10 ns in each cable and 100 ns in a switch.
class Network final : FabricClient {
 public:
  explicit Network(const TextSettings& settings = {})
      : platform_(Platform::load(Yaml::scalar("ddr-8x8"))
                      .with(as_overrides({{"nodes.count", "32"},
                                          {"network.link", "8Gb/s"},
                                          {"network.cable_delay", "10ns"},
                                          {"network.switch.latency", "100ns"}}))
                      .with(as_overrides(settings))),
        fabric_(simgrid().make_fabric({platform_.params().fabric, 32, events_, nullptr, 1})) {
    fabric_->attach(*this);
  }

  void send(int from, int to, Bytes size, Time ready = {}) {
    Cargo& train = trains_.emplace_back();
    train.from = {from, 0};
    train.to = {to, 0};
    train.size = size;
    train.packet = std::min(size, 1000_B);
    train.at = {ready, ready};
    fabric_->send(train);
  }

  /// When the last byte of each train arrives, in nanoseconds; -1 if it is lost.
  Ends run() {
    simgrid().run(events_);
    Ends ends;
    for (const Cargo& train : trains_)
      ends.push_back(train.lost ? -1 : train.at.tail.count() / 1000);
    return ends;
  }

  Fabric& fabric() { return *fabric_; }

 private:
  struct Cargo final : Train {
    bool lost = false;
  };

  void departed(Train& /*train*/, Time /*free_at*/) override {}
  Time arrived(Train& train) override { return train.at.tail; }
  void dropped(Train& train) override { static_cast<Cargo&>(train).lost = true; }

  Platform platform_;
  EventQueue events_;
  std::unique_ptr<Fabric> fabric_;
  std::deque<Cargo> trains_;
};

const TextSettings thin_tree = {
    {"network.topology", "{kind: fat-tree, nodes_per_leaf: 4, uplinks: 1}"}};

TEST_CASE("a lone train takes its bytes at the link's rate, and the route's latency") {
  Network network;
  network.send(0, 1, 10000_B);
  CHECK(network.run() == Ends{10120});
}

TEST_CASE("store and forward adds a packet's time at each switch") {
  Network network(TextSettings{{"network.switch.forwarding", "store-and-forward"}});
  network.send(0, 1, 10000_B);
  CHECK(network.run() == Ends{11120});
}

TEST_CASE("flows share a link equally, and one that ends leaves its share to the other") {
  Network network;
  network.send(1, 0, 10000_B);
  network.send(2, 0, 30000_B);
  network.send(0, 1, 10000_B);  // the other direction is a link of its own
  CHECK(network.run() == Ends{20120, 40120, 10120});
}

TEST_CASE("a longer route gets no smaller share") {
  Network network(thin_tree);
  network.send(1, 0, 10000_B);
  network.send(4, 0, 10000_B);
  CHECK(network.run() == Ends{20120, 20340});
}

TEST_CASE("a bystander takes what a congested flow from its port leaves") {
  Network network;
  for (const int from : {1, 2, 3, 4}) network.send(from, 0, 10000_B);
  network.send(1, 5, 15000_B);
  CHECK(network.run() == Ends{40120, 40120, 40120, 40120, 20120});
}

TEST_CASE("a degraded cable sets the rate of the flows that cross it") {
  Network network(TextSettings{{"network.degraded", "[{node: 1, link: 2Gb/s}]"}});
  network.send(0, 1, 10000_B);
  CHECK(network.run() == Ends{40120});
  CHECK(network.fabric().busiest_links(1).at(0).busy == 40_us);
}

TEST_CASE("the trains of a flow keep their order, even if a later one is ready first") {
  Network network;
  network.send(0, 1, 10000_B, 1_us);
  network.send(0, 1, 100_B);
  CHECK(network.run() == Ends{11120, 11220});
}

TEST_CASE("a port's ninth flow waits for one of the first eight") {
  Network network;
  for (int to = 1; to <= 9; ++to) network.send(0, to, 1000_B);
  const Ends ends = network.run();
  CHECK(ends[7] == 8120);
  CHECK(ends[8] == 9120);
}

TEST_CASE("a dead cable loses trains in both directions, and says so") {
  Network network;
  network.fabric().fail({1, 0});
  network.send(0, 1, 100_B);
  network.send(1, 2, 100_B);
  network.send(2, 3, 100_B);
  CHECK(network.run() == Ends{-1, -1, 220});
  CHECK(network.fabric().blockage().find("dead link") != std::string::npos);
}

TEST_CASE("days of idle time cost no precision") {
  Network network;
  const Time days = Time::seconds(800'000);
  network.send(0, 1, 1_B);
  network.send(0, 1, 1_B, days);
  CHECK(network.run() == Ends{121, days.count() / 1000 + 121});
}

Result on_simgrid(const std::string& text, const TextSettings& settings = {}) {
  return simulate_text(text, settings, {.engine = &simgrid()});
}

const std::pair<std::string, std::string> ethernet = {
    "platform",
    "{nodes: {count: 8}, network: {transport: tcp, link: 1Gb/s}, mpi: {library: openmpi-4.1}}"};

const std::string ring = R"(
platform: ddr-8x8
nodes: 8
per_node: 2
params: {size: 8}
program:
  - repeat: 4
    do: [sendrecv: {to: (rank + 2) % ranks, from: (rank - 2) % ranks, size: size}]
  - allreduce: {size: 8}
)";

TEST_CASE("the engines agree on every topology and transport while no queue builds up") {
  const std::vector<TextSettings> variants = {
      {},
      {{"size", "16KiB"}},
      {{"size", "1MiB"}},
      {{"size", "1MiB"}, {"network.ports", "2"}},
      {{"network.topology", "{kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}"}},
      {{"network.topology", "{kind: torus, dimensions: [2, 4]}"}},
      {ethernet},
      {ethernet, {"size", "16KiB"}}};
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    CAPTURE(variant);
    const JobReport ours = simulate_text(ring, variants[variant]).report;
    const JobReport theirs = on_simgrid(ring, variants[variant]).report;
    CHECK(theirs.messages == ours.messages);
    CHECK(ratio(theirs.time, ours.time) == doctest::Approx(1).epsilon(0.05).scale(0));
  }
}

TEST_CASE("a hang is reported as the native engine reports it") {
  const Result result = on_simgrid(R"(
platform: ddr-8x8
nodes: 2
per_node: 1
program: [send: {to: 1 - rank, size: 1MiB}, recv: {from: 1 - rank}]
)");
  CHECK(result.report.hung);
  CHECK(result.report.hang.cycle == std::vector{0, 1});
}

TEST_CASE("an error in a program passes through SimGrid, and leaves it fit for the next run") {
  const Time before = on_simgrid(ring).report.time;
  const std::string faulty = R"(
platform: ddr-8x8
nodes: 4
per_node: 1
program:
  - sendrecv: {to: rank ^ 1, from: rank ^ 1, size: 64KiB if rank < 2 else 4MiB}
  - send: {to: rank + 4, size: 8}
)";
  CHECK_THROWS_AS(on_simgrid(faulty), InputError);
  CHECK(on_simgrid(ring).report.time == before);
}

TEST_CASE("what SimGrid cannot model is said") {
  notices.clear();
  on_simgrid(ring);
  CHECK(was_told("link credits"));
  CHECK_FALSE(was_told("adaptive"));
  on_simgrid(ring, {ethernet});
  CHECK(was_told("loses no packets"));
  on_simgrid(ring, {thin_tree[0], {"network.routing", "adaptive"}});
  CHECK(was_told("adaptive routing"));
}

}  // namespace
}  // namespace weft
