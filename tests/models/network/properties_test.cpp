#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "models/network/routing.hpp"
#include "tests/models/network/rig.hpp"
#include "tests/support/property.hpp"

namespace weft {
namespace {

/// A random tree of switches with some more cables across it.
Layout irregular_layout(int nodes, Routing engine) {
  const int switches = between("switches", 2, 8);
  constexpr int ports = 48;
  Wiring wiring = unwired({nodes});
  std::vector<int> free_port;
  free_port.reserve(static_cast<std::size_t>(switches));
  for (int each = 0; each < switches; ++each) {
    free_port.push_back(wiring.first_port(wiring.add_switch(ports, "s" + std::to_string(each))));
  }
  const auto take = [&](int number) { return free_port[static_cast<std::size_t>(number)]++; };
  for (int node = 0; node < nodes; ++node)
    wiring.connect(node, take(between("the next node's switch", 0, switches - 1)));
  for (int each = 1; each < switches; ++each) {
    for (int cables = between("the next switch's cables", 1, 2); cables > 0; --cables) {
      const int other = between("to switch", 0, each - 1);
      wiring.connect(take(each), take(other));
    }
  }
  auto router = table_router(wiring, engine);
  return {std::move(wiring), std::move(router)};
}

Layout undamaged_layout(int nodes) {
  switch (between("kind of layout", 0, 6)) {
    case 0:
      return single_switch({nodes}, 0);
    case 1:
      return fat_tree({nodes}, {between("nodes per leaf", 2, 6), between("uplinks", 1, 4)});
    case 2:
      return fat_tree({nodes}, {.switch_ports = between("switch ports", 4, 9)});
    case 3:
      return torus({nodes}, {{between("length", 3, 6), between("width", 2, 4)}, 4});
    case 4:
      return dragonfly({nodes}, {between("nodes per switch", 1, 2), between("group size", 2, 3)});
    case 5:
      return irregular_layout(nodes, Routing::updn);
    default:
      return irregular_layout(nodes, Routing::ftree);
  }
}

/// Any that should be free of credit loops, sometimes with a slow cable.
Layout any_layout() {
  Layout made = undamaged_layout(between("nodes", 4, 24));
  if (one_in("has a slow cable", 3)) {
    made.wiring.set_rate(between("at node", 0, made.wiring.nodes() - 1),
                         Rate::bytes_per_second(0.25e9));
  }
  return made;
}

Multipath any_multipath() {
  return static_cast<Multipath>(between("multipath", 0, 2));
}

/// From, to, bytes, and the start in nanoseconds.
using Traffic = std::vector<std::tuple<int, int, int, int>>;

Traffic any_traffic(const FabricParams& params, int least_size, int most_size, int within_us) {
  const int nodes = params.topology->wiring().nodes();
  return list_of("flows: from, to, bytes, start in ns", 2 * nodes, [=] {
    const int from = between("from", 0, nodes - 1);
    return std::tuple{from, (from + between("distance", 1, nodes - 1)) % nodes,
                      between("bytes", least_size, most_size),
                      between("start", 0, 1000 * within_us)};
  });
}

void offer(Rig& rig, const Traffic& traffic) {
  for (const auto& [from, to, size, start] : traffic)
    rig.stream(from, to, Bytes(size), 1_ns * start);
}

TEST_CASE("every route arrives, and no generated or up/down routing forms a credit loop") {
  for_all(150, [] {
    const Multipath multipath = any_multipath();
    const Topology topology(any_layout(), multipath);
    const Wiring& wiring = topology.wiring();
    for (int from = 0; from < wiring.nodes(); ++from) {
      for (int to = 0; to < wiring.nodes(); ++to)
        RC_ASSERT(wiring.neighbour(topology.route({from}, {to}).back()) == to);
    }
    RC_ASSERT(find_credit_loop(topology).empty());
  });
}

TEST_CASE("a lossless fabric delivers every byte in order, at no more than its links' rates") {
  for_all(120, [] {
    const Multipath multipath = any_multipath();
    FabricParams params = round_figures(any_layout(), multipath);
    params.switch_buffer = 4_KiB * between("buffer, in 4 KiB", 1, 16);
    params.forwarding = static_cast<Forwarding>(between("forwarding", 0, 1));
    Rig rig(params);
    offer(rig, any_traffic(params, 1, 400'000, 300));
    offer(rig, any_traffic(params, 1, 2001, 300));
    const Time end = rig.run();
    for (const LinkLoad& load : rig.fabric().busiest_links(5)) RC_ASSERT(load.busy <= end);
    for (const Rig::Flow& flow : rig.flows()) {
      RC_ASSERT(flow.received == flow.size);
      RC_ASSERT(flow.in_order);
    }
    RC_ASSERT(rig.fabric().blockage().empty());
  });
}

TEST_CASE("all credits come back: after any traffic, a fabric is as quick as a new one") {
  for_all(40, [] {
    FabricParams params = round_figures(any_layout());
    // With room for only two packets, a credit that was lost would slow the stream.
    params.switch_buffer = Rig::mtu * 2;
    params.granularity = Granularity::packet;
    Rig used(params);
    Rig fresh(params);
    const int nodes = params.topology->wiring().nodes();
    offer(used, any_traffic(params, 1, 30'000, 50));
    for (int node = 0; node < nodes; ++node) {
      for (Rig* rig : {&used, &fresh})
        rig->stream(node, (node + nodes / 2) % nodes, 20'000_B, 100_ms + 1_ms * node);
    }
    used.run();
    fresh.run();
    for (std::size_t back = 1; back <= fresh.flows().size(); ++back) {
      RC_ASSERT(used.flows()[used.flows().size() - back].finished ==
                fresh.flows()[fresh.flows().size() - back].finished);
    }
  });
}

TEST_CASE("a fabric that drops accounts for every byte") {
  Bytes lost;
  for_all(45, [&] {
    const Multipath multipath = any_multipath();
    FabricParams params = round_figures(any_layout(), multipath);
    params.flow_control = false;
    params.forwarding = Forwarding::store_and_forward;
    Rig rig(params);
    offer(rig, any_traffic(params, 1, 300'000, 100));
    rig.run();
    for (const Rig::Flow& flow : rig.flows()) {
      RC_ASSERT(flow.received + flow.lost == flow.size);
      lost += flow.lost;
    }
  });
  CHECK(lost > 0_B);
}

TEST_CASE("trains agree with single packets") {
  std::vector<double> differences;
  for_all(200, [&] {
    FabricParams params = round_figures(any_layout());
    params.switch_buffer = 32_KiB * (1 << between("doublings of the buffer", 0, 3));
    const Traffic traffic = any_traffic(params, 100'000, 2'000'000, 1000);
    const auto time = [&](Granularity granularity) {
      params.granularity = granularity;
      Rig rig(params);
      offer(rig, traffic);
      return rig.run();
    };
    differences.push_back(std::abs(ratio(time(Granularity::train), time(Granularity::packet)) - 1));
    RC_ASSERT(differences.back() < 0.03);
  });
  std::ranges::sort(differences);
  const double median = differences[differences.size() / 2];
  MESSAGE("median " << median << ", 95th percentile " << differences[differences.size() * 95 / 100]
                    << ", worst " << differences.back());
  CHECK(median < 0.005);
}

}  // namespace
}  // namespace weft
