#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "models/network/routing.hpp"
#include "sim/random.hpp"
#include "tests/models/network/rig.hpp"

namespace weft {
namespace {

class Draw {
 public:
  explicit Draw(int seed) : random_(static_cast<std::uint64_t>(seed)) {}

  int between(int least, int most) {
    return least + static_cast<int>(random_.below(static_cast<std::uint64_t>(most - least) + 1));
  }

  /// A random tree of switches with some more cables across it.
  Layout irregular(int nodes, Routing engine) {
    const int switches = between(2, 8);
    constexpr int ports = 48;
    Wiring wiring = unwired({nodes});
    std::vector<int> free_port;
    free_port.reserve(static_cast<std::size_t>(switches));
    for (int each = 0; each < switches; ++each) {
      free_port.push_back(wiring.first_port(wiring.add_switch(ports, "s" + std::to_string(each))));
    }
    const auto take = [&](int number) { return free_port[static_cast<std::size_t>(number)]++; };
    for (int node = 0; node < nodes; ++node) wiring.connect(node, take(between(0, switches - 1)));
    for (int each = 1; each < switches; ++each) {
      for (int cables = between(1, 2); cables > 0; --cables) {
        const int other = between(0, each - 1);
        wiring.connect(take(each), take(other));
      }
    }
    auto router = table_router(wiring, engine);
    return {std::move(wiring), std::move(router)};
  }

  /// Any that should be free of credit loops, sometimes with a slow cable.
  Layout layout() {
    Layout made = undamaged(between(4, 24));
    if (between(0, 2) == 0) {
      made.wiring.set_rate(between(0, made.wiring.nodes() - 1), Rate::bytes_per_second(0.25e9));
    }
    return made;
  }

  /// Flows between random nodes, which start within the first `within`.
  void traffic(Rig& rig, int nodes, int least_size, int most_size, Time within) {
    for (int flows = between(2, 2 * nodes); flows > 0; --flows) {
      const int from = between(0, nodes - 1);
      const int to = (from + between(1, nodes - 1)) % nodes;
      const Bytes size(between(least_size, most_size));
      rig.stream(from, to, size, within.scaled(random_.uniform()));
    }
  }

 private:
  Layout undamaged(int nodes) {
    switch (between(0, 6)) {
      case 0:
        return single_switch({nodes}, 0);
      case 1:
        return fat_tree({nodes}, {between(2, 6), between(1, 4)});
      case 2:
        return fat_tree({nodes}, {.switch_ports = between(4, 9)});
      case 3:
        return torus({nodes}, {{between(3, 6), between(2, 4)}, 4});
      case 4:
        return dragonfly({nodes}, {between(1, 2), between(2, 3)});
      case 5:
        return irregular(nodes, Routing::updn);
      default:
        return irregular(nodes, Routing::ftree);
    }
  }

  Random random_;
};

void check_rates(Rig& rig, Time end) {
  for (const LinkLoad& load : rig.fabric().busiest_links(5)) CHECK(load.busy <= end);
}

TEST_CASE("every route arrives, and no generated or up/down routing forms a credit loop") {
  for (int seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Draw draw(seed);
    const Topology topology(draw.layout(), static_cast<Multipath>(seed % 3));
    const Wiring& wiring = topology.wiring();
    int misrouted = 0;
    for (int from = 0; from < wiring.nodes(); ++from) {
      for (int to = 0; to < wiring.nodes(); ++to) {
        misrouted += wiring.neighbour(topology.route({from}, {to}).back()) != to ? 1 : 0;
      }
    }
    CHECK(misrouted == 0);
    CHECK(find_credit_loop(topology).empty());
  }
}

TEST_CASE("a lossless fabric delivers every byte in order, at no more than its links' rates") {
  for (int seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Draw draw(seed);
    FabricParams params = round_figures(draw.layout(), static_cast<Multipath>(seed % 3));
    params.switch_buffer = 4_KiB * draw.between(1, 16);
    params.forwarding = static_cast<Forwarding>(draw.between(0, 1));
    Rig rig(params);
    const int nodes = params.topology->wiring().nodes();
    draw.traffic(rig, nodes, 1, 400'000, 300_us);
    draw.traffic(rig, nodes, 1, 2001, 300_us);
    check_rates(rig, rig.run());
    for (const Rig::Flow& flow : rig.flows()) {
      CHECK(flow.received == flow.size);
      CHECK(flow.in_order);
    }
    CHECK(rig.fabric().blockage().empty());
  }
}

TEST_CASE("all credits come back: after any traffic, a fabric is as quick as a new one") {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Draw draw(seed);
    FabricParams params = round_figures(draw.layout());
    // With room for only two packets, a credit that was lost would slow the stream.
    params.switch_buffer = Rig::mtu * 2;
    params.granularity = Granularity::packet;
    Rig used(params);
    Rig fresh(params);
    const int nodes = params.topology->wiring().nodes();
    draw.traffic(used, nodes, 1, 30'000, 50_us);
    for (int node = 0; node < nodes; ++node) {
      for (Rig* rig : {&used, &fresh})
        rig->stream(node, (node + nodes / 2) % nodes, 20'000_B, 100_ms + 1_ms * node);
    }
    used.run();
    fresh.run();
    for (std::size_t back = 1; back <= fresh.flows().size(); ++back) {
      CHECK(used.flows()[used.flows().size() - back].finished ==
            fresh.flows()[fresh.flows().size() - back].finished);
    }
  }
}

TEST_CASE("a fabric that drops accounts for every byte") {
  Bytes lost;
  for (int seed = 0; seed < 45; ++seed) {
    CAPTURE(seed);
    Draw draw(seed);
    FabricParams params = round_figures(draw.layout(), static_cast<Multipath>(seed % 3));
    params.flow_control = false;
    params.forwarding = Forwarding::store_and_forward;
    Rig rig(params);
    draw.traffic(rig, params.topology->wiring().nodes(), 1, 300'000, 100_us);
    rig.run();
    for (const Rig::Flow& flow : rig.flows()) {
      CHECK(flow.received + flow.lost == flow.size);
      lost += flow.lost;
    }
  }
  CHECK(lost > 0_B);
}

TEST_CASE("trains agree with single packets") {
  std::vector<double> differences;
  for (int seed = 0; seed < 200; ++seed) {
    const auto time = [&](Granularity granularity) {
      Draw draw(seed);
      FabricParams params = round_figures(draw.layout());
      params.granularity = granularity;
      params.switch_buffer = 32_KiB * (1 << seed % 4);
      Rig rig(params);
      draw.traffic(rig, params.topology->wiring().nodes(), 100'000, 2'000'000, 1_ms);
      return rig.run();
    };
    const double relative = ratio(time(Granularity::train), time(Granularity::packet)) - 1;
    differences.push_back(std::abs(relative));
  }
  std::ranges::sort(differences);
  const double median = differences[differences.size() / 2];
  MESSAGE("median " << median << ", 95th percentile " << differences[differences.size() * 95 / 100]
                    << ", worst " << differences.back());
  CHECK(median < 0.005);
  CHECK(differences.back() < 0.03);
}

}  // namespace
}  // namespace weft
