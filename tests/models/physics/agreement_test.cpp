// The default way of moving data, held to single packets.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/network/engine.hpp"
#include "sim/random.hpp"
#include "tests/support/fabrics.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

const TextSettings packets = {{"network.granularity", "packet"}};

/// Registering buffers takes as long either way, and would hide a difference.
std::string job(const std::string& platform, int nodes, int per_node, std::int64_t size,
                const std::string& program) {
  return fmt::format(
      "{{platform: {{{}, network.adapter: {{register_call: 0s, register_page: 0s}}}}, nodes: {}, "
      "per_node: {}, params: {{size: {}}}, program: {}}}",
      platform, nodes, per_node, size, program);
}

double gap_of(const std::string& scenario) {
  return ratio(simulate_text(scenario).report.time, simulate_text(scenario, packets).report.time) -
         1;
}

std::string random_job(Random& random) {
  const auto any = [&]<class T>(std::initializer_list<T> choices) {
    return choices.begin()[random.below(choices.size())];
  };
  const std::string base = any({"fdr-fat-tree", "edr-fat-tree", "hdr-fat-tree", "ndr-fat-tree",
                                "roce-leaf-spine", "hdr-dragonfly", "qdr-torus"});
  const int nodes = base == "hdr-dragonfly" ? any({40, 64}) : any({4, 8, 16, 24, 32});
  const int per_node = std::min(any({1, 1, 2, 4, 8}), 64 / nodes);
  std::string platform = "extends: " + base;
  if (base != "hdr-dragonfly" && base != "qdr-torus") {
    const int per_leaf = any({2, 4, 8});
    const int uplinks = std::max(1, per_leaf / any({1, 1, 2, 4}));
    platform += fmt::format(
        ", nodes.count: {}, network.routing: {}, network.topology: {{kind: fat-tree, "
        "nodes_per_leaf: {}, uplinks: {}, spines: {}}}",
        nodes, any({"auto", "ecmp", "adaptive"}), per_leaf, uplinks, uplinks);
  }
  const std::string step = any({
      "alltoall: {size: size / ranks * 4}",
      "alltoall: {size: size / ranks * 4, algorithm: pairwise}",
      "allgather: {size: size / ranks * 4}",
      "allreduce: {size: size}",
      "bcast: {size: size}",
      "sendrecv: {to: 'permute(rank, ranks, i)', from: 'unpermute(rank, ranks, i)', size: size}",
      "repeat: 4, as: d, do: [irecv: {from: (rank - 3 ** d) % ranks, tag: d}, "
      "isend: {to: (rank + 3 ** d) % ranks, tag: d, size: size / 2}]}, {compute: 20us",
      "if: rank == 0, then: [{repeat: ranks - 1, do: [irecv: {from: any}]}], "
      "else: [send: {to: 0, size: size}]",
  });
  const auto size = static_cast<std::int64_t>(std::exp2(15 + 5 * random.uniform()));
  return job(platform, nodes, per_node, size,
             "[{repeat: 3, as: i, do: [{" + step + "}, waitall]}]");
}

TEST_CASE("random jobs take as long by default as in single packets") {
  Random random(1);
  std::vector<double> gaps;
  double bias = 0;
  for (int count = 0; count < 100; ++count) {
    const double gap = gap_of(random_job(random));
    gaps.push_back(std::abs(gap));
    bias += gap / 100;
  }
  std::ranges::sort(gaps);
  MESSAGE("median ", gaps[50], ", 90th percentile ", gaps[90], ", worst ", gaps.back(), ", bias ",
          bias);
  CHECK(gaps[50] < 0.01);
  CHECK(gaps[90] < 0.05);
  CHECK(gaps.back() < 0.2);
  CHECK(std::abs(bias) < 0.01);
}

TEST_CASE("fragments are joined from 17 ranks, which saves events and hardly any time") {
  const std::string ping_pong = R"([{if: rank < 2, then: [{if: rank == 0,
      then: [send: {to: 1, size: size}, recv: {from: 1}],
      else: [recv: {from: 0}, send: {to: 0, size: size}]}]}])";
  for (const char* platform : {"extends: edr-fat-tree", "extends: ndr-fat-tree"}) {
    for (const std::int64_t size : {40'000, 100'000, 250'000}) {
      CAPTURE(size);
      const JobReport exact = simulate_text(job(platform, 16, 1, size, ping_pong)).report;
      const JobReport joined = simulate_text(job(platform, 17, 1, size, ping_pong)).report;
      CHECK(joined.events < exact.events);
      CHECK(ratio(joined.time, exact.time) == doctest::Approx(1).epsilon(0.03).scale(0));
    }
  }
}

TEST_CASE("two ranks read from each other at once, even if one asks late") {
  // 5 MB take 100 us at 400 Gb/s. Rank 0 asks at 20 us, while its adapter is answering rank 1.
  const std::string program = R"([isend: {to: 1 - rank, size: size},
      {if: rank == 0, then: [compute: 20us]}, irecv: {from: 1 - rank}, waitall])";
  const Time end =
      simulate_text(job("extends: ndr-fat-tree", 2, 1, 5'000'000, program)).report.time;
  CHECK(end.in_microseconds() == doctest::Approx(20 + 100 + 5).epsilon(0.05).scale(0));
}

TEST_CASE("joining fragments hides no stall of a short receive queue") {
  const std::string scenario =
      job("extends: edr-fat-tree, mpi: {library: mvapich2-0.9.5, eager_limit: 256KiB, "
          "fragment: 4KiB, srq: {size: 8}}",
          9, 2, 70'000, R"([{repeat: 9, do: [{if: rank < 9,
      then: [send: {to: rank + 9, size: size}], else: [recv: {from: rank - 9}]}]}])");
  CHECK(simulate_text(scenario).report.rnr_stalls > 0);
  CHECK(std::abs(gap_of(scenario)) < 0.05);
}

TEST_CASE("threads contend for the library's lock at each fragment, however large the job") {
  CHECK(std::abs(gap_of(R"({platform: {extends: ndr-fat-tree, mpi.eager_limit: 256KiB},
      nodes: 9, per_node: 2, threads: 2, program: [{repeat: 3, do: [
      sendrecv: {to: (rank + 5) % ranks, from: (rank - 5) % ranks, size: 200000}]}]})")) < 0.03);
  CHECK(std::abs(gap_of(R"({platform: {extends: ndr-fat-tree, network.adapters: 2,
      mpi: {library: mvapich2-0.9.5, eager_limit: 256KiB, progress: async}},
      nodes: 9, per_node: 2, program: [{repeat: 3, do: [{if: rank < 9,
      then: [send: {to: rank + 9, size: 200000}], else: [recv: {from: rank - 9}]}]}]})")) < 0.03);
}

TEST_CASE("a short transfer that shares a port with long ones gets its share of it") {
  // Rank 0 has a quarter of 50 GB/s for its 1 MB, while three others send more.
  const std::string program = R"([{if: node == 0,
      then: [send: {to: rank + 4, size: size if rank == 0 else 8 * size}],
      else: [recv: {from: rank - 4}, {if: rank == 4, then: [compute: 1s]}]}])";
  const Time end =
      simulate_text(job("extends: ndr-fat-tree", 2, 4, 1'000'000, program)).report.time;
  CHECK((end.in_seconds() - 1) * 1e6 == doctest::Approx(80 + 4).epsilon(0.05).scale(0));
}

TEST_CASE("adaptive routing spreads long trains over a full tree as it does packets") {
  const std::string tree =
      "extends: hdr-fat-tree, nodes.count: 64, network.routing: adaptive, "
      "network.topology: {kind: fat-tree, nodes_per_leaf: 8, uplinks: 8, spines: 8}";
  const std::string scenario = job(tree, 64, 1, 1 << 20, R"([{repeat: 20, as: i, do: [
      sendrecv: {to: 'permute(rank, ranks, i)', from: 'unpermute(rank, ranks, i)', size: size}]}])");
  const JobReport trains = simulate_text(scenario).report;
  const JobReport single = simulate_text(scenario, packets).report;
  CHECK(ratio(trains.time, single.time) == doctest::Approx(1).epsilon(0.05).scale(0));
  CHECK(trains.events * 5 < single.events);
}

TEST_CASE("a bad cable costs as much under adaptive routing as it does with packets") {
  for (const char* damage : {"degraded: [{between: [leaf1, spine0], link: 10Gb/s}]",
                             "failed: [{between: [leaf1, spine0]}]"}) {
    for (const char* base : {"ndr-fat-tree", "100gbe-64"}) {
      const std::string scenario = fmt::format(
          "{{platform: {{extends: {}, nodes.count: 32, network: {{routing: adaptive, {}, "
          "topology: {{kind: fat-tree, nodes_per_leaf: 8, uplinks: 8, spines: 8}}}}}}, "
          "nodes: 32, program: [alltoall: {{size: 64KiB}}]}}",
          base, damage);
      CAPTURE(scenario);
      // Single packets themselves move by up to 10% here when a card's latency changes a little.
      CHECK(std::abs(gap_of(scenario)) < 0.08);
    }
  }
}

TEST_CASE("adaptive routing moves single packets unless lossless buffers hold 128 KiB") {
  const auto single = [](const std::string& keys) {
    const std::string tree = "routing: adaptive, topology: {kind: fat-tree, nodes_per_leaf: 2}, ";
    const Platform platform = cluster(4, tree + keys);
    EventQueue events;
    const auto fabric =
        native_engine().make_fabric({platform.params().fabric, 4, events, nullptr, 1});
    CHECK_FALSE(fabric->needs_packets({0}, {1}));  // they share a leaf
    return fabric->needs_packets({0}, {2});
  };
  CHECK_FALSE(single("link: edr-4x, switch: {buffer: 131072}"));
  CHECK(single("link: edr-4x, switch: {buffer: 131071}"));
  CHECK(single("link: edr-4x, cable_delay: 10us"));
  CHECK(single("link: 100Gb/s, transport: tcp"));
}

}  // namespace
}  // namespace weft
