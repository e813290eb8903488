#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "scenarios/ranges/error_model.hpp"
#include "scenarios/ranges/ratio_error.hpp"
#include "sim/random.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Approx;

Result ranged(const std::string& text, const TextSettings& settings = {}) {
  return simulate_text(text, settings, {.with_ranges = true});
}

Result ranged_builtin(const std::string& name, const TextSettings& settings) {
  const Scenario scenario = Scenario::load(name, {});
  const Point point = scenario.points(as_overrides(settings)).front();
  return simulate(Platform::load(scenario.platform(point)), scenario, point, {.with_ranges = true});
}

Range range_in(const std::optional<Range>& range) {
  REQUIRE(range.has_value());
  return range.value_or(Range());
}

double source_weight(const Result& result, std::string_view source) {
  const auto found = std::ranges::find(error_sources(), source, &ErrorSource::name);
  return found->weight(*result.circumstances);
}

/// A ring of messages, on a platform that was fitted to `runs`.
Result ring_after(const std::string& runs, const TextSettings& settings) {
  return ranged(R"(platform:
  nodes: {count: 8, sockets: 1, cores_per_socket: 4, processor: server-2016}
  network: {link: edr-4x, adapter: connectx5}
  mpi: {library: openmpi-4.1-ucx}
  fitted:
    adapter: {name: connectx5, network.adapter.latency: 600ns}
    library: {name: openmpi-4.1-ucx, mpi.call_overhead: 30ns}
  fitted_to:
    measurements: )" +
                    runs + R"(
    hardware: {network.link: edr-4x, nodes.processor: server-2016}
    thresholds: {mpi.eager_limit: above 8 KiB}
    relative_uncertainty: {network.adapter.latency: 0.1, mpi.call_overhead: 0.1}
nodes: 2
params: {size: 1KiB}
program: [sendrecv: {to: (rank + 1) % ranks, from: (rank - 1) % ranks, size: size}]
)",
                settings);
}

constexpr const char* between_nodes = "[{nodes: 2, per_node: 1, sizes: 9 from 1 B to 4 KiB}]";
constexpr const char* in_a_node = "[{nodes: 1, per_node: 2, sizes: 9 from 1 B to 4 KiB}]";

Prediction predicted(const std::string& name, const TextSettings& settings) {
  const Result result = ranged_builtin(name, settings);
  return {*result.circumstances, result.report.time, result.report.bytes};
}

}  // namespace

TEST_CASE("a range moves no prediction, lies round it, and is not given to a hang") {
  Random random(7);
  const auto pick = [&](std::vector<std::string> all) { return all[random.below(all.size())]; };
  for (int trial = 0; trial < 40; ++trial) {
    const std::string text = fmt::format(
        "platform: {}\nnodes: {}\nper_node: {}\nprogram: [{{time: t, do: [compute: {}, {}: "
        "{{size: {}}}]}}]\nmetrics: {{mean_t: {{value: mean(t), unit: us}}, rate: {{value: 1MB / "
        "max(t), unit: MB/s}}, count: {{value: messages}}}}",
        pick({"ddr-8x8", "gige-16", "edr-fat-tree"}), pick({"1", "2", "5"}), pick({"2", "3"}),
        pick({"0us", "20us"}), pick({"bcast", "allreduce", "alltoall"}), pick({"8", "40KiB"}));
    INFO(text);
    const Result result = ranged(text);
    CHECK(result.report.time == simulate_text(text).report.time);
    CHECK(range_in(result.range).low < result.report.time.in_seconds());
    CHECK(range_in(result.range).high > result.report.time.in_seconds());
    for (const Metric& metric : {result.metrics.at(0), result.metrics.at(1)}) {
      CHECK(range_in(metric.range).low < metric.value);
      CHECK(range_in(metric.range).high > metric.value);
    }
    CHECK_FALSE(result.metrics.at(2).range);
  }
  CHECK_FALSE(ranged("platform: ddr-8x8\nnodes: 2\nprogram: [recv: {from: 1 - rank}]").range);
}

TEST_CASE("stated computing has no error, in a timer, on one rank and in a loop that is skipped") {
  for (const int rounds : {3, 100000}) {
    const Result result = ranged(fmt::format(R"(platform: ddr-8x8
nodes: 4
program:
  - repeat: {}
    do:
      - {{time: work, do: [compute: 30us if rank == 2 else 1us]}}
      - {{time: talk, do: [barrier]}}
metrics:
  work_time: {{value: max(work), unit: s}}
  talk_time: {{value: 'elapsed(talk, 2)', unit: s}}
)",
                                             rounds));
    CHECK((result.report.skipped.iterations > 0) == (rounds > 3));
    const double computing = 30e-6 * rounds;
    const double slower = std::exp(model_error(*result.circumstances).slower);
    CHECK(result.circumstances->computing.in_seconds() == Approx(computing).scale(0));
    CHECK(range_in(result.range).low > computing);
    CHECK(range_in(result.range).high - computing ==
          Approx((result.report.time.in_seconds() - computing) * slower).scale(0));
    CHECK(range_in(result.metrics[0].range).low == range_in(result.metrics[0].range).high);
    CHECK(range_in(result.metrics[1].range).high ==
          Approx(result.metrics[1].value * slower).scale(0));
  }
  const Range idle = range_in(ranged("platform: ddr-8x8\nprogram: [compute: 1ms]").range);
  CHECK(idle.low == idle.high);
}

TEST_CASE("a scenario's uncertainty widens the computing in its metrics as in its time") {
  const Result result = ranged(
      "platform: ddr-8x8\nranks: 2\nuncertainty: 1.25\nprogram: [{time: step, do: [compute: 1s]}]\n"
      "metrics: {step_time: {value: max(step), unit: s}}");
  for (const Range& range : {range_in(result.range), range_in(result.metrics.front().range)}) {
    CHECK(range.low == Approx(0.8).epsilon(0.001));
    CHECK(range.high == Approx(1.25).epsilon(0.001));
  }
}

TEST_CASE("computing that follows the node is called extrapolated, and not independent of it") {
  const Result alone = ranged("platform: ddr-8x8\nranks: 1\nprogram: [compute: {bytes: 1GB}]");
  CHECK(extrapolations_of(*alone.circumstances) == std::vector<std::string_view>{"computing"});
  const auto says_independent = [](const char* sharing) {
    const Result result = ranged_builtin("halo-3d", {{"nodes", "2"},
                                                     {"per_node", "1"},
                                                     {"nodes.processor", "epyc-9654"},
                                                     {"recorded_per_node", sharing}});
    return std::ranges::any_of(result.report.notices, [](const std::string& notice) {
      return notice.starts_with("computing takes as long");
    });
  };
  CHECK(says_independent("0"));
  CHECK_FALSE(says_independent("4"));
}

TEST_CASE("a message that is only just hidden behind computing may come to show") {
  // 1 MB takes 8 ms at 1 Gb/s.
  const Result result = ranged(R"(platform: gige-16
nodes: 2
program:
  - {if: rank == 0, then: [isend: {to: 1, size: 1MB}], else: [irecv: {from: 0}]}
  - compute: 9ms
  - waitall
)",
                               {{"mpi.progress", "async"}});
  REQUIRE(result.report.time < 9500_us);
  CHECK(range_in(result.range).high > 0.008 * std::exp(model_error(*result.circumstances).slower));
}

TEST_CASE("no range goes past the link's rate, but two directions have twice that") {
  const auto range_of = [](const char* name, std::size_t metric) {
    return range_in(
        ranged_builtin(name, {{"platform", "gige-16"}, {"size", "4MiB"}}).metrics.at(metric).range);
  };
  CHECK(range_of("osu_bw", 0).high <= 125);
  CHECK(range_of("osu_bw", 0).high > 118);
  CHECK(range_of("imb_pingpong", 1).high <= 125);
  CHECK(range_of("osu_latency", 0).low >= 4194304 / 125.0);
  const Result both_ways =
      ranged_builtin("osu_bibw", {{"platform", "edr-fat-tree"}, {"size", "4MiB"}});
  CHECK(range_in(both_ways.metrics.at(0).range).high <= 25000);
  CHECK(range_in(both_ways.metrics.at(0).range).high > 24900);
}

TEST_CASE("a run is classed by what it does") {
  const auto of_builtin = [](const char* name, TextSettings settings) {
    settings.insert(settings.end(),
                    {{"platform", "edr-fat-tree"}, {"nodes", "4"}, {"size", "1KiB"}});
    return *ranged_builtin(name, settings).circumstances;
  };
  // Neither is changed by the barriers round what it times.
  CHECK(of_builtin("imb_sendrecv", {}).collective == 0);
  const Circumstances bcast = of_builtin("osu_bcast", {});
  CHECK(bcast.collective == 1);
  CHECK(bcast.forced == 0);
  CHECK(bcast.assumed == 0);
  CHECK(bcast.size == 1_KiB);
  CHECK(of_builtin("osu_bcast", {{"algorithm", "binomial"}}).forced == 1);
  CHECK(of_builtin("osu_bcast", {{"coll_tuned_bcast_algorithm", "6"}}).forced == 1);
  CHECK(of_builtin("osu_bcast", {{"mpi.library", "intel-mpi-2021"}}).assumed == 1);
  const Result own = ranged("platform: edr-fat-tree\nnodes: 4\nprogram: [bcast: {size: 1KiB}]");
  CHECK(model_error(*own.circumstances).slower == model_error(bcast).slower);
}

TEST_CASE("a calibration counts for the path that it measured, while its parts stay") {
  const TextSettings one_node{{"nodes", "1"}, {"per_node", "2"}};
  const auto is_unfitted = [](const Result& result) {
    return source_weight(result, "unfitted_network_short") +
               source_weight(result, "unfitted_node") >
           0;
  };
  CHECK_FALSE(is_unfitted(ring_after(between_nodes, {})));
  CHECK(is_unfitted(ring_after(between_nodes, one_node)));
  CHECK(is_unfitted(ring_after(in_a_node, {})));
  CHECK_FALSE(is_unfitted(ring_after(in_a_node, one_node)));
  CHECK(is_unfitted(ring_after(between_nodes, {{"network.adapter", "connectx6"}})));
  CHECK(is_unfitted(ring_after(between_nodes, {{"mpi.library", "mvapich2-2.3"}})));
  const auto in_node_with = [&](const char* key, const char* value) {
    return ring_after(in_a_node, {one_node[0], one_node[1], {key, value}});
  };
  CHECK_FALSE(is_unfitted(in_node_with("network.adapter", "connectx6")));
  CHECK(is_unfitted(in_node_with("mpi.library", "mvapich2-2.3")));
  CHECK(is_unfitted(in_node_with("nodes.processor", "server-2020")));
}

TEST_CASE("a fit within a node counts only for its kind of copy and its sockets") {
  const auto counts = [](const std::string& run, TextSettings settings) {
    settings.insert(settings.end(), {{"nodes", "1"}, {"nodes.sockets", "2"}});
    if (settings.front().first != "per_node") settings.emplace_back("per_node", "2");
    return ring_after("[{nodes: 1, " + run + "}]", settings).circumstances->calibrated.node.fitted;
  };
  const TextSettings kernel{{"mpi.shm.rendezvous", "get"}, {"mpi.shm.single_copy", "kernel"}};
  const TextSettings mapped{kernel[0], {"mpi.shm.single_copy", "mapped"}};
  const TextSettings across{kernel[0], kernel[1], {"map_by", "socket"}};
  const std::string pair = "per_node: 2, sockets: 1, path: kernel";
  CHECK(counts(pair, kernel));
  CHECK(counts(pair, {{"per_node", "8"}, kernel[0], kernel[1]}));
  CHECK_FALSE(counts(pair, mapped));
  CHECK_FALSE(counts(pair, {{"mpi.shm.rendezvous", "copy"}}));
  CHECK_FALSE(counts(pair, across));
  CHECK(counts("per_node: 2, sockets: 1, path: mapped", mapped));
  CHECK_FALSE(counts("per_node: 2, sockets: 1, path: loopback", kernel));
  CHECK(counts("per_node: 2, sockets: 2, path: kernel", across));
  CHECK_FALSE(counts("per_node: 2, sockets: 2, path: kernel", kernel));
  CHECK(counts("per_node: 8, sockets: 2, path: kernel", kernel));
  CHECK(counts("per_node: 2", kernel));
  CHECK_FALSE(counts("per_node: 2", mapped));
  CHECK_FALSE(counts("per_node: 2", across));
}

TEST_CASE(
    "a fit over TCP counts only with its model's revision, and for loopback if it used that") {
  const auto known = [](const char* revision, const char* path) {
    return ranged(fmt::format(R"(platform:
  network: {{transport: tcp, link: 10Gb/s}}
  mpi: {{on_node: network}}
  fitted: {{host: {{network.tcp.send_time: 1us}}}}
  fitted_to:
    {}
    measurements: [{{nodes: 2}}, {{nodes: 1, per_node: 2, sockets: 1, path: {}}}]
    relative_uncertainty: {{network.tcp.send_time: 0.1}}
nodes: 2
program: [barrier]
)",
                              revision, path))
        .circumstances->calibrated;
  };
  CHECK(known("model_revision: 2", "loopback").node.fitted);
  CHECK(known("model_revision: 2", "kernel").network.fitted);
  CHECK_FALSE(known("model_revision: 2", "kernel").node.fitted);
  CHECK_FALSE(known("", "loopback").network.fitted);
  CHECK_FALSE(known("", "loopback").node.fitted);
}

TEST_CASE("going beyond what was measured widens a range") {
  const double plain = model_error(*ring_after(between_nodes, {}).circumstances).slower;
  const auto weight_with = [&](const char* source, const char* key, const char* value) {
    return source_weight(ring_after(between_nodes, {{key, value}}), source);
  };
  CHECK(model_error(*ring_after(between_nodes, {{"nodes", "8"}}).circumstances).slower > plain);
  CHECK(weight_with("what_if", "network.link", "fdr-4x") == 1);
  CHECK(weight_with("what_if", "mpi.eager_limit", "2KiB") == 1);
  CHECK(weight_with("more_nodes", "nodes", "8") == 2);
  CHECK(weight_with("more_per_node", "per_node", "4") == 2);
  CHECK(weight_with("other_sizes", "size", "4096") == 0);
  CHECK(weight_with("other_sizes", "size", "4097") > 0);
  CHECK(weight_with("other_sizes", "size", "64KiB") == 1);
}

TEST_CASE("ranks that are listed on one core share it") {
  const auto is_disturbed = [](const std::string& cores) {
    return ranged("platform: edr-fat-tree\nprogram: [barrier]\ncores: " + cores)
        .circumstances->is_disturbed;
  };
  CHECK(is_disturbed("[0, 0]"));
  CHECK_FALSE(is_disturbed("[0, 1]"));
}

TEST_CASE("what no case has is called extrapolated") {
  const auto ways = [](const char* nodes, const char* step) {
    return extrapolations_of(
        *ranged(
             fmt::format("platform: edr-fat-tree\nnodes: {}\nprogram: [{}, barrier]", nodes, step))
             .circumstances);
  };
  using Ways = std::vector<std::string_view>;
  CHECK(ways("4", "barrier").empty());
  CHECK(ways("4", "compute: 1us") == Ways{"computing between calls"});
  CHECK(ways("128", "barrier") == Ways{"a job this large", "traffic between switches"});
}

TEST_CASE("the more alike two candidates are, the surer their ratio") {
  const auto with = [](const char* key, const char* value) {
    return predicted(
        "osu_alltoall",
        {{"platform", "edr-fat-tree"}, {"nodes", "8"}, {"size", "64KiB"}, {key, value}});
  };
  const auto half_width = [](const Prediction& one) {
    const Leeway error = model_error(one.run);
    return (error.quicker + error.slower) / 2;
  };
  const Prediction base = with("network.link", "edr-4x");
  const double little = ratio_error(base, with("network.link", "fdr-4x"));
  const double other_card = ratio_error(base, with("network.adapter", "connectx6"));
  const Prediction other_library = with("mpi.library", "mvapich2-2.3");
  CHECK(ratio_error(base, base) == 0);
  CHECK(ratio_error(base, with("network.cable_delay", "20ns")) < little / 10);
  CHECK(little < other_card);
  Prediction larger = base;
  larger.run.nodes = 16;
  CHECK(ratio_error(base, larger) > 0.01);
  CHECK(other_card < ratio_error(base, other_library));
  CHECK(ratio_error(base, other_library) ==
        Approx(std::hypot(half_width(base), half_width(other_library))).epsilon(0.02));
}

}  // namespace weft
