// Slingshot, Omni-Path and EFA: times worked out by hand, and the catalogue's thresholds.

#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/round_cluster.hpp"
#include "tests/support/simulation.hpp"

namespace weft::fabrics {
namespace {

using doctest::Approx;

const std::string one_message = either("send: {to: 1, size: size}", "recv: {from: 0}");

Overrides operator+(Overrides first, const Overrides& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The round cluster's own numbers, on another transport.
Overrides round_over(const char* transport, const char* adapter) {
  return {{"network.transport", transport},
          {"network.adapter", adapter},
          {"network.link", "8Gb/s"},
          {"network.adapter.mtu", "2048"},
          {"network.adapter.packet_overhead", "28"},
          {"network.adapter.store_rate", "unlimited"},
          {"network.adapter.pio_rate", "unlimited"},
          {"network.adapter.receive_time", "0s"},
          {"mpi.eager_margin", "0"},
          {"mpi.acknowledged_from", "1TiB"},
          {"mpi.zero_copy_from", "1TiB"},
          {"mpi.blocking_zero_copy_from", "1TiB"}};
}

const Overrides slingshot =
    round_over("slingshot", "cassini") + Overrides{{"mpi.inline_limit", "128"}};
const Overrides omni_path =
    round_over("omni-path", "hfi1") + Overrides{{"network.adapter.dma_call", "2us"}};
const Overrides efa = round_over("efa", "efa1") + Overrides{{"mpi.inline_limit", "128"}};

double timed(const std::string& program, int size, const Overrides& overrides) {
  return nanoseconds_of(program, overrides + Overrides{{"size", std::to_string(size)}});
}

double one_way(int size, const Overrides& overrides) {
  return timed(one_message, size, overrides);
}

/// What each further turn of a loop over `count` adds.
double per_turn(const std::string& program, const Overrides& overrides) {
  return (nanoseconds_of(program, overrides + Overrides{{"count", "80"}}) -
          nanoseconds_of(program, overrides + Overrides{{"count", "40"}})) /
         40;
}

// The stages of one packet of `bytes`, the library's header included.
double bus(double bytes) {
  return (bytes + 64) / 2;
}
double crossing(double bytes) {
  return bus(bytes) + (4 * std::ceil(bytes / 4) + 28 + 100) + bus(bytes) + 100;
}
constexpr double to_adapter = 100 + 1000 + 200;  // doorbell, latency, request
constexpr double fetch = 2 * 100 + 300;
constexpr double take = 200 + 50;
constexpr double acknowledgement = 1000 + 100 + 100;  // adapters, a bus and the switch
const double control = 100 + 32 + to_adapter + crossing(32) + take;

/// On two nodes of a built-in platform.
Result run_on(const std::string& platform, const std::string& program, int size,
              const TextSettings& settings = {}) {
  return simulate_text("platform: " + platform + "\nnodes: 2\nparams: {size: " +
                           std::to_string(size) + "}\nprogram: " + program,
                       settings);
}

void check_largest_eager(const std::string& platform, int size, const TextSettings& settings = {}) {
  INFO(platform, " at ", size);
  const std::string head_on = "[send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}]";
  CHECK_FALSE(run_on(platform, head_on, size, settings).report.hung);
  CHECK(run_on(platform, head_on, size + 1, settings).report.hung);
}

TEST_CASE("each provider's eager limit holds to the byte, under any library") {
  for (const char* library : {"cray-mpich-8", "openmpi-4.1-ucx", "mvapich2-2.3"}) {
    const TextSettings under = {{"mpi.library", library}};
    check_largest_eager("slingshot10-dragonfly", 131'072, under);
    check_largest_eager("slingshot11-dragonfly", 16'384 + 2049, under);
    check_largest_eager("omni-path-fat-tree", 64'000, under);
    check_largest_eager("cn5000-fat-tree", 16'384, under);
    check_largest_eager("efa-placement-group", 65'535, under);
  }
  check_largest_eager("slingshot11-dragonfly", 4096 + 2049, {{"FI_CXI_RDZV_THRESHOLD", "4096"}});
  check_largest_eager("omni-path-fat-tree", 9000, {{"PSM2_MQ_RNDV_HFI_THRESH", "9000"}});
}

TEST_CASE("Cassini puts an expected message in place, and the core copies an unexpected one") {
  CHECK(one_way(1024, slingshot) == 110 + 1024 / 4.0 + to_adapter + fetch + crossing(1056) + take);
  CHECK(one_way(1024, slingshot + Overrides{{"mpi.matching", "software"}}) ==
        one_way(1024, slingshot) + 1024 / 2.0);
  const std::string late = either("send: {to: 1, size: size}", "compute: 20us, recv: {from: 0}");
  CHECK(timed(late, 1024, slingshot) - timed(late, 0, slingshot) == 1024 / 2.0);
}

TEST_CASE("Cassini sends the start of a long message with its header, and reads the rest") {
  const double registration = 10'000 + 5 * 1000;
  const double ask = 100 + to_adapter + fetch + crossing(2016 + 32) + 50;
  const double request = 100 + to_adapter + bus(0) + 16 + 28 + 100;
  const double response =
      400 + fetch + 1000 + 200 + bus(2048) + 16384 + 8 * 28 + 100 + bus(2048) + 100;
  CHECK(one_way(2016 + 16384, slingshot + Overrides{{"mpi.rendezvous_data", "2016"}}) ==
        10 + 30 + registration + ask + 30 + registration + request + response + 10 + control);
}

TEST_CASE("with matching in the adapter, a long message moves while both ranks compute") {
  const std::string overlap = either("isend: {to: 1, size: size}, compute: 5ms, waitall",
                                     "irecv: {from: 0}, compute: 5ms, waitall");
  constexpr int size = 1 << 20;
  constexpr double registration = 10'000 + 256 * 1000;
  CHECK(timed(overlap, size, slingshot) == Approx(5e6 + registration).epsilon(0.002));
  CHECK(timed(overlap, size, slingshot + Overrides{{"mpi.matching", "software"}}) > 5e6 + size);
}

TEST_CASE("an adapter does not match a receive before it is posted") {
  const std::string late =
      either("send: {to: 1, size: size}", "compute: 5ms, irecv: {from: 0}, waitall");
  CHECK(timed(late, 1 << 20, slingshot) > 5e6 + (1 << 20));
}

/// How many times longer a stream takes beside an incast with which it shares a fast uplink.
double bystander_slowdown(const std::string& transport) {
  const std::string text =
      "platform: {nodes: {count: 32, bus: pcie4-x16}, network: {transport: " + transport +
      R"(, link: 200Gb/s,
      topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 1, switch_link: 800Gb/s}}}
nodes: 32
params: {incast: 0}
program:
  - {if: rank < 12, then: [{repeat: incast, do: [send: {to: 16, size: 8MiB}]}]}
  - {if: rank == 16, then: [{repeat: 12 * incast, do: [irecv: {from: any}]}, waitall]}
  - {if: rank == 15, then: [compute: 2ms, {repeat: 8, do: [send: {to: 17, size: 1MiB}]}]}
  - {if: rank == 17, then: [{repeat: 8, do: [recv: {from: 15}]}, compute: 1s]})";
  const auto stream = [&](const char* incast) {
    return simulate_text(text, {{"incast", incast}}).report.time.in_seconds() - 1.002;
  };
  return stream("4") / stream("0");
}

TEST_CASE("an incast slows a bystander on InfiniBand, and hardly under congestion control") {
  CHECK(bystander_slowdown("infiniband") > 5);
  CHECK(bystander_slowdown("slingshot") < 1.15);
  CHECK(bystander_slowdown("efa") < 1.15);
}

TEST_CASE("congestion control leaves an incast its whole link") {
  const std::string incast =
      either("{repeat: 7, do: [irecv: {from: any}]}, waitall", "send: {to: 0, size: size}");
  const Overrides eight = slingshot + Overrides{{"nodes", "8"}};
  CHECK(timed(incast, 1 << 22, eight) ==
        Approx(timed(incast, 1 << 22, eight + Overrides{{"network.switch.congestion_window", "0"}}))
            .epsilon(0.01));
}

TEST_CASE("Slingshot detours within a group, where one cable joins two switches") {
  const std::string shift = "[sendrecv: {to: (rank + 4) % 8, from: (rank + 4) % 8, size: size}]";
  const Overrides group =
      slingshot + Overrides{{"nodes", "8"},
                            {"nodes.count", "32"},
                            {"network.topology",
                             "{kind: dragonfly, nodes_per_switch: 4, switches_per_group: 8}"}};
  constexpr int size = 1 << 24;
  const double registration = 2 * (10'000 + size / 4096.0 * 1000);
  CHECK(timed(shift, size, group + Overrides{{"network.routing", "ecmp"}}) > 4 * size);
  CHECK(timed(shift, size, group) - registration < 1.15 * size);
}

TEST_CASE("PIO keeps the core busy, and the bus carries the packet as it is written") {
  CHECK(one_way(1024, omni_path) ==
        110 + 1024 - 1024 / 2.0 + to_adapter + crossing(1056) + take + 1024 / 2.0);
  const std::string busy = either("isend: {to: 1, size: size}, compute: 1ms", "recv: {from: 0}");
  CHECK(timed(busy, 2000, omni_path) == 110 + 2000 + 1e6);
}

TEST_CASE("from its threshold SDMA registers the buffer, calls the kernel and fetches") {
  const Overrides sdma = omni_path + Overrides{{"mpi.blocking_zero_copy_from", "1025"}};
  CHECK(one_way(1024, sdma) == one_way(1024, omni_path));
  CHECK(one_way(1025, sdma) == 110 + 11'000 + 2000 + to_adapter + fetch + crossing(1057) + take +
                                   100 + acknowledgement + 10);
}

const std::string blocking_send = "send: {to: 1, size: size}";
const std::string immediate_send = "isend: {to: 1, size: size}, waitall";

TEST_CASE("PSM2 leaves PIO past 16,384 bytes, or 34,000 for a blocking send") {
  const auto calls_kernel = [](const std::string& send, int size) {
    return run_on("omni-path-fat-tree", either(send, "recv: {from: 0}"), size,
                  {{"network.adapter.dma_call", "1ms"}})
               .report.time > 1_ms;
  };
  CHECK_FALSE(calls_kernel(immediate_send, 16'384));
  CHECK(calls_kernel(immediate_send, 16'385));
  CHECK_FALSE(calls_kernel(blocking_send, 34'000));
  CHECK(calls_kernel(blocking_send, 34'001));
}

TEST_CASE("PSM2's sends wait for the receiver's core, but for tiny ones and one blocking packet") {
  const auto waits = [](const std::string& send, int size) {
    const std::string program = either(send + ", compute: 1s", "compute: 1s, recv: {from: 0}");
    return run_on("omni-path-fat-tree", program, size).report.time.in_seconds() > 2;
  };
  CHECK_FALSE(waits(immediate_send, 64));
  CHECK(waits(immediate_send, 65));
  CHECK_FALSE(waits(blocking_send, 8192));
  CHECK(waits(blocking_send, 8193));
}

TEST_CASE("the cores of a node share their card's PIO, in blocks of 64 bytes") {
  const std::string pairs = R"([{repeat: count, do: [{if: node == 0,
      then: [send: {to: rank + 4, size: size}], else: [recv: {from: rank - 4}]}]}])";
  const Overrides shared = omni_path + Overrides{{"per_node", "4"},
                                                 {"mpi.srq.window", "0"},
                                                 {"network.adapter.pio_rate", "100MB/s"}};
  // With 60 bytes of headers.
  CHECK(per_turn(pairs, shared + Overrides{{"size", "68"}}) == Approx(4 * 1280));
  CHECK(per_turn(pairs, shared + Overrides{{"size", "69"}}) == Approx(4 * 1920));
}

TEST_CASE("on EFA a send from its threshold lasts until the far adapter's word is back") {
  const std::string program = either(immediate_send + ", compute: 1ms", "recv: {from: 0}");
  const Overrides from = efa + Overrides{{"mpi.acknowledged_from", "1024"}};
  CHECK(timed(program, 1023, from) == 110 + 1023 / 4.0 + 10 + 1e6);
  CHECK(timed(program, 1024, from) ==
        110 + 1024 / 4.0 + to_adapter + fetch + crossing(1056) + acknowledgement + 10 + 1e6);
}

TEST_CASE("each window of a rendezvous on Omni-Path takes a kernel call") {
  const auto calls = [](int size) {
    const auto with = [&](const char* call) {
      return one_way(size, omni_path + Overrides{{"network.adapter.dma_call", call}});
    };
    return (with("1ms") - with("0.5ms")) / 0.5e6;
  };
  CHECK(calls(3 * 131'072) == 3);
  CHECK(calls(3 * 131'072 + 1) == 4);
}

TEST_CASE("a clear-to-send passes queued windows, so both directions of Omni-Path stay full") {
  const std::string both_ways =
      "[{repeat: 16, do: [irecv: {from: 1 - rank}]}, "
      "{repeat: 16, do: [isend: {to: 1 - rank, size: size}]}, waitall]";
  constexpr int size = 1 << 22;
  CHECK(timed(both_ways, size, omni_path) == Approx(16 * size * 2076.0 / 2048).epsilon(0.03));
}

TEST_CASE("Omni-Path has no read") {
  CHECK(refusal_of(round_scenario(one_message), omni_path + Overrides{{"mpi.rendezvous", "get"}})
            .find("cannot get") != std::string::npos);
}

TEST_CASE("EFA stores a packet whole, and later packets meanwhile") {
  const Overrides stored = efa + Overrides{{"network.adapter.store_rate", "1GB/s"}};
  CHECK(one_way(1024, efa) ==
        110 + 1024 / 4.0 + to_adapter + fetch + crossing(1056) + take + 1024 / 2.0);
  CHECK(one_way(1024, stored) - one_way(1024, efa) == 1056);
  CHECK(one_way(4064, stored) - one_way(4064, efa) == 2048);
}

TEST_CASE("one byte past a clear-to-send's window costs another round trip") {
  const Overrides window = efa + Overrides{{"mpi.copy_window", "16KiB"}};
  CHECK(one_way(16384, window) == one_way(16384, efa + Overrides{{"mpi.copy_window", "0"}}));
  const double last_byte = 100 + 0.25 + 33 + to_adapter + crossing(33) + take + 0.5;
  CHECK(one_way(16385, window) - one_way(16384, window) ==
        Approx(control + last_byte).epsilon(1e-3));
}

TEST_CASE("EFA reads from 1 MiB where the instance can") {
  const auto registers = [](const char* link, int size) {
    const TextSettings settings = {{"network.link", link},
                                   {"network.adapter.register_call", "1s"},
                                   {"mpi.zero_copy_from", "1TiB"}};
    return run_on("efa-placement-group", one_message, size, settings).report.time.in_seconds() > 1;
  };
  CHECK_FALSE(registers("200Gb/s", (1 << 20) - 1));
  CHECK(registers("200Gb/s", 1 << 20));
  CHECK_FALSE(registers("100Gb/s", 1 << 20));
}

TEST_CASE("on EFA a rank has one queue for all its peers") {
  const std::string fan =
      either("{repeat: count, do: [{repeat: 4, as: k, do: [send: {to: k + 1, size: 0}]}]}",
             "{repeat: count, do: [recv: {from: 0}]}");
  const Overrides slow = {{"nodes", "5"}, {"network.adapter.request_time", "1us"}};
  CHECK(per_turn(fan, efa + slow) == 4000);
  CHECK(per_turn(fan, slingshot + slow) == Approx(1000 + bus(32)).epsilon(0.01));
}

const Overrides narrow_paths = {
    {"nodes.count", "2"},
    {"network.topology", "{kind: fat-tree, nodes_per_leaf: 1, uplinks: 4, switch_link: 2Gb/s}"}};
const Overrides one_path = {{"network.routing", "ecmp"}};

TEST_CASE("SRD sprays one flow over paths that are each too narrow for it") {
  const Overrides wide = efa + narrow_paths + Overrides{{"mpi.copy_window", "0"}};
  constexpr int size = 1 << 22;
  CHECK(one_way(size, wide + one_path) > 4 * size);
  CHECK(one_way(size, wide) < 1.3 * size);
}

TEST_CASE("a message that overtakes another is matched after it, and costs its receiver more") {
  const std::string pairs = either(
      "{repeat: count, do: [send: {to: 1, size: 2000}, send: {to: 1, size: 0}, compute: 50us]}",
      "{repeat: count, do: [recv: {from: 0}, recv: {from: 0, size: 0}]}");
  const Overrides busy = efa + narrow_paths + Overrides{{"mpi.receive_overhead", "100us"}};
  CHECK(per_turn(pairs, busy) - per_turn(pairs, busy + one_path) == Approx(100'000));
}

}  // namespace
}  // namespace weft::fabrics
