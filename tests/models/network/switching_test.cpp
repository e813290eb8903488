#include <doctest/doctest.h>

#include "models/network/routing.hpp"
#include "tests/models/network/rig.hpp"

namespace weft {
namespace {

FabricParams one_switch(int nodes) {
  return round_figures(single_switch({nodes}, 0));
}

FabricParams ethernet(int nodes) {
  FabricParams params = one_switch(nodes);
  params.flow_control = false;
  params.forwarding = Forwarding::store_and_forward;
  return params;
}

/// A node's cable at a quarter of the usual rate.
FabricParams with_slow_node(int node) {
  Layout layout = single_switch({5}, 0);
  layout.wiring.set_rate(node, Rate::bytes_per_second(0.25e9));
  return round_figures(std::move(layout));
}

TEST_CASE("cutting through, a train is serialised once, and costs one event a hop") {
  Rig rig(round_figures(fat_tree({4}, {.nodes_per_leaf = 2})));
  rig.train(0, 3, 100'000_B);
  CHECK(rig.run() == 100'000_ns + 10_ns * 4 + 100_ns * 3);
  CHECK(rig.fabric().latency({0}, {3}) == 10_ns * 4 + 100_ns * 3);
  CHECK(rig.events() == 4);
}

TEST_CASE("storing and forwarding adds one packet's time at each switch") {
  Rig rig(ethernet(2));
  rig.train(0, 1, 100'000_B);
  CHECK(rig.run() == 100'000_ns + 2000_ns + 10_ns * 2 + 100_ns);
}

TEST_CASE("a direct cable has no switch") {
  Rig rig(round_figures(direct_cables({2})));
  rig.train(1, 0, 64_B);
  CHECK(rig.run() == 64_ns + 10_ns);
}

TEST_CASE("the slowest link sets the pace, wherever it is") {
  for (const int slow : {0, 1}) {
    Rig rig(with_slow_node(slow));
    rig.train(0, 1, 10'000_B);
    CHECK(rig.run() == 40'000_ns + 10_ns * 2 + 100_ns);
    CHECK(rig.fabric().rate({slow}) == Rate::bytes_per_second(0.25e9));
  }
}

TEST_CASE("slow senders fill a fast link together") {
  Layout layout = single_switch({4}, 0);
  for (int node = 1; node < 4; ++node) layout.wiring.set_rate(node, Rate::bytes_per_second(0.25e9));
  Rig rig(round_figures(std::move(layout)));
  for (int node = 1; node < 4; ++node) rig.stream(node, 0, 2'000'000_B);
  CHECK(ratio(rig.run(), 8_ms) == doctest::Approx(1).epsilon(0.005));
}

TEST_CASE("senders share an output equally, keep it full, and are told that they share it") {
  Rig rig(one_switch(5));
  for (int node = 1; node < 5; ++node) rig.stream(node, 0, 1'000'000_B);
  CHECK(rig.run() == 4_ms + 10_ns * 2 + 100_ns);
  for (const Rig::Flow& flow : rig.flows()) {
    CHECK(flow.finished > 3900_us);
    CHECK(flow.contended);
  }
  const LinkLoad busiest = rig.fabric().busiest_links(1).at(0);
  CHECK(busiest.from == "switch:0");
  CHECK(busiest.to == "node0");
  CHECK(busiest.bytes == 4'000'000_B);
  CHECK(busiest.busy == 4_ms);
}

TEST_CASE("flows on separate ports neither slow nor mark each other") {
  Rig rig(one_switch(4));
  const Rig::Flow& flow = rig.stream(0, 1, 4'000'000_B);
  rig.stream(1, 2, 4'000'000_B);
  CHECK(rig.run() == 4_ms + 10_ns * 2 + 100_ns);
  CHECK_FALSE(flow.contended);
  // Single packets would take 12,000.
  CHECK(rig.events() < 400);
}

TEST_CASE("a lone packet waits for one packet of another flow's train, but for all of its own") {
  for (const int source : {0, 2}) {
    Rig rig(one_switch(3));
    const Rig::Flow& bulk = rig.train(0, 1, 200'000_B);
    const Rig::Flow& other = rig.train(source, 1, 50_B, 5_us);
    rig.train(0, 1, 50_B, 6_us, &bulk);
    rig.run();
    CHECK(other.finished == 6_us + 50_ns + 10_ns * 2 + 100_ns);
    CHECK(bulk.finished > 200_us);
    CHECK(bulk.in_order);
  }
}

TEST_CASE("behind an incast, a short message waits about a packet for each sender") {
  Rig rig(one_switch(9));
  for (int node = 1; node < 8; ++node) rig.stream(node, 0, 1'000'000_B);
  const Rig::Flow& probe = rig.stream(8, 0, 8_B, 1_ms);
  rig.run();
  CHECK(probe.finished - 1_ms < 2000_ns * 7 * 4 + 8_us);
}

TEST_CASE("a link stops when the next packet has no credit, and not a byte sooner") {
  // The receiver's link is busy for 8 us, so the second sender's packets pile up in the switch.
  for (const auto& [buffer, stalls] : {std::pair(6000_B, false), std::pair(5999_B, true)}) {
    FabricParams params = one_switch(4);
    params.switch_buffer = buffer;
    Rig rig(params);
    rig.train(1, 0, 8000_B);
    const Rig::Flow& blocked = rig.train(2, 0, 2000_B);
    rig.train(2, 0, 2000_B, {}, &blocked);
    const Rig::Flow& behind = rig.train(2, 3, 2000_B);
    rig.run();
    CHECK((behind.finished > 6000_ns + 10_ns * 2 + 100_ns) == stalls);
  }
}

TEST_CASE("a long cable with a small buffer carries one buffer for each round trip") {
  FabricParams params = round_figures(direct_cables({2}));
  params.cable_delay = 99_us;
  params.switch_buffer = 20'000_B;
  params.granularity = Granularity::packet;
  Rig rig(params);
  rig.stream(0, 1, 2'000'000_B);
  CHECK(ratio(rig.run(), 200_us * 100) == doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("congestion spreads to a flow that shares only an uplink with it") {
  Rig rig(round_figures(fat_tree({8}, {.nodes_per_leaf = 4, .uplinks = 1})));
  for (const int node : {0, 5, 6}) rig.stream(node, 7, 4'000'000_B);
  const Rig::Flow& bystander = rig.stream(1, 4, 2'000'000_B);
  rig.run();
  // It takes turns with a flow that gets a third of a link.
  CHECK(ratio(bystander.finished, 6_ms) == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("an Ethernet output drops what would overfill its queue, to the byte") {
  for (const auto& [buffer, lost] : {std::pair(6000_B, 0_B), std::pair(5999_B, 2000_B)}) {
    FabricParams params = ethernet(4);
    params.switch_buffer = buffer;
    Rig rig(params);
    rig.train(1, 0, 2000_B);
    rig.train(2, 0, 2000_B);
    const Rig::Flow& last = rig.train(3, 0, 2000_B);
    rig.run();
    CHECK(last.lost == lost);
  }
}

TEST_CASE("a lone train passes a small Ethernet buffer, and pause frames prevent all loss") {
  FabricParams params = ethernet(5);
  Rig alone(params);
  const Rig::Flow& flow = alone.train(1, 0, 1_MiB);
  alone.run();
  CHECK(flow.received == 1_MiB);

  for (const bool pause : {false, true}) {
    params.pause = pause;
    Rig rig(params);
    for (int node = 1; node < 5; ++node) rig.stream(node, 0, 1'000'000_B);
    rig.run();
    CHECK((rig.flows().back().lost == 0_B) == pause);
  }
}

TEST_CASE("a dead cable loses trains in both directions, and is named") {
  Rig rig(one_switch(3));
  rig.fabric().fail({1});
  const Rig::Flow& in = rig.stream(0, 1, 100'000_B);
  const Rig::Flow& out = rig.stream(1, 2, 100'000_B, 1_us);
  const Rig::Flow& past = rig.stream(0, 2, 100'000_B);
  rig.run();
  CHECK(in.lost == in.size);
  CHECK(out.lost == out.size);
  CHECK(past.received == past.size);
  CHECK(rig.fabric().blockage().find("dead link node1 -> switch") != std::string::npos);
}

TEST_CASE("shortest paths round a ring deadlock and say so; datelines and up/down routes do not") {
  for (const Routing engine : {Routing::minhop, Routing::updn, Routing::automatic}) {
    Layout ring = torus({7}, {.dimensions = {7}});
    if (engine != Routing::automatic) ring.router = table_router(ring.wiring, engine);
    const FabricParams params = round_figures(std::move(ring));
    Rig rig(params);
    for (int node = 0; node < 7; ++node) rig.stream(node, (node + 3) % 7, 1'000'000_B);
    rig.run();
    const bool loops = engine == Routing::minhop;
    CHECK(find_credit_loop(*params.topology).size() == (loops ? 7 : 0));
    CHECK((rig.flows().front().received < 1'000'000_B) == loops);
    CHECK((rig.fabric().blockage().find("credit loop") != std::string::npos) == loops);
  }
}

TEST_CASE("adaptive routing parts two flows that static routes put on one uplink") {
  for (const auto& [multipath, time] :
       {std::pair(Multipath::none, 4_ms), std::pair(Multipath::by_load, 2_ms)}) {
    Rig rig(round_figures(fat_tree({6}, {.nodes_per_leaf = 2}), multipath));
    rig.stream(0, 2, 2'000'000_B);
    const Rig::Flow& flow = rig.stream(1, 4, 2'000'000_B);
    CHECK(ratio(rig.run(), time) == doctest::Approx(1).epsilon(0.03));
    CHECK(flow.in_order);
  }
}

TEST_CASE("adaptive routing takes detours when one dragonfly group sends to the next") {
  const auto time = [](Multipath multipath) {
    Rig rig(round_figures(dragonfly({72}, {2, 4, 2}), multipath));
    for (int node = 0; node < 8; ++node) rig.stream(node, node + 8, 500'000_B);
    return rig.run();
  };
  CHECK(ratio(time(Multipath::none), 4_ms) == doctest::Approx(1).epsilon(0.01));
  CHECK(time(Multipath::by_load) < 2_ms);
}

}  // namespace
}  // namespace weft
