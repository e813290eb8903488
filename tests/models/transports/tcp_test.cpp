#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/random.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// Gigabit Ethernet on which all but the wire and the switch is as good as free, so that a test
/// can put back the one cost that it is about.
const std::string ideal_gigabit = R"(
platform:
  nodes:
    count: 32
    sockets: 1
    cores_per_socket: 4
    bus: {name: pcie5-x16, latency: 10ns, rate: 10TB/s}
  network:
    transport: tcp
    link: 1Gb/s
    cable_delay: 0s
    switch: {latency: 2us, buffer: 256KiB}
    topology: {kind: switch}
    tcp:
      {system_call: 10ns, send_time: 10ns, receive_time: 10ns, frame_time: 1ns, interrupt_time: 10ns,
       copy_rate: 200GB/s, poll_time: 0s, initial_window: 1000,
       card: {latency: 10us, rate: 10TB/s, interrupt_gap: 100ns, bulk_interrupt_gap: 100ns,
              segmentation_offload: false, receive_offload: false}}
  mpi: {library: mpich-3, header: 48, call_overhead: 1ns, send_overhead: 1ns, receive_overhead: 1ns,
        cold: {library: 0s, kernel: 0s}}
)";

const std::string one_way = R"(
nodes: 2
params: {size: 64KiB, count: 1, pause: 0s}
program:
  - if: rank == 0
    then: [{time: sending, do: [{repeat: count, do: [send: {to: 1, size: size}]}]}]
    else: [compute: pause, {repeat: count, do: [recv: {from: 0}]}]
metrics: {sending: {value: max(sending), unit: us}}
)";

const std::string both_ways = R"(
nodes: 2
program: [{repeat: 200, do: [isend: {to: 1 - rank, size: 64KiB}, irecv: {from: 1 - rank}]}, waitall]
)";

const std::string incast = R"(
nodes: 25
params: {size: 32KiB}
program:
  - if: rank == 0
    then: [{repeat: ranks - 1, do: [recv: {from: any}]}]
    else: [send: {to: 0, size: size}]
)";

JobReport run(const std::string& program, const TextSettings& settings = {}) {
  return simulate_text(ideal_gigabit + program, settings).report;
}

double microseconds(const std::string& program, const TextSettings& settings = {}) {
  const JobReport report = run(program, settings);
  REQUIRE_FALSE(report.hung);
  return report.time.in_microseconds();
}

double megabytes_a_second(const std::string& program, const TextSettings& settings) {
  const JobReport report = run(program, settings);
  REQUIRE_FALSE(report.hung);
  return static_cast<double>(report.bytes.count()) / report.time.in_microseconds();
}

/// Of 200 messages of 64 KiB.
double stream_rate(TextSettings settings) {
  settings.emplace_back("count", "200");
  return megabytes_a_second(one_way, settings);
}

doctest::Approx about(double value, double share = 0.01) {
  return doctest::Approx(value).epsilon(share);
}

TEST_CASE("a frame is stored and forwarded, and a second follows it down the pipeline") {
  // 48 bytes of MPI header and 90 of framing at 8 ns a byte on each link; 2 us of switch, 10 of
  // cards.
  CHECK(microseconds(one_way, {{"size", "1000"}}) == about(2 * 1138 * 0.008 + 12));
  CHECK(microseconds(one_way, {{"size", "1400"}}) == about(2 * 1538 * 0.008 + 12));
  CHECK(microseconds(one_way, {{"size", "1401"}}) == about((2 * 1538 + 91) * 0.008 + 12));
}

TEST_CASE("a stream gets the payload's share of the wire") {
  CHECK(stream_rate({}) == about(125.0 * 1448 / 1538, 0.003));
  CHECK(stream_rate({{"network.tcp.timestamps", "false"}}) == about(125.0 * 1460 / 1538, 0.003));
  CHECK(stream_rate({{"network.tcp.mtu", "9000"}}) == about(125.0 * 8948 / 9038, 0.004));
}

TEST_CASE("a far card delays each frame at both ends, and holds a stream to the sockets' link") {
  const TextSettings far{
      {"nodes.bus.far", "all"}, {"nodes.bus.far_latency", "3us"}, {"size", "1000"}};
  CHECK(microseconds(one_way, far) == about(2 * 1138 * 0.008 + 12 + 2 * 3));
  CHECK(stream_rate({{"nodes.bus.far", "all"}, {"nodes.bus.far_rate", "50MB/s"}}) ==
        about(50.0 * 1448 / 1538));
}

TEST_CASE("IP over InfiniBand carries 1992 bytes in 2084") {
  CHECK(stream_rate({{"network.transport", "tcp"}, {"network.link", "sdr-1x"}}) ==
        about(250.0 * 1992 / 2084, 0.003));
}

TEST_CASE("acknowledgements take 90 bytes of the reverse path for each two frames") {
  CHECK(megabytes_a_second(both_ways, {}) == about(2 * 125.0 * 1448 / (1538 + 45)));
}

TEST_CASE("a stream goes no faster than") {
  SUBCASE("its window in a round trip") {
    // 45 whole frames fit; the round trip is two cards' latency, and 40 us on the wire.
    CHECK(stream_rate({{"network.tcp.receive_buffer", "64KiB"},
                       {"network.tcp.card.latency", "1ms"}}) == about(45 * 1448 / 2040.0, 0.06));
  }
  SUBCASE("the sender's core sends frames") {
    CHECK(stream_rate({{"network.tcp.send_time", "20us"}}) == about(65536 / (46 * 20.0)));
  }
  SUBCASE("the receiver's core takes them") {
    CHECK(stream_rate({{"network.tcp.receive_time", "20us"}}) == about(1448 / 20.0, 0.02));
  }
  SUBCASE("a core copies") {
    CHECK(stream_rate({{"network.tcp.copy_rate", "50MB/s"}}) == about(50));
  }
  SUBCASE("its card") {
    CHECK(stream_rate({{"network.tcp.card.rate", "50MB/s"}}) ==
          about(50.0 * 1448 / (1538 + 45), 0.02));
  }
  SUBCASE("its card takes frames, of which every third is an acknowledgement") {
    CHECK(stream_rate({{"network.tcp.card.frame_gap", "20us"}}) == about(1448 / 30.0, 0.02));
  }
}

TEST_CASE("a flow limit holds back each connection by itself, after a burst") {
  const TextSettings limit = {{"network.tcp.card.flow_rate", "10MB/s"},
                              {"network.tcp.card.flow_burst", "100000"}};
  const auto with = [&](TextSettings more) {
    more.insert(more.end(), limit.begin(), limit.end());
    return more;
  };
  // A second of silence earns a burst of 100,000 bytes on the wire, and no more.
  const std::string after_silence = R"(
nodes: 2
params: {size: 64KiB}
program: [{if: rank == 0, then: [compute: 1s, send: {to: 1, size: size}], else: [recv: {from: 0}]}]
)";
  CHECK(microseconds(after_silence, limit) - 1e6 == about(microseconds(one_way)));
  CHECK(microseconds(after_silence, with({{"size", "1448000"}})) - 1e6 ==
        about((1538000 - 100000) / 10.0));
  const double limited = 200 * (65536 + 48) * 1538.0 / 1448 / 10;
  CHECK(microseconds(one_way, with({{"count", "200"}})) == about(limited));
  CHECK(microseconds(both_ways, limit) == about(limited));
  const std::string pairs = R"(
nodes: 2
per_node: 4
program:
  - repeat: 200
    do: [{if: rank < 4, then: [send: {to: rank + 4, size: 64KiB}], else: [recv: {from: rank - 4}]}]
)";
  CHECK(microseconds(pairs, limit) == about(limited));
  const TextSettings loopback = {
      {"nodes", "1"}, {"per_node", "2"}, {"mpi.on_node", "network"}, {"count", "200"}};
  CHECK(microseconds(one_way, with(loopback)) == microseconds(one_way, loopback));
}

TEST_CASE("short writes in a row are corked, and from the third send nothing themselves") {
  const auto sending = [](const char* probe_timeout) {
    return simulate_text(ideal_gigabit + one_way, {{"size", "8"},
                                                   {"count", "10"},
                                                   {"network.tcp.system_call", "1us"},
                                                   {"network.tcp.send_time", "10us"},
                                                   {"network.tcp.card.interrupt_gap", "100us"},
                                                   {"network.tcp.probe_timeout", probe_timeout}})
        .metrics.front()
        .value;
  };
  CHECK(sending("0s") == about(10 * 11));
  CHECK(sending("5ms") == about(2 * 11 + 8));
}

TEST_CASE("a rank with a socket open polls it before it finds a message from its own node") {
  const std::string program = R"(
nodes: 2
per_node: 2
program:
  - {if: rank == 0, then: [send: {to: 2, size: 8}, recv: {from: 1}]}
  - {if: rank == 1, then: [compute: 100us, send: {to: 0, size: 8}]}
  - {if: rank == 2, then: [recv: {from: 0}]}
)";
  const std::pair<std::string, std::string> call = {"network.tcp.system_call", "2us"};
  CHECK(microseconds(program, {call, {"network.tcp.poll_time", "1us"}}) -
            microseconds(program, {call}) ==
        about(2 + 1, 1e-6));
}

TEST_CASE("finding an arrival costs a look at each of the other open sockets") {
  // Rank 0 has seven sockets by the time that rank 7 answers, and rank 7 has one.
  const std::string program = R"(
nodes: 8
program:
  - if: rank == 0
    then: [{repeat: 7, as: i, do: [send: {to: i + 1, size: 8}]}, recv: {from: 7}]
    else: [recv: {from: 0}, {if: rank == 7, then: [send: {to: 0, size: 8}]}]
)";
  CHECK(microseconds(program, {{"network.tcp.poll_time", "1us"}}) - microseconds(program) ==
        about(6, 1e-6));
}

TEST_CASE("offloads lift the limit of a cost for each frame") {
  CHECK(stream_rate({{"network.tcp.send_time", "20us"},
                     {"network.tcp.card.segmentation_offload", "true"}}) > 115);
  CHECK(stream_rate({{"network.tcp.receive_time", "20us"},
                     {"network.tcp.card.receive_offload", "true"}}) > 115);
}

TEST_CASE("interrupts take their time from a rank that shares their core") {
  const TextSettings costs = {{"network.tcp.receive_time", "10us"},
                              {"network.tcp.copy_rate", "144.8MB/s"}};
  CHECK(stream_rate(costs) > 115);
  TextSettings one_core = costs;
  one_core.emplace_back("nodes.cores_per_socket", "1");
  CHECK(stream_rate(one_core) == about(1448 / (10.0 + 10.0), 0.05));
}

TEST_CASE("a second frame waits for the next interrupt, and a lone one does not") {
  const std::pair<std::string, std::string> gap = {"network.tcp.card.interrupt_gap", "100us"};
  const double one_frame = 2 * 1538 * 0.008 + 12;
  CHECK(microseconds(one_way, {{"size", "1400"}, gap}) == about(one_frame));
  CHECK(microseconds(one_way, {{"size", "1401"}, gap}) == about(one_frame + 100));
  // The first interrupt finds 1448 bytes, half of what counts as bulk.
  CHECK(microseconds(one_way, {{"size", "1401"},
                               gap,
                               {"network.tcp.card.bulk_interrupt_gap", "300us"},
                               {"network.tcp.card.bulk_size", "2896"}}) == about(one_frame + 200));
}

TEST_CASE("sends wait for a busy receiver once both socket buffers are full") {
  const auto sending = [](const char* count) {
    return simulate_text(ideal_gigabit + one_way, {{"size", "8KiB"},
                                                   {"count", count},
                                                   {"pause", "1s"},
                                                   {"network.tcp.send_buffer", "64KiB"},
                                                   {"network.tcp.receive_buffer", "64KiB"}})
        .metrics.front()
        .value;
  };
  CHECK(sending("14") < 1e3);
  CHECK(sending("17") > 1e6);
}

TEST_CASE("an incast collapses when it overflows the switch") {
  const double wire_time = 24 * (32768 + 48 + 23 * 90) * 0.008;
  const std::pair<std::string, std::string> no_probes = {"network.tcp.probe_timeout", "0s"};
  const JobReport collapsed = run(incast, {no_probes});
  CHECK(collapsed.notices.size() == 1);
  CHECK(collapsed.retransmissions > 0);
  CHECK(collapsed.time.in_microseconds() > 200e3);

  CHECK(microseconds(incast, {no_probes, {"network.switch.buffer", "1MiB"}}) ==
        about(wire_time, 0.02));
  CHECK(microseconds(incast, {no_probes, {"network.switch.pause", "true"}}) ==
        about(wire_time, 0.02));
  CHECK(microseconds(incast, {no_probes, {"network.tcp.retransmission_timeout", "1ms"}}) <
        2 * wire_time);
  CHECK(microseconds(incast) < 20e3);
}

TEST_CASE("a dead link") {
  const std::string cut = one_way + "faults: [{kind: link-down, node: 1, at: 1ms}]\n";
  SUBCASE("ends in a hang that blames the transport") {
    const JobReport report = run(cut, {{"count", "20"}});
    REQUIRE(report.hung);
    REQUIRE(report.hang.transport_faults.size() == 1);
    CHECK(report.hang.transport_faults.front().find("gave up after 15") != std::string::npos);
  }
  SUBCASE("costs an active-backup bond a probe and one retransmission timeout") {
    const double time = microseconds(
        cut,
        {{"count", "20"}, {"network.adapters", "2"}, {"network.bonding.mode", "active-backup"}});
    CHECK(time == about(5e3 + 200e3 + 20 * 65536 / 117.7));
  }
}

TEST_CASE("rails carry a long message together, and a short one alone") {
  const std::pair<std::string, std::string> two = {"network.adapters", "2"};
  CHECK(megabytes_a_second(one_way, {{"size", "16MiB"}, two}) == about(2 * 117.7));
  CHECK(stream_rate({two}) == about(117.7));
}

TEST_CASE("the loopback device uses no link") {
  const JobReport report = run(one_way, {{"nodes", "1"},
                                         {"per_node", "2"},
                                         {"mpi.on_node", "network"},
                                         {"network.tcp.copy_rate", "1GB/s"},
                                         {"size", "32KiB"}});
  CHECK(report.time.in_microseconds() == about(2 * 32.768));
  CHECK(report.busiest_links.empty());
}

TEST_CASE("the end of a write to the loopback device delays an exchange, and not one message") {
  const TextSettings costs = {{"nodes", "1"},
                              {"per_node", "2"},
                              {"mpi.on_node", "network"},
                              {"network.tcp.system_call", "10us"},
                              {"network.tcp.send_time", "4us"},
                              {"network.tcp.receive_time", "2us"},
                              {"network.tcp.loopback_return", "0.25"}};
  const std::string message =
      "program: [{if: rank == 0, then: [send: {to: 1, size: 8}], else: [recv: {from: 0}]}]";
  CHECK(microseconds(message, costs) == about(16 + 10));
  const std::string exchange = "program: [send: {to: 1 - rank, size: 8}, recv: {from: 1 - rank}]";
  CHECK(microseconds(exchange, costs) == about(16 + 4 + 10));
}

TEST_CASE("trains agree with single frames, in far fewer events") {
  for (const char* platform : {"gige-16", "10gbe-32", "100gbe-64"}) {
    for (const std::string& program : {one_way, both_ways}) {
      CAPTURE(platform);
      const std::string text = fmt::format("platform: {}\n{}", platform, program);
      TextSettings settings;
      if (program == one_way) settings = {{"size", "4MiB"}, {"count", "2"}};
      const JobReport trains = simulate_text(text, settings).report;
      settings.emplace_back("network.granularity", "packet");
      const JobReport frames = simulate_text(text, settings).report;
      CHECK(ratio(trains.time, frames.time) == about(1, 0.015));
      CHECK(trains.events * 5 < frames.events);
    }
  }
}

TEST_CASE("every message arrives, whatever the bond, the buffers and the losses") {
  const std::string traffic = R"(
nodes: 5
per_node: 2
params: {largest: 1}
program:
  - repeat: 3
    as: round
    do:
      - repeat: ranks
        as: peer
        do:
          - irecv: {from: peer}
          - isend: {to: peer, size: int(largest * random() ** 3)}
      - waitall
)";
  Random random(7);
  const auto pick = [&](std::initializer_list<const char*> values) {
    return values.begin()[random.below(values.size())];
  };
  std::int64_t retransmissions = 0;
  for (int trial = 0; trial < 60; ++trial) {
    CAPTURE(trial);
    const JobReport report =
        run(traffic,
            {{"largest", pick({"100", "20000", "400000"})},
             {"network.adapters", pick({"1", "2", "3"})},
             {"network.bonding.mode", pick({"none", "balance-rr", "balance-xor", "balance-alb"})},
             {"network.switch.buffer", pick({"16KiB", "64KiB", "1MiB"})},
             {"network.tcp.mtu", pick({"576", "1500", "9000"})},
             {"network.tcp.send_buffer", pick({"2KiB", "64KiB", "4MiB"})},
             {"network.tcp.receive_buffer", pick({"2KiB", "64KiB", "4MiB"})},
             {"network.tcp.initial_window", pick({"1", "10"})},
             {"network.tcp.probe_timeout", pick({"0s", "2ms"})},
             {"network.tcp.card.interrupt_gap", pick({"1us", "100us"})},
             {"network.tcp.card.segmentation_offload", pick({"true", "false"})},
             {"network.tcp.card.receive_offload", pick({"true", "false"})},
             {"mpi.on_node", pick({"network", "shared-memory", "network-for-long"})}});
    CHECK_FALSE(report.hung);
    CHECK(report.receives.completed == 300);
    retransmissions += report.retransmissions;
  }
  CHECK(retransmissions > 0);
}

TEST_CASE("bonding that cannot work is refused") {
  CHECK_THROWS_WITH_AS(run(one_way, {{"network.adapters", "2"},
                                     {"network.bonding", "{mode: 802.3ad, switches: per-link}"}}),
                       doctest::Contains("one switch"), InputError);
  CHECK_THROWS_WITH_AS(
      simulate_text("platform: ddr-8x8\n" + one_way, {{"network.bonding.mode", "balance-rr"}}),
      doctest::Contains("needs network.transport: tcp"), InputError);
}

/// The first metric of a built-in scenario, at the point that `settings` pick.
double figure_of(const std::string& name, const TextSettings& settings) {
  const Scenario scenario = Scenario::load(name, {});
  const Point point = scenario.points(as_overrides(settings)).front();
  return simulate(Platform::load(scenario.platform(point)), scenario, point, {})
      .metrics.front()
      .value;
}

TEST_CASE("under an old kernel, a fourth round-robin link adds little") {
  const auto gain = [](const char* max_burst) {
    const std::string platform = "platform: {extends: gige-16, nodes: {processor: server-2007}}\n";
    const JobReport report =
        simulate_text(platform + one_way, {{"size", "1MiB"},
                                           {"count", "32"},
                                           {"network.adapters", "4"},
                                           {"network.bonding.mode", "balance-rr"},
                                           {"network.tcp.max_burst", max_burst}})
            .report;
    return static_cast<double>(report.bytes.count()) / report.time.in_microseconds() / 117.7;
  };
  CHECK(gain("3") > 2);
  CHECK(gain("3") < 0.95 * gain("0"));
}

TEST_CASE("both measured outcomes of balance-rr are reproduced") {
  CHECK(figure_of("bonding-fast-ethernet", {{"cards", "one"}}) == about(94.09));
  CHECK(figure_of("bonding-fast-ethernet", {{"cards", "three"}}) == about(279.55, 0.02));
  const double one_link = figure_of("bonding-gigabit", {{"cards", "one"}});
  CHECK(figure_of("bonding-gigabit", {{"cards", "two"}}) / one_link == about(650.0 / 863, 0.1));
}

TEST_CASE("without reordering, the gigabit bond is no slower than one link") {
  const TextSettings hashed = {{"cards", "two"}, {"network.bonding.mode", "balance-xor"}};
  CHECK(figure_of("bonding-gigabit", hashed) ==
        about(figure_of("bonding-gigabit", {{"cards", "one"}})));
}

}  // namespace
}  // namespace weft
