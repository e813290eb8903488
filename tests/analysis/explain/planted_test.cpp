// Each case spoils one thing in a healthy cluster, or crosses one threshold. `explain` is given the
// run or the sweep, and is not told what was done.

#include <doctest/doctest.h>

#include "tests/analysis/explain/fixtures.hpp"

namespace weft {
namespace {

struct Planted {
  std::string what;
  std::string scenario;
  TextSettings settings;
  std::string key;
  std::string platform = healthy_qdr;
};

const std::string shifting = R"(
nodes: 16
program:
  - {repeat: 4, do: [sendrecv: {to: (rank + 8) % ranks, from: (rank - 8) % ranks, size: 256KiB}]})";
const std::string overlapping = R"(
nodes: 2
program:
  - repeat: 4
    do:
      - {if: rank == 0, then: [isend: {to: 1, size: 2MiB}], else: [irecv: {from: 0}]}
      - compute: 700us
      - waitall)";
const std::string stepping = R"(
nodes: 8
program: [{repeat: 40, do: [compute: 100us, barrier]}])";
const std::string many_buffers = R"(
nodes: 2
program:
  - repeat: 20
    do:
      - if: rank == 0
        then: [send: {to: 1, size: 64KiB, buffer: a}, send: {to: 1, size: 64KiB, buffer: b}]
        else: [recv: {from: 0, buffer: a}, recv: {from: 0, buffer: b}])";
const std::string late_receiver = R"(
nodes: 2
program:
  - if: rank == 0
    then: [{repeat: 400, do: [send: {to: 1, size: 1KiB}]}]
    else: [{repeat: 400, do: [recv: {from: 0}, compute: 2us]}])";
const std::string send_first = R"(
nodes: 2
sweep: {size: 1KiB:16KiB}
program: [send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}])";

const std::pair<std::string, std::string> one_node{"nodes", "1"};
const std::pair<std::string, std::string> two_ranks{"per_node", "2"};

const std::vector<Planted> in_one_run = {
    {"a slow link", "osu_bw", {{"size", "256KiB"}, {"network.link", "qdr-1x"}}, "network.link"},
    {"a narrow slot", "osu_bw", {{"size", "256KiB"}, {"nodes.bus", "pcie2-x1"}}, "nodes.bus"},
    {"one degraded cable",
     shifting,
     {{"network.degraded", "[{node: 5, link: sdr-4x}]"}},
     "network.degraded"},
    {"an oversubscribed tree",
     shifting,
     {{"network.topology", "{kind: fat-tree, nodes_per_leaf: 8, uplinks: 2}"}},
     "network.topology.uplinks"},
    {"few credits",
     "osu_bw",
     {{"size", "512"},
      {"mpi.library", "openmpi-4.1-ucx"},
      {"mpi.srq.size", "0"},
      {"mpi.credits", "2"}},
     "mpi.credits"},
    {"a short send queue",
     "osu_bw",
     {{"size", "4KiB"}, {"mpi.send_queue", "1"}, {"mpi.coalesce_from", "0"}},
     "mpi.send_queue"},
    {"no registration cache",
     "osu_latency",
     {{"size", "256KiB"}, {"mpi.registration_cache", "0"}},
     "mpi.registration_cache"},
    {"a registration cache that is always cold",
     many_buffers,
     {{"mpi.registration_cache", "1"}},
     "mpi.registration_cache"},
    {"a low eager limit",
     "osu_latency",
     {{"size", "1KiB"}, {"mpi.eager_limit", "256"}},
     "mpi.eager_limit"},
    {"a shared receive queue that runs dry",
     late_receiver,
     {{"mpi.srq.size", "8"}, {"mpi.srq.max", "0"}, {"mpi.srq.limit", "0"}, {"mpi.ring.slots", "0"}},
     "mpi.srq.size"},
    {"no progress outside calls", overlapping, {}, "mpi.progress"},
    {"operating-system noise",
     stepping,
     {{"nodes.noise.duration", "500us"}, {"nodes.noise.interval", "5ms"}},
     "nodes.noise.duration"},
    {"spinning on shared cores",
     "nodes: 1\nper_node: 12\nprogram: [{repeat: 4, do: [barrier]}]",
     {},
     "mpi.wait"},
    {"sleeping while waiting", "osu_latency", {{"size", "8"}, {"mpi.wait", "block"}}, "mpi.wait"},
    {"a slow switch",
     "osu_latency",
     {{"size", "8"}, {"network.switch.latency", "5us"}},
     "network.switch.latency"},
    {"a long cable",
     "osu_latency",
     {{"size", "8"}, {"network.cable_delay", "5us"}},
     "network.cable_delay"},
    {"a low message rate",
     "osu_mbw_mr",
     {{"size", "8"},
      {"per_node", "4"},
      {"network.adapter.message_gap", "2us"},
      {"mpi.coalesce_from", "0"}},
     "network.adapter.message_gap"},
    {"a short shared-memory queue",
     "osu_bw",
     {one_node, two_ranks, {"size", "4KiB"}, {"mpi.shm.queue", "4KiB"}},
     "mpi.shm.queue"},
    {"neighbours on different sockets",
     "osu_latency",
     {one_node, two_ranks, {"size", "1KiB"}, {"map_by", "socket"}},
     "map_by"},
    {"a bad collective algorithm",
     "osu_bcast",
     {{"size", "256KiB"}, {"mpi.collectives.bcast", "linear"}},
     "mpi.collectives.bcast"},
    {"a small TCP window",
     "osu_latency",
     {{"size", "256KiB"}, {"network.tcp.receive_buffer", "8KiB"}},
     "network.tcp.receive_buffer",
     healthy_ethernet},
    {"interrupt coalescing",
     "osu_latency",
     {{"size", "8"}, {"network.tcp.card.interrupt_gap", "200us"}},
     "network.tcp.card.interrupt_gap",
     healthy_ethernet},
};

const std::vector<Planted> in_a_sweep = {
    {"the eager limit",
     "osu_latency",
     {{"size", "256:8KiB"}, {"mpi.eager_limit", "2KiB"}},
     "mpi.eager_limit"},
    {"the eager limit on a node",
     "osu_latency",
     {one_node,
      two_ranks,
      {"size", "256:4KiB"},
      {"mpi.library", "openmpi-4.1"},
      {"mpi.shm.eager_limit", "1KiB"}},
     "mpi.shm.eager_limit"},
    {"the inline limit",
     "osu_latency",
     {{"size", "4:128"}, {"mpi.inline_limit", "64"}},
     "mpi.inline_limit"},
    {"the start of zero-copy sends",
     "osu_bw",
     {{"size", "256:4KiB"}, {"mpi.library", "openmpi-4.1-ucx"}, {"mpi.registration_cache", "0"}},
     "mpi.zero_copy_from"},
    {"a collective's switch-over",
     "osu_allreduce",
     {{"size", "64:1KiB"},
      {"mpi.collectives.allreduce", "[{size_below: 512, use: recursive-doubling}, {use: ring}]"}},
     "mpi.collectives.allreduce"},
    {"a switch-over at a rank count",
     "osu_allreduce",
     {{"size", "256"},
      {"nodes", "[2, 4, 8, 16]"},
      {"mpi.collectives.allreduce", "[{ranks_below: 8, use: recursive-doubling}, {use: ring}]"}},
     "mpi.collectives.allreduce"},
    {"buffers that outgrow the cache",
     "osu_latency",
     {one_node,
      two_ranks,
      {"size", "128KiB:2MiB"},
      {"nodes.memory.cache", "2MiB"},
      {"nodes.memory.uncached_copy_rate", "1GB/s"}},
     "nodes.memory.cache"},
    {"a send that relies on buffering",
     send_first,
     {{"mpi.eager_limit", "4KiB"}},
     "mpi.eager_limit"},
};

TEST_CASE("explain names each planted cause without being told") {
  for (const auto* cases : {&in_one_run, &in_a_sweep}) {
    for (const Planted& one : *cases) {
      INFO(one.what);
      CHECK(cause_key(explained(one.scenario, one.settings, one.platform)) == one.key);
    }
  }
}

TEST_CASE("a job that affords few trials still tries another algorithm") {
  CHECK(cause_key(explained("nodes: 510\nprogram: [bcast: {size: 16KiB}]", {},
                            "{nodes.count: 510, network.link: edr-4x, mpi.library: mpich-3}")) ==
        "mpi.collectives.bcast");
}

}  // namespace
}  // namespace weft
