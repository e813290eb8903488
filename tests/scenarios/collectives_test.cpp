#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <string>

#include "models/collectives/algorithms.hpp"
#include "tests/scenarios/traces/replaying.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

Result run_builtin(const std::string& name, const TextSettings& settings) {
  const Scenario scenario = Scenario::load(name, {});
  const Point point = scenario.points(as_overrides(settings)).front();
  Result result = simulate(Platform::load(scenario.platform(point)), scenario, point);
  REQUIRE_FALSE(result.report.hung);
  return result;
}

/// On up to 32 ranks, four to a node.
Result run_on(int ranks, const std::string& name, TextSettings settings = {}) {
  settings.insert(settings.end(), {{"ranks", std::to_string(ranks)}, {"per_node", "4"}});
  return run_builtin(name, settings);
}

double figure(const Result& result) {
  return result.metrics.at(0).value;
}

constexpr std::array patterns = {
    "halo-2d",        "halo-3d", "fft-transpose",     "wavefront", "conjugate-gradient",
    "master-workers", "incast",  "random-permutation"};

TEST_CASE("a collective's messages are those of its algorithm") {
  const auto messages = [](const std::string& step, int ranks) {
    const std::string text = "platform: ddr-8x8\nper_node: 2\nprogram: [" + step + "]";
    return simulate_text(text, {{"ranks", std::to_string(ranks)}}).report.messages;
  };
  CHECK(messages("allreduce: {size: 4KiB, algorithm: recursive-doubling}", 11) == 3 + 8 * 3 + 3);
  CHECK(messages("bcast: {size: 1MiB, root: 5, algorithm: pipeline}", 9) == 16 * 8);
  CHECK(messages("alltoall: {size: 64KiB, algorithm: bruck}", 6) == 6 * 3);
  CHECK(messages("alltoallv: {size: peer * 8KiB}", 5) == 4 * 4);
  CHECK(messages("alltoallv: {size: peer * 8KiB, algorithm: pairwise}", 5) == 5 * 4);
  CHECK(messages("gather: {size: 64KiB, algorithm: linear-sync}", 5) == 4 * 3);
}

TEST_CASE("a bcast through a shared buffer waits for a flag and a line, and sends nothing") {
  const auto run = [](const char* latency) {
    return simulate_text(
        "platform: edr-fat-tree\nranks: 2\nper_node: 2\nmap_by: socket\n"
        "program: [bcast: {size: 64, algorithm: shared-buffer}]",
        {{"nodes.memory.cross_socket.latency", latency}});
  };
  CHECK(run("1us").report.messages == 0);
  CHECK(run("3us").report.time - run("1us").report.time == 2_us + 1_us);
}

TEST_CASE("several threads of a rank may wait for the same flag") {
  for (const std::string step : {"barrier: {", "bcast: {size: size, ", "reduce: {size: size, ",
                                 "allreduce: {size: size, "}) {
    for (const std::string size : {"8", "100KiB"}) {
      INFO(step, size);
      const std::string text =
          "platform: hdr-fat-tree\nnodes: 1\nper_node: 6\nthreads: 3\nparams: {size: 8}\n"
          "program: [{repeat: 6, do: [" +
          step + "algorithm: shared-buffer}]}]";
      CHECK_FALSE(simulate_text(text, {{"size", size}}).report.hung);
    }
  }
}

TEST_CASE("a writer runs ahead of a late reader only until the shared cells are full") {
  const auto waits = [](const std::string& step, int late, int writer, int calls) {
    const Result result = simulate_text(
        fmt::format("platform: hdr-fat-tree\nnodes: 1\nper_node: 4\nprogram:\n"
                    "  - {{if: rank == {}, then: [compute: 100ms]}}\n"
                    "  - {{time: t, do: [{{repeat: {}, do: [{}, algorithm: shared-buffer}}]}}]}}\n"
                    "metrics: {{writer: {{value: 'elapsed(t, {})', unit: ms}}}}",
                    late, calls, step, writer),
        {});
    REQUIRE_FALSE(result.report.hung);
    return result.report.time < 200_ms && figure(result) > 0.9 * 100;
  };
  // There are four cells of 8 KiB.
  for (const auto& [size, fit] :
       {std::pair("8", 4), std::pair("8192", 4), std::pair("8193", 2), std::pair("32KiB", 1)}) {
    for (const int calls : {fit, fit + 1, 1000}) {
      const std::string bytes = size;
      INFO(calls, " calls of ", bytes);
      CHECK(waits(fmt::format("bcast: {{root: 1, size: {}", bytes), 3, 1, calls) == (calls > fit));
      CHECK(waits(fmt::format("reduce: {{root: 1, size: {}", bytes), 1, 3, calls) == (calls > fit));
    }
  }
}

TEST_CASE("shared cells pass between calls of any root and size") {
  std::string text = "platform: hdr-fat-tree\nnodes: 1\nper_node: 7\nprogram:\n";
  for (int call = 0; call < 60; ++call) {
    text += fmt::format(
        "  - {{if: rank == {}, then: [compute: 50us]}}\n"
        "  - {}: {{root: {}, size: {}, algorithm: shared-buffer}}\n",
        call * 3 % 7, call % 5 < 3 ? "bcast" : "reduce", call / 4 % 7, 4 + call * 7000 % 50000);
  }
  CHECK_FALSE(simulate_text(text, {}).report.hung);
}

TEST_CASE("two long temporaries are faulted in on each call, but for what malloc keeps") {
  const auto extra = [](const std::string& step) {
    const auto time = [&](const char* frees) {
      return simulate_text(
                 "platform: edr-fat-tree\nranks: 2\nper_node: 1\nprogram: [" + step + "]",
                 {{"mpi.collectives.frees_temporaries", frees}, {"nodes.kernel.page_fault", "1us"}})
          .report.time;
    };
    return (time("true") - time("false")).in_seconds();
  };
  const std::string halving = ", algorithm: recursive-halving}";
  CHECK(extra("reduce_scatter: {size: 262143" + halving) == 0);
  CHECK(extra("reduce_scatter: {size: 256KiB" + halving) * 1e6 ==
        doctest::Approx((2 * 256 - 128) / 4.0).epsilon(0.02));
  CHECK(extra("allreduce: {size: 1MiB, algorithm: rabenseifner}") == 0);
}

TEST_CASE(
    "collective benchmarks finish under each family of rules, and take longer for more bytes") {
  for (std::size_t i = 0; i <= static_cast<std::size_t>(Collective::scatter); ++i) {
    const auto kind = static_cast<Collective>(i);
    for (const std::string tool : {"osu_", "imb_"}) {
      for (const std::string library :
           {"mvapich-0.9.7", "mvapich2-2.3", "openmpi-4.0", "openmpi-4.1-ucx", "openmpi-5",
            "mpich-4", "cray-mpich-8", "intel-mpi-2021"}) {
        const std::string name = tool + name_of(kind);
        INFO(name, " under ", library);
        const auto at = [&](const std::string& size) {
          return figure(
              run_on(6, name, {{"size", size}, {"mpi.library", library}, {"warmup", "1"}}));
        };
        const double shortest = at("4");
        CHECK(shortest > 0);
        if (kind != Collective::barrier) CHECK(at("128KiB") > 4 * shortest);
      }
    }
  }
}

JobReport run_under(const std::string& library, int nodes, const std::string& program,
                    TextSettings settings = {}) {
  settings.insert(settings.end(), {{"mpi.library", library}, {"nodes", std::to_string(nodes)}});
  return simulate_text("platform: edr-fat-tree\nprogram: " + program, settings).report;
}

TEST_CASE("an alltoallv sends nothing for an empty block, however far apart the ranks enter it") {
  const std::string program = R"(
  - let: {next: (rank + 1) % ranks}
  - repeat: 3
    do:
      - compute: (rank * 5 % 8) * 1us
      - alltoallv: {size: 64KiB * (peer == next)})";
  for (const std::string library : {"openmpi-4.1", "mpich-3"}) {
    const JobReport report = run_under(library, 8, program);
    CHECK_FALSE(report.hung);
    CHECK(report.messages == 3 * 8);
    CHECK(report.receives.posted == 3 * 8);
  }
  CHECK(run_under("openmpi-4.0", 8, program).messages == 3 * 56);
}

TEST_CASE("a library's choice takes as long as the algorithm that it stands for") {
  const auto same = [](const std::string& library, int nodes, const std::string& step,
                       const std::string& algorithm, const TextSettings& settings = {}) {
    INFO(library, " ", step);
    CHECK(
        run_under(library, nodes, "[" + step + "}]", settings).time ==
        run_under(library, nodes, "[" + step + ", algorithm: " + algorithm + "}]", settings).time);
  };
  same("mpich-3", 4, "bcast: {size: 1MiB", "scatter-ring", {{"per_node", "4"}});
  same("openmpi-1.6", 16, "alltoall: {size: 512", "linear");
  same("openmpi-1.6", 16, "alltoall: {size: 2500", "linear");
  same("openmpi-4.1", 32, "alltoallv: {size: 64", "linear");
  same("openmpi-4.1", 128, "alltoall: {size: 1KiB", "linear");
}

TEST_CASE("Open MPI 4.1's chain is one line of ranks") {
  const std::string relay = R"(
  - {if: rank > 0, then: [recv: {from: rank - 1, buffer: data}]}
  - {if: rank < 3, then: [send: {to: rank + 1, size: 1MiB, buffer: data}]})";
  const JobReport bcast = run_under("openmpi-4.1-ucx", 4, "[bcast: {size: 1MiB}]");
  CHECK(bcast.messages == 3);
  CHECK(ratio(bcast.time, run_under("openmpi-4.1-ucx", 4, relay).time) ==
        doctest::Approx(1).epsilon(0.02));
}

/// A recording in which `line_of(rank)` is each rank's calls.
template <class LineOf>
Result replay_under(const std::string& library, int ranks, LineOf line_of) {
  Scratch scratch;
  for (int rank = 0; rank < ranks; ++rank) {
    scratch.write(fmt::format("run/rank-{}.calls", rank),
                  fmt::format("format: 1\nrank: {}\nranks: {}\n{}\n0 finalize\nend\n", rank, ranks,
                              line_of(rank)));
  }
  return replay_of(scratch.path("run"), {{"platform", "edr-fat-tree"}, {"mpi.library", library}});
}

TEST_CASE("a replay runs each collective as the library would") {
  const auto messages = [](const std::string& library, int ranks, const std::string& line) {
    return replay_under(library, ranks, [&](int) { return "0 " + line; }).report.messages;
  };
  CHECK(messages("openmpi-4.1", 8, "scan 0 8") == 7);
  CHECK(messages("openmpi-4.1", 8, "exscan 0 8") == 7);
  CHECK(messages("mpich-3", 8, "scan 0 8") == 24);
  CHECK(messages("openmpi-4.1", 8, "reduce_scatter_block 0 524288") == 7 + 7);
  CHECK(messages("openmpi-4.1", 8, "reduce_scatter 0 4194304") == 8 * 7);
  CHECK(messages("openmpi-4.1", 16, "allgatherv 0 1024") == 15 + 15);
  CHECK(messages("openmpi-4.0", 16, "allgatherv 0 1024") == 16 * 4);
  CHECK(messages("openmpi-4.1", 8, "allreduce 0 8 nonblocking") == 7 + 7);
  CHECK(messages("openmpi-4.1", 8, "allreduce 0 8") == 8 * 3);
  CHECK(messages("openmpi-4.1", 8, "allreduce 0 65536 element 8 in_place nonblocking") == 7 + 7);
  CHECK(messages("openmpi-4.1", 32, "allreduce 0 128 element 8") == 31 + 31);
  CHECK(messages("openmpi-4.1", 8, "allgather 0 8 nonblocking") == 8 * 7);

  std::string actions;
  for (int rank = 0; rank < 8; ++rank)
    actions += fmt::format("{0} scan 1 0 0\n{0} exscan 1 0 0\n", rank);
  CHECK(replay_text("scans.ti", actions, {{"mpi.library", "openmpi-4.1"}}).report.messages ==
        7 + 7);
}

TEST_CASE("in a recorded alltoallv a rank does not wait for one that sends it nothing") {
  // Rank 0 is late for the call, and rank 1 has as much to do after it.
  const std::array<std::string, 2> lines = {"10000000 alltoallv 0 0 0 from 0 0",
                                            "0 alltoallv 0 0 0 from 0 0\n10000000 poll"};
  const auto line_of = [&](int rank) { return lines.at(static_cast<std::size_t>(rank)); };
  CHECK(replay_under("mpich-3", 2, line_of).report.time.in_microseconds() ==
        doctest::Approx(10000).epsilon(0.01));
  CHECK(replay_under("openmpi-4.0", 2, line_of).report.time.in_microseconds() ==
        doctest::Approx(20000).epsilon(0.01));
}

TEST_CASE("OSU reports the mean over the ranks and IMB the slowest") {
  const TextSettings relay = {{"size", "64KiB"}, {"algorithm", "pipeline"}, {"nodes", "8"}};
  // Along a chain of 8, rank r returns after r + 1 hops and the last after 7: a mean of 35/8.
  CHECK(figure(run_builtin("osu_bcast", relay)) / figure(run_builtin("imb_bcast", relay)) ==
        doctest::Approx(35.0 / 8 / 7).epsilon(0.05).scale(0));
}

TEST_CASE("a rank that is late to a barrier leaves it first, and waits twice as long in the call") {
  const auto time = [](const char* skew) {
    return figure(run_builtin("imb_allreduce", {{"size", "8"},
                                                {"nodes", "8"},
                                                {"algorithm", "recursive-doubling"},
                                                {"sync_algorithm", "recursive-doubling"},
                                                {"network.adapter.latency", "100us"},
                                                {"skew", skew}}));
  };
  CHECK(time("0") == doctest::Approx(3 * 100).epsilon(0.04).scale(0));
  CHECK(time("1") == doctest::Approx((3 + 6) * 100 / 2.0).epsilon(0.04).scale(0));
}

TEST_CASE("the settings of older IMB releases change what is sent") {
  const TextSettings once = {{"size", "1KiB"},
                             {"warmup", "0"},
                             {"iterations", "1"},
                             {"algorithm", "pairwise"},
                             {"skew", "0"}};
  const auto with = [&](const char* key, const char* value) {
    TextSettings settings = once;
    settings.emplace_back(key, value);
    return run_on(4, "imb_reduce_scatter", settings).report;
  };
  CHECK(with("whole_vector", "0").bytes == 1_KiB * 4 * 3);
  CHECK(with("whole_vector", "1").bytes == 1_KiB * 3);
  CHECK(with("sync", "1").messages - with("sync", "0").messages == 4 * 2);
}

TEST_CASE("every pattern finishes on any number of ranks, with no sweep and no need of buffering") {
  for (const std::string name : patterns) {
    CHECK(Scenario::load(name, {}).points().size() == 1);
    for (const int ranks : {1, 2, 3, 7, 12, 27}) {
      for (const std::string scaling : {"weak", "strong"}) {
        INFO(name, " on ", ranks, " ranks, ", scaling);
        const Result result =
            run_on(ranks, name, {{"scaling", scaling}, {"size", "256KiB"}, {"work", "1us"}});
        CHECK(figure(result) > 0);
        CHECK(result.report.unmatched.empty());
      }
    }
  }
}

TEST_CASE("patterns send the messages that their grids imply") {
  const auto messages = [](const std::string& name, int ranks, TextSettings settings = {}) {
    settings.emplace_back("steps", "1");
    return run_on(ranks, name, settings).report.messages;
  };
  CHECK(messages("halo-2d", 12) == 12 * 4);
  CHECK(messages("halo-2d", 12, {{"periodic", "0"}}) == 2 * (3 * 3 + 4 * 2));  // 4 by 3
  CHECK(messages("halo-3d", 12) == 12 * 6);
  CHECK(messages("halo-3d", 7) == 7 * 2);
  CHECK(messages("wavefront", 12, {{"blocks", "2"}}) == 4 * 2 * (3 * 3 + 4 * 2));
  CHECK(messages("conjugate-gradient", 8) == 8 * 6 + 2 * 8 * 3);
  CHECK(messages("fft-transpose", 12) == 12 * (3 + 2));
  CHECK(messages("fft-transpose", 12, {{"rows", "1"}}) == 12 * 11);
  CHECK(messages("incast", 12) == 11);
  CHECK(run_on(5, "master-workers", {{"tasks", "10"}}).report.messages == 2 * (10 + 4));
}

TEST_CASE("strong scaling shares out the problem of base_ranks ranks") {
  const TextSettings strong = {
      {"scaling", "strong"}, {"size", "9KiB"}, {"steps", "1"}, {"work", "1ms"}};
  CHECK(run_on(8, "halo-3d", strong).report.bytes == 9_KiB * 6 * 8);
  CHECK(run_on(27, "halo-3d", strong).report.bytes == 4_KiB * 6 * 27);  // sides 2/3 as long
  CHECK(run_on(32, "halo-2d", strong).report.bytes.count() ==
        doctest::Approx(2 * 9216 * std::sqrt(8.0) * (8 + 4)).epsilon(0.001));
  CHECK(run_on(1, "halo-3d", strong).report.time.in_microseconds() ==
        doctest::Approx(8000).epsilon(0.001));
}

TEST_CASE("a pattern refuses a scaling that it does not know") {
  CHECK_THROWS_WITH_AS(run_on(4, "incast", {{"scaling", "stong"}}),
                       doctest::Contains("weak or strong"), InputError);
}

}  // namespace
}  // namespace weft
