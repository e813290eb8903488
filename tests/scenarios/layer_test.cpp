#include <doctest/doctest.h>

#include <algorithm>

#include "input/documents.hpp"
#include "scenarios/benchmark.hpp"
#include "tests/support/round_cluster.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

const JobShape two_ends = {.nodes = 2, .per_node = 1, .ranks = 2};

doctest::Approx within(double share, double value) {
  return doctest::Approx(value).epsilon(share).scale(0);
}

Platform named_platform(const std::string& name, const TextSettings& settings = {}) {
  return Platform::load(Yaml::scalar(name)).with(as_overrides(settings));
}

double figure_on(const Platform& platform, const std::string& name, Bytes size,
                 const TextSettings& settings = {}, const JobShape& shape = two_ends) {
  return Benchmark::load(name, {}).predict(platform, shape, size, as_overrides(settings));
}

/// On the cluster of round numbers, whose link carries a byte a nanosecond and whose bus two.
double round_figure(const std::string& name, Bytes size, const TextSettings& settings = {}) {
  static const Platform platform =
      Platform::load(Yaml::parse(round_scenario("[]"), "round.yaml").require("platform"));
  return figure_on(platform, name, size, settings);
}

double round_nanoseconds(const std::string& name, Bytes size) {
  return 1000 * round_figure(name, size);
}

TEST_CASE("a write and a send take what their hardware does, with no header, copy or handshake") {
  // The call and the post, the inline copy, the doorbell, the adapters, the fetch of 64 bytes and a
  // descriptor, the wire, the switch, the way to memory, and the poll.
  const double write = 40 + 64 + 100 + 1200 + 64 + (64 + 28 + 16) + 100 + (32 + 100) + 10;
  CHECK(round_nanoseconds("ib_write_lat", 64_B) == within(0.002, write));
  // No address on the wire, but a completion to write, and a receive to post again.
  CHECK(round_nanoseconds("ib_send_lat", 64_B) == within(0.002, write - 16 + 32 + 30));
}

TEST_CASE("a read is a request and its answer, and is not halved") {
  const double request = 40 + 100 + 1200 + 32 + (28 + 16) + 100;
  const double answer = 400 + (200 + 300) + 1200 + 64 + (64 + 28) + 100 + (64 + 100) + 10;
  CHECK(round_nanoseconds("ib_read_lat", 64_B) == within(0.002, request + answer));
}

TEST_CASE("perftest's inline limits put a step after 220 bytes in a write, and 236 in a send") {
  for (const auto& [name, limit] : {std::pair{"ib_write_lat", 220}, {"ib_send_lat", 236}}) {
    const auto step_after = [name = name](int size) {
      return round_nanoseconds(name, Bytes(size + 1)) - round_nanoseconds(name, Bytes(size));
    };
    CHECK(step_after(limit - 1) < 10);
    // A fetch across the bus and back, in place of the core's copy.
    CHECK(step_after(limit) == within(0.04, 200 + 300 - limit));
  }
}

TEST_CASE("a stream of long messages fills the link, less the headers of the MTU in force") {
  for (const char* name : {"ib_write_bw", "ib_send_bw", "ib_read_bw"}) {
    CAPTURE(name);
    CHECK(round_figure(name, 1_MiB) == within(0.002, 1000.0 * 2048 / 2076));
    CHECK(round_figure(name, 1_MiB, {{"network.adapter.mtu", "512"}}) ==
          within(0.002, 1000.0 * 512 / 540));
    CHECK(round_figure(name, 1_MiB, {{"mtu", "4096"}}) == within(0.002, 1000.0 * 4096 / 4124));
    CHECK(round_figure(name, 1_MiB, {{"bidirectional", "1"}}) ==
          within(0.01, 2000.0 * 2048 / 2076));
  }
}

TEST_CASE("no stream is faster than its link, even where the core only just keeps up") {
  const Platform edr = named_platform("edr-fat-tree");
  for (const char* name : {"ib_write_bw", "ib_read_bw", "ucx_tag_bw", "ucx_put_bw"}) {
    for (const Bytes size : {2_KiB, 3_KiB, 4_KiB, 8_KiB}) CHECK(figure_on(edr, name, size) < 12500);
  }
}

TEST_CASE("short messages go at the pace of the one core, however many queue pairs it has") {
  // A post, and the calls that post and reap it: a microsecond in all.
  for (const char* pairs : {"1", "4"}) {
    CHECK(round_figure("ib_write_bw", 8_B,
                       {{"network.adapter.post_time", "940ns"}, {"queue_pairs", pairs}}) ==
          within(0.01, 8));
  }
}

TEST_CASE("several queue pairs pass what one can send") {
  for (const char* name : {"ib_write_bw", "ib_read_bw"}) {
    for (const int pairs : {1, 2, 4}) {
      CHECK(round_figure(name, 1_MiB,
                         {{"network.adapter.stream_rate", "50MB/s"},
                          {"queue_pairs", std::to_string(pairs)}}) == within(0.02, 50 * pairs));
    }
  }
}

TEST_CASE("with a depth of one, a stream of reads is their latency") {
  CHECK(round_figure("ib_read_bw", 64_B, {{"tx_depth", "1"}}) ==
        within(0.01, 64 / round_figure("ib_read_lat", 64_B)));
}

TEST_CASE("iperf3 gives TCP's payload, and heeds the socket's buffers but not a library's") {
  const Platform gigabit = named_platform("gige-16");
  const double payload = 125.0 * 1448 / 1538;
  CHECK(figure_on(gigabit, "iperf3", 128_KiB) == within(0.01, payload));
  CHECK(figure_on(gigabit, "iperf3", 128_KiB, {{"streams", "3"}}, {2, 3, 6}) ==
        within(0.02, payload));

  const Platform fast = named_platform("100gbe-64");
  const double plain = figure_on(fast, "iperf3", 128_KiB);
  CHECK(figure_on(fast, "iperf3", 128_KiB, {{"network.tcp.receive_buffer", "16KiB"}}) < plain / 2);
  CHECK(figure_on(fast, "iperf3", 128_KiB, {{"btl_tcp_rcvbuf", "16384"}}) == plain);
  CHECK(figure_on(fast, "iperf3", 128_KiB, {{"mpi.library", "lam-6.5"}}) == plain);
}

TEST_CASE("nothing of the library moves a benchmark without MPI, and the hardware does") {
  const Platform plain = named_platform("edr-fat-tree");
  const Platform tuned = named_platform("edr-fat-tree", {{"mpi.library", "mvapich2-2.3"},
                                                         {"MV2_IBA_EAGER_THRESHOLD", "1024"},
                                                         {"mpi.mtu", "256"},
                                                         {"mpi.registration_cache", "0"}})
                             .with_fitted({{"mpi.call_overhead", 1e-6}})
                             .with(as_overrides({{"mpi.wait", "block"}}))
                             .with_fitted({{"mpi.send_overhead", 1e-6}});
  int found = 0;
  for (const Builtin& builtin : builtins()) {
    const std::string name(builtin.name);
    if (builtin.kind != "benchmark" || Benchmark::load(name, {}).uses_mpi()) continue;
    CAPTURE(name);
    ++found;
    const double figure = figure_on(plain, name, 256_KiB);
    CHECK(figure_on(tuned, name, 256_KiB) == figure);
    const bool is_rate = Benchmark::load(name, {}).unit() == "MB/s";
    for (const auto& change : TextSettings{{"network.link", "edr-1x"},
                                           {"nodes.bus", "pcie3-x1"},
                                           {"network.degraded", "[{node: 1, link: edr-1x}]"}}) {
      const double ratio = figure_on(plain, name, 256_KiB, {change}) / figure;
      CHECK((is_rate ? 1 / ratio : ratio) > 1.05);
    }
  }
  CHECK(found == 15);
}

TEST_CASE("a far card adds its detour at both ends") {
  const TextSettings far{{"nodes.bus.far", "all"}, {"nodes.bus.far_latency", "300ns"}};
  CHECK(round_figure("ib_send_lat", 8_B, far) - round_figure("ib_send_lat", 8_B) ==
        within(0.001, 0.6));
}

TEST_CASE("a setting of MPI, and TCP on another fabric's links, each draw a notice") {
  const auto says = [](const char* name, const TextSettings& settings, const char* words) {
    const Result result = Benchmark::load(name, {}).run(named_platform("edr-fat-tree"), two_ends,
                                                        128_KiB, as_overrides(settings));
    return std::ranges::any_of(result.report.notices, [&](const std::string& notice) {
      return notice.find(words) != std::string::npos;
    });
  };
  CHECK(says("ib_send_lat", {{"UCX_RNDV_THRESH", "1"}}, "UCX_RNDV_THRESH has no effect"));
  CHECK_FALSE(says("ib_send_lat", {}, "no effect"));
  CHECK(says("iperf3", {}, "uses TCP on the links of edr-fat-tree"));
}

TEST_CASE("a layer that the network lacks, or that is misspelt, is refused with the cause") {
  const auto refusal = [](const std::string& platform, const std::string& layer) {
    return doctest::String(
        refusal_of("platform: " + platform + "\nnodes: 2\nprogram: [barrier]\nlayer: " + layer)
            .c_str());
  };
  using doctest::Contains;
  CHECK(refusal("gige-16", "verbs") == Contains("needs InfiniBand or RoCE, but gige-16 runs TCP"));
  CHECK(refusal("gige-16", "{name: ucx, verb: write}") == Contains("need InfiniBand or RoCE"));
  CHECK(refusal("ddr-8x8", "verb") == Contains("'verbs'"));
  CHECK(refusal("ddr-8x8", "{name: verbs, inline: 8}") == Contains("only on a verb"));
  CHECK(refusal("ddr-8x8", "{name: verbs, verb: send, mtu: 255}") == Contains("at least 256"));
}

}  // namespace
}  // namespace weft
