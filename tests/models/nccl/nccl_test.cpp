#include <fmt/core.h>

#include "models/cluster_params.hpp"
#include "models/nccl/tuner.hpp"
#include "scenarios/benchmark.hpp"
#include "tests/support/property.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// A call takes 16 us to start. A step takes 1 us, and as long again to be seen; the one channel
/// moves 10 GB/s, and a GPU's links 100 GB/s.
constexpr const char* round_gpus = R"(
platform:
  nodes:
    count: 16
    cores_per_socket: 8
    bus: pcie5-x16
    gpus: {count: 8, model: h100-sxm, nvlink: {links: 10, rate: 10GB/s, efficiency: 1, latency: 1us}}
  network: {link: ndr-4x, adapter: connectx7, adapters: 8, topology: {kind: switch}}
  nccl:
    {launch: 5us, kernel_start: 10us, channel_start: 1us, max_channels: 1, algorithms: Ring,
     protocols: Simple, simple: {step: 1us, channel_rate: 10GB/s}, ll: {step: 1us, channel_rate: 10GB/s}}
nodes: 1
per_node: 4
program: )";

double round_microseconds(const std::string& program, const TextSettings& settings = {}) {
  const Result result = simulate_text(round_gpus + program, settings);
  REQUIRE_FALSE(result.report.hung);
  return result.report.time.in_microseconds();
}

std::string gpu_call(const std::string& name, const std::string& size) {
  return fmt::format("[{}: {{size: {}, library: nccl}}]", name, size);
}

Platform dgx(const TextSettings& settings = {}) {
  return Platform::load(Yaml::scalar("h100-ndr-rails")).with(as_overrides(settings));
}

/// In GB/s of the size.
double algbw(const char* benchmark, int nodes, const TextSettings& settings = {}) {
  const Bytes size = 4096_MiB;
  return static_cast<double>(size.count()) / 1e3 /
         Benchmark::load(benchmark, {}).predict(dgx(settings), {nodes, 8, 8 * nodes}, size);
}

std::string choice_for(Bytes size, int nodes, const TextSettings& settings = {}) {
  const Platform platform = dgx(settings);
  const Placement placement({nodes, 8, 8 * nodes}, platform.params().host);
  GpuGroups groups(GpuPaths(platform.params()), placement);
  const CollectiveCall call{.kind = Collective::allreduce, .size = size};
  return tune(platform.params(), groups.of(call), call).text();
}

TEST_CASE("a ring takes its steps one after another") {
  // Each of 4 GPUs has a share of 10,000 bytes, which takes 1 us. The last step only receives.
  CHECK(round_microseconds(gpu_call("allreduce", "40000")) == doctest::Approx(16 + 6 * 3 + 2));
  CHECK(round_microseconds(gpu_call("allgather", "10000")) == doctest::Approx(16 + 3 * 3 + 2));
  CHECK(round_microseconds(gpu_call("reduce_scatter", "40000")) == doctest::Approx(16 + 3 * 3 + 2));
  CHECK(round_microseconds(gpu_call("bcast", "10000")) == doctest::Approx(16 + 3 * 3 + 2));
  CHECK(round_microseconds(gpu_call("reduce", "10000")) == doctest::Approx(16 + 3 * 3 + 2));
}

TEST_CASE("LL is used as it lands, and takes twice its size of a link") {
  const TextSettings ll{{"NCCL_PROTO", "LL"}};
  CHECK(round_microseconds(gpu_call("bcast", "20000"), ll) == doctest::Approx(16 + 3 * 2 + 1 + 2));
  CHECK(round_microseconds(gpu_call("bcast", "20000"), {ll[0], {"nodes.gpus.nvlink.links", "1"}}) ==
        doctest::Approx(16 + 3 * 2 + 1 + 4));
}

TEST_CASE("a tree on one node is a chain, up and then down") {
  CHECK(round_microseconds(gpu_call("allreduce", "10000"),
                           {{"NCCL_ALGO", "Tree"}, {"nccl.tree_share", "1"}}) ==
        doctest::Approx(16 + 6 * 3 + 2));
}

TEST_CASE("NVLS moves one share more than the size, however many GPUs") {
  CHECK(
      round_microseconds(gpu_call("allreduce", "4MB"), {{"NCCL_ALGO", "NVLS"},
                                                        {"nodes.gpus.nvswitch.reduction", "0.5"},
                                                        {"nodes.gpus.nvswitch.latency", "20us"}}) ==
      doctest::Approx(16 + 20 + 4 + 5e6 / 50e3));
}

TEST_CASE("GPUs that are joined directly have only their own links to each other") {
  const std::string send =
      "[{if: rank == 0, then: [send: {to: 1, size: 30000, library: nccl}]},"
      " {if: rank == 1, then: [recv: {from: 0, library: nccl}]}]";
  TextSettings settings{{"nodes.gpus.nvlink.links", "3"}, {"nccl.simple.channel_rate", "100GB/s"}};
  CHECK(round_microseconds(send, settings) == doctest::Approx(16 + 1 + 1 + 1));
  settings.emplace_back("nodes.gpus.count", "4");
  CHECK(round_microseconds(send, settings) == doctest::Approx(16 + 1 + 3 + 1));
}

TEST_CASE("a call runs behind computing, and a communicator's calls run in order") {
  const std::string call = "iallreduce: {size: 40000, library: nccl}";
  CHECK(round_microseconds(fmt::format("[{}, compute: 100us, waitall]", call)) ==
        doctest::Approx(105).epsilon(0.001));
  CHECK(round_microseconds(fmt::format("[{0}, {0}, waitall]", call)) ==
        doctest::Approx(5 + 2 * 31));
}

TEST_CASE("a plugin's handshake starts one byte past its limit") {
  const auto time = [](const char* size) {
    return round_microseconds(gpu_call("bcast", size),
                              {{"nodes", "2"}, {"per_node", "1"}, {"nccl.net.handshake", "50us"}});
  };
  CHECK(time("4097") - time("4096") == doctest::Approx(50).epsilon(0.01));
  CHECK(time("4096") - time("4095") < 0.1);
}

TEST_CASE("the library chooses by its own estimates") {
  CHECK(choice_for(8_B, 1) == "Ring LL on 1 channel");
  CHECK(choice_for(1024_MiB, 1) == "NVLS Simple on 24 channels");
  CHECK(choice_for(1024_MiB, 1, {{"nccl.version", "2.14.3"}}) == "Ring Simple on 24 channels");
  CHECK(choice_for(4_KiB, 64) == "Tree LL on 1 channel");
  CHECK(choice_for(8192_MiB, 16) == "Ring Simple on 16 channels");
  CHECK(choice_for(1024_MiB, 16, {{"NCCL_COLLNET_ENABLE", "1"}}) ==
        "CollNet Simple on 16 channels");
  const TextSettings simple{{"NCCL_ALGO", "^nvls,Tree"}, {"NCCL_PROTO", "^LL,LL128"}};
  CHECK(choice_for(64_KiB, 1, simple) == "Ring Simple on 2 channels");
  CHECK(choice_for(64_KiB - 1_B, 1, simple) == "Ring Simple on 1 channel");
}

TEST_CASE("long messages are held to what the adapters carry") {
  const auto near = [](double rate) { return doctest::Approx(rate).epsilon(0.08); };
  const std::pair<std::string, std::string> ring{"NCCL_ALGO", "Ring"};
  // An NDR adapter carries 48 GB/s of data, and a ring 62/32 of the size.
  CHECK(algbw("nccl_allreduce", 4, {ring, {"NCCL_IB_HCA", "mlx5_0,mlx5_1"}}) == near(96 / 1.9375));
  CHECK(algbw("nccl_allreduce", 4, {ring, {"NCCL_IB_DISABLE", "1"}}) == near(8 * 2.5 / 1.9375));
  // Staged data crosses a link of 63 GB/s, used to 82%, twice.
  CHECK(algbw("nccl_allreduce", 4, {ring, {"NCCL_NET_GDR_LEVEL", "LOC"}}) ==
        near(8 * 25.83 / 1.9375));
  CHECK(algbw("nccl_alltoall", 4) == near(48 / 0.75));
  CHECK(algbw("nccl_sendrecv", 2, {{"NCCL_NCHANNELS_PER_NET_PEER", "4"}}) == near(48));
  const std::pair<std::string, std::string> two{"NCCL_IB_HCA", "2"};
  CHECK(algbw("nccl_allreduce", 2, {two, {"NCCL_ALGO", "Tree"}}) == near(96));
  CHECK(algbw("nccl_allreduce", 8, {two, {"NCCL_ALGO", "CollNet"}, {"NCCL_COLLNET_ENABLE", "1"}}) ==
        near(96));
}

TEST_CASE("a GPU sends no faster than its own link, however many adapters read it") {
  // Packets of 256 bytes leave 91% of the link's 20 GB/s.
  CHECK(algbw("nccl_allreduce", 4, {{"NCCL_ALGO", "Ring"}, {"nodes.gpus.pcie.rate", "20GB/s"}}) ==
        doctest::Approx(8 * 18.3 / 1.9375).epsilon(0.08));
}

TEST_CASE("a message one byte longer than its receive is refused") {
  const auto into = [](int capacity) {
    return round_microseconds(
        fmt::format("[{{if: rank == 0, then: [send: {{to: 1, size: 9, library: nccl}}]}},"
                    " {{if: rank == 1, then: [recv: {{from: 0, size: {}, library: nccl}}]}}]",
                    capacity));
  };
  CHECK(into(9) > 0);
  CHECK_THROWS_AS(into(8), InputError);
}

TEST_CASE("two long sends that wait for each other hang once their slots are full") {
  const Result result =
      simulate_text(round_gpus + std::string("[send: {to: 1 - rank, size: 64MiB, library: nccl}]"),
                    {{"per_node", "2"}});
  CHECK(result.report.hung);
  CHECK(result.report.time > 16_us + result.report.bytes / 2 / Rate::bytes_per_second(100e9));
}

TEST_CASE("naming one adapter more than a node has draws a notice") {
  CHECK(dgx({{"NCCL_IB_HCA", "8"}}).notices().empty());
  CHECK(dgx({{"NCCL_IB_HCA", "9"}}).notices().at(0) == Has{"names 9 adapters, but a node has 8"});
}

TEST_CASE("every call ends on any job, and its few steps take about as long as all of them") {
  for_all(40, [] {
    constexpr std::array calls{"allreduce", "allgather", "reduce_scatter",
                               "alltoall",  "bcast",     "reduce"};
    constexpr std::array algorithms{"all", "Ring", "Tree", "NVLS,NVLSTree"};
    const int nodes = between("nodes", 1, 7);
    const int per_node = between("per node", 1, 8);
    const int size = 1 << between("log size", 0, 19);
    const std::string program =
        gpu_call(calls[static_cast<std::size_t>(between("call", 0, 5))], std::to_string(size));
    TextSettings settings{
        {"nodes", std::to_string(nodes)},
        {"per_node", std::to_string(per_node)},
        {"ranks", std::to_string(nodes * per_node - between("empty", 0, per_node - 1))},
        {"network.adapters", std::to_string(between("adapters", 1, 8))},
        {"NCCL_MAX_NCHANNELS", "32"},
        {"NCCL_PROTO", "all"},
        {"NCCL_ALGO", algorithms[static_cast<std::size_t>(between("algorithm", 0, 3))]}};
    const Result few = simulate_text(round_gpus + program, settings);
    settings.emplace_back("network.granularity", "packet");
    const Result all = simulate_text(round_gpus + program, settings);
    RC_ASSERT(!few.report.hung && !all.report.hung);
    RC_ASSERT(std::abs(ratio(few.report.time, all.report.time) - 1) < 0.2);
  });
}

TEST_CASE("a hang names the rank that has not made its call") {
  const Result result = simulate_text(
      round_gpus + fmt::format("[{{if: rank != 2, then: {}}}]", gpu_call("allreduce", "1MiB")));
  REQUIRE(result.report.hung);
  CHECK(result.report.hang.stuck.front().reason == "rank 2 has not started the same collective");
  const auto both_send_first = [](const char* size) {
    return simulate_text(round_gpus +
                         fmt::format("[send: {{to: rank ^ 1, size: {}, library: nccl}},"
                                     " recv: {{from: rank ^ 1, library: nccl}}]",
                                     size))
        .report.hang.cycle;
  };
  CHECK(both_send_first("4MiB").empty());
  CHECK(both_send_first("4MiB + 1") == std::vector{0, 1});
}

TEST_CASE("GPUs and settings that cannot be are refused") {
  const auto refusal = [](const TextSettings& settings,
                          const std::string& step = "allreduce: {size: 8, library: nccl}") {
    return refusal_of(round_gpus + ("[" + step + "]"), settings);
  };
  CHECK(refusal({{"per_node", "9"}}) == Has{"test.yaml:", "--per-node 8"});
  CHECK(refusal({{"nodes.gpus.count", "12"}}) == Has{"at most 8"});
  CHECK(refusal({{"nodes.gpus.count", "0"}}) == Has{"at least 1"});
  CHECK(refusal({{"nodes.gpus.model", "h100"}}) == Has{"h100-sxm"});
  CHECK(refusal({{"nccl.version", "1.3"}}) == Has{"from 2.8"});
  CHECK(refusal({{"nccl.version", "2.8"}}) == Has{"older than h100-sxm"});
  CHECK(refusal({{"NCCL_ALGO", "Rnig"}}) == Has{"Ring"});
  CHECK(refusal({{"NCCL_ALGO", "NVLS"}, {"nodes.gpus.model", "a100-sxm"}}) == Has{"NVLS needs"});
  CHECK(refusal({{"NCCL_ALGO", "CollnetDirect"}}) == Has{"NCCL_COLLNET_ENABLE"});
  CHECK(refusal({}, "recv: {from: any, library: nccl}") == Has{"test.yaml:", "any rank"});
  CHECK(refusal({}, "barrier: {library: nccl}") == Has{"test.yaml:", "library"});
  CHECK(refusal_of("platform: ddr-8x8\nprogram: " + gpu_call("bcast", "8")) ==
        Has{"test.yaml:2", "has none"});
  CHECK(refusal_of("platform: ddr-8x8\nprogram: [barrier]", {{"NCCL_ALGO", "Ring"}}) ==
        Has{"no GPUs"});
}

TEST_CASE("fitted values go with their GPU, and a platform without any shows none of their keys") {
  const Platform fitted = Platform::load(dgx().with_fitted({{"nccl.launch", 9e-6}}).to_file());
  CHECK(fitted.params().nccl.launch == 9_us);
  CHECK(fitted.with(as_overrides({{"nodes.gpus.model", "b200"}})).params().nccl.launch == 5_us);
  for (const ResolvedValue& value : Platform::load(Yaml::scalar("ndr-fat-tree")).values())
    CHECK_FALSE((value.key.starts_with("nccl") || value.key.starts_with("nodes.gpus")));
}

}  // namespace
}  // namespace weft
