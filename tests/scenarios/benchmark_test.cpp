#include "scenarios/benchmark.hpp"

#include <doctest/doctest.h>

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Approx;

const JobShape one_pair = {.nodes = 2, .per_node = 1, .ranks = 2};

double predict(const std::string& name, Bytes size, const JobShape& shape = one_pair,
               const TextSettings& parameters = {}) {
  static const Platform platform = Platform::load(Yaml::scalar("ddr-8x8"));
  return Benchmark::load(name, {}).predict(platform, shape, size, as_overrides(parameters));
}

TEST_CASE("a longer run changes no benchmark's figure by more than 3%") {
  for (const std::string name : {"osu_latency", "osu_bw", "osu_bibw", "osu_mbw_mr", "osu_multi_lat",
                                 "netpipe", "imb_pingpong", "imb_pingping", "imb_sendrecv",
                                 "imb_exchange", "imb_uniband", "imb_biband"}) {
    for (const Bytes size : {8_B, 4_KiB, 256_KiB}) {
      CAPTURE(name);
      CAPTURE(size.count());
      const double longer = predict(name, size, one_pair, {{"warmup", "20"}, {"iterations", "20"}});
      CHECK(predict(name, size) / longer == Approx(1).epsilon(0.015));
    }
  }
}

TEST_CASE("the ping-pong benchmarks all report half a round trip") {
  const Result trips = simulate_text(R"(
platform: ddr-8x8
nodes: 2
program:
  - repeat: 10000
    do:
      - if: rank == 0
        then: [send: {to: 1, size: 64}, recv: {from: 1}]
        else: [recv: {from: 0}, send: {to: 0, size: 64}])");
  for (const char* name : {"osu_latency", "osu_multi_lat", "netpipe", "imb_pingpong"}) {
    CHECK(predict(name, 64_B) == Approx(trips.report.time.in_microseconds() / 20000).epsilon(0.01));
    CHECK(Benchmark::load(name, {}).unit() == "us");
  }
}

TEST_CASE("bandwidths count every pair and direction") {
  const double one_way = predict("osu_bw", 1_MiB);
  CHECK(one_way == Approx(1048576 / predict("osu_latency", 1_MiB)).epsilon(0.05));
  const JobShape apart = {.nodes = 4, .per_node = 1, .ranks = 4};
  CHECK(predict("osu_mbw_mr", 1_MiB, apart) == Approx(2 * one_way).epsilon(0.01));
  CHECK(predict("imb_uniband", 1_MiB, apart) == Approx(2 * one_way).epsilon(0.01));
  CHECK(predict("imb_biband", 1_MiB, apart) ==
        Approx(2 * predict("osu_bibw", 1_MiB)).epsilon(0.01));
}

TEST_CASE(
    "if a poll takes all that has come, the two ways of a rendezvous in osu_bibw take turns") {
  const Platform platform = Platform::load(Yaml::scalar("gige-16"))
                                .with({{"mpi.library", Yaml::scalar("openmpi-4.1")},
                                       {"mpi.poll_batch", Yaml::scalar("0")}});
  const auto gain = [&](Bytes size) {
    return Benchmark::load("osu_bibw", {}).predict(platform, one_pair, size, {}) /
           Benchmark::load("osu_bw", {}).predict(platform, one_pair, size, {});
  };
  CHECK(gain(32_KiB) > 1.3);
  CHECK(gain(128_KiB) == Approx(1).epsilon(0.03));
}

TEST_CASE("a barrier in each iteration keeps osu_multi_lat's pairs in step") {
  // All eight then send the same way at once, and so take eight times as long as one.
  const JobShape eight_pairs = {.nodes = 2, .per_node = 8, .ranks = 16};
  const double in_step = predict("osu_multi_lat", 1_MiB, eight_pairs, {{"sync", "1"}});
  CHECK(in_step / (8 * 1048576 / predict("osu_bw", 1_MiB)) == Approx(1).epsilon(0.05));
  CHECK(predict("osu_multi_lat", 1_MiB, eight_pairs) < 0.8 * in_step);
}

TEST_CASE("rank 0's time stands for all in the releases that report it") {
  // The second pair's link is a quarter as fast.
  const Platform uneven =
      Platform::load(Yaml::scalar("ddr-8x8"))
          .with(as_overrides({{"network.degraded", "[{node: 1, link: ddr-1x}]"}}));
  for (const char* sync : {"0", "1"}) {
    const auto figure = [&](const char* name, const char* rank_0) {
      return Benchmark::load(name, {}).predict(uneven, {.nodes = 4, .per_node = 1, .ranks = 4},
                                               1_MiB,
                                               as_overrides({{"sync", sync}, {"rank_0", rank_0}}));
    };
    CHECK(figure("osu_mbw_mr", "1") == Approx(2 * predict("osu_bw", 1_MiB)).epsilon(0.02));
    CHECK(figure("osu_mbw_mr", "0") < 0.6 * figure("osu_mbw_mr", "1"));
    CHECK(figure("osu_multi_lat", "1") == Approx(predict("osu_latency", 1_MiB)).epsilon(0.02));
    CHECK(figure("osu_multi_lat", "0") > 1.6 * figure("osu_multi_lat", "1"));
  }
}

TEST_CASE("a benchmark knows its sizes and the shapes that it can run") {
  const std::vector<Point> sizes = Scenario::load("imb_pingpong", {}).points({});
  CHECK(sizes.size() == 24);
  CHECK(sizes.front().find("size").text() == "0");
  CHECK(parse_size(sizes.back().find("size").text(), {}) == 4_MiB);
  CHECK(Benchmark::is_builtin("osu_bw"));
  CHECK_FALSE(Benchmark::is_builtin("ddr-8x8"));
  CHECK_THROWS_WITH(predict("osu_latency", 8_B, {.nodes = 2, .per_node = 2, .ranks = 4}),
                    doctest::Contains("exactly 2 ranks"));
}

}  // namespace
}  // namespace weft
