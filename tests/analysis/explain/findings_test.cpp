#include <doctest/doctest.h>

#include <cmath>

#include "analysis/explain/anomalies.hpp"
#include "analysis/explain/inquiry.hpp"
#include "tests/analysis/explain/fixtures.hpp"

namespace weft {
namespace {

using doctest::Approx;

std::vector<TimedPoint> curve_of(const std::function<double(double)>& time) {
  std::vector<TimedPoint> curve;
  for (int power = 0; power <= 20; ++power) {
    const double size = std::ldexp(1, power);
    curve.push_back({size, time(size)});
  }
  return curve;
}

TEST_CASE("lines and knees have no anomalies") {
  Random random(3, 0);
  for (int trial = 0; trial < 200; ++trial) {
    const double start = std::exp(10 * random.uniform());
    const double gap = std::exp(10 * random.uniform());
    CHECK(anomalies_by_size(curve_of([&](double x) { return start + x; })).empty());
    CHECK(anomalies_by_size(curve_of([&](double x) { return std::max(gap, start + x); })).empty());
    CHECK(anomalies_by_count(curve_of([&](double x) { return std::max(gap, x); })).empty());
    CHECK(anomalies_by_count(curve_of([&](double x) { return 1 + gap / x; })).empty());
  }
}

TEST_CASE("a step and an inversion are found where they are, with their size") {
  const auto steps =
      anomalies_by_size(curve_of([](double x) { return 1000 + x + (x > 512 ? 1012 : 0); }));
  REQUIRE(steps.size() == 1);
  CHECK(steps[0].kind == Question::Kind::step);
  CHECK(steps[0].slow == 10);
  CHECK(steps[0].excess == Approx(1.5));

  const auto spikes =
      anomalies_by_size(curve_of([](double x) { return x == 8 ? 2032 : 1000 + x; }));
  REQUIRE(spikes.size() == 1);
  CHECK(spikes[0].kind == Question::Kind::inversion);
  CHECK(spikes[0].slow == 3);
  CHECK(spikes[0].excess == Approx(2));
}

TEST_CASE("a rate that is the only limit gains one part in eleven") {
  const Explanation answer = explained("osu_bw", {{"size", "256KiB"}, {"network.link", "sdr-4x"}});
  for (const Gain& gain : answer.runs.front().gains) {
    INFO(gain.name);
    CHECK(std::abs(gain.saved - (gain.name == "link_rate" ? 1.0 / 11 : 0)) < 0.003);
  }
  CHECK(answer.runs.front().gains.size() == 8);
}

TEST_CASE("a step is proved, under the library's own name for the setting") {
  const TextSettings on_node{{"nodes", "1"}, {"per_node", "2"}, {"mpi.library", "openmpi-4.1"}};
  const Explanation answer = explained_between("osu_latency", "size", "4040", "4041", on_node);
  REQUIRE(answer.cause() != nullptr);
  const Experiment& cause = *answer.cause();
  CHECK(answer.findings.front().question.kind == Question::Kind::step);
  CHECK(cause.native_name == "btl_vader_eager_limit");
  CHECK(cause.native_setting == "btl_vader_eager_limit=8192");
  CHECK(cause.second.value == Approx(cause.first.value).epsilon(0.001));
  CHECK(cause_key(explained_between("osu_latency", "size", "4041", "4040", on_node)) == cause.key);
  CHECK(explained_between("osu_latency", "size", "4039", "4040", on_node).findings.empty());
}

TEST_CASE("between two platforms, the one value that matters is picked out") {
  const std::string other = R"({
    nodes: {count: 16, sockets: 2, cores_per_socket: 4, bus: pcie2-x8},
    network: {transport: infiniband, link: qdr-4x, adapter: connectx, cable_delay: 20ns},
    mpi: {library: mvapich2-1.8, eager_limit: 512, shm.eager_limit: 1KiB, credits: 32}})";
  CHECK(cause_key(explained_between("osu_latency", "platform", healthy_qdr, other,
                                    {{"size", "1KiB"}})) == "mpi.eager_limit");
}

TEST_CASE("a platform key is its own cause, also under the library's name") {
  const TextSettings size{{"size", "4KiB"}};
  CHECK(cause_key(explained_between("osu_bw", "network.link", "qdr-4x", "sdr-4x", size)) ==
        "network.link");
  CHECK(cause_key(explained_between("osu_latency", "MV2_IBA_EAGER_THRESHOLD", "1K", "8K", size)) ==
        "mpi.eager_limit");
}

TEST_CASE("a sweep over names has its hang or its widest gap explained") {
  const std::string scenario = R"(
nodes: 1
per_node: 2
params: {size: 16KiB}
sweep: {mpi.library: [mvapich-0.9.7, openmpi-4.1, openmpi-1.6]}
program: [send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}])";
  const Explanation hanging = explained(scenario, {});
  CHECK(hanging.findings.at(0).question.kind == Question::Kind::hang);
  CHECK(cause_key(hanging) == "mpi.shm.eager_limit");

  const Explanation links = explained(
      "nodes: 2\nsweep: {network.link: [ddr-4x, sdr-1x, qdr-4x]}\nprogram: [bcast: {size: 1MiB}]",
      {});
  CHECK(links.findings.at(0).question.first() == 1);
  CHECK(links.findings.at(0).question.second() == 2);
  CHECK(cause_key(links) == "network.link");
}

TEST_CASE("a send to self is held to its own limit") {
  const std::string scenario =
      "nodes: 1\nparams: {size: 8}\nprogram: [send: {to: 0, size: size}, recv: {from: 0}]";
  CHECK(cause_key(explained_between(scenario, "size", "512", "2KiB",
                                    {{"mpi.library", "openmpi-4.1"}})) == "mpi.self.eager_limit");
  CHECK(cause_key(explained(scenario, {{"mpi.library", "mpich-3"}})) == "nothing");
}

TEST_CASE("more computing is not blamed on a setting") {
  const Explanation answer = explained_between(
      "nodes: 2\nparams: {work: 1ms}\nprogram: [compute: work, barrier]", "work", "1ms", "2ms");
  REQUIRE(answer.findings.size() == 1);
  CHECK(answer.cause() == nullptr);
  CHECK(answer.findings.front().shares.largest() == PathPart::compute);
}

TEST_CASE("the advised eager limit gives what it promises, and says what it costs") {
  const TextSettings low{
      {"size", "256:4KiB"}, {"mpi.eager_limit", "512"}, {"mpi.pool.buffer", "1KiB"}};
  const Explanation before = explained("osu_latency", low);
  REQUIRE(before.eager_limits.size() == 1);
  const EagerAdvice& advice = before.eager_limits.front();
  CHECK(advice.best.limit == 5_KiB);
  CHECK(advice.best.buffer_memory > advice.present.buffer_memory);

  TextSettings raised = low;
  for (const Setting& setting : advice.best.settings)
    raised.emplace_back(setting.key, setting.value.text());
  const Explanation after = explained("osu_latency", raised);
  double relative = 1;
  for (std::size_t i = 0; i < after.runs.size(); ++i)
    relative *= std::pow(after.runs[i].figure.value / before.runs[i].figure.value, 0.2);
  CHECK(relative == Approx(advice.best.relative_time).epsilon(0.01));
  CHECK(after.eager_limits.front().best.limit == advice.best.limit);
  CHECK(ratio(after.eager_limits.front().present.buffer_memory, advice.best.buffer_memory) ==
        Approx(1).epsilon(0.01));
}

TEST_CASE("the answer does not depend on the number of threads") {
  const TextSettings sizes{{"size", "64:1KiB"}, {"mpi.eager_limit", "512"}};
  const auto causes = [&](int jobs) {
    std::vector<std::pair<std::string, double>> found;
    for (const Finding& finding : explained("osu_latency", sizes, healthy_qdr, jobs).findings) {
      const Experiment cause = finding.causes.best.value_or(Experiment());
      found.emplace_back(cause.key + "=" + cause.to, cause.removed);
    }
    return found;
  };
  CHECK_FALSE(causes(1).empty());
  CHECK(causes(3) == causes(1));
}

TEST_CASE("a long run is cut down for the trials, and its cause is confirmed at full size") {
  const Scenario scenario = scenario_from(R"(
nodes: 8
params: {count: 2000}
sweep: {size: [1000, 1100]}
program: [{repeat: count, do: [sendrecv: {to: rank ^ 1, from: rank ^ 1, size: size}]}])");
  const auto points = scenario.points(on_platform(healthy_qdr, {{"mpi.eager_limit", "1100"}}));
  const Platform platform = platform_from(healthy_qdr);
  const ExperimentRunner runner({.jobs = 1});
  const ProfiledRuns pair =
      runner.examine({{platform, scenario, points[0]}, {platform, scenario, points[1]}});
  const Causes causes = investigate(runner, {.key = "size", .slow = 1}, pair, pair[1].effort());
  CHECK_FALSE(causes.reduced_to.empty());
  const Experiment cause = causes.best.value_or(Experiment());
  CHECK(cause.key == "mpi.eager_limit");
  CHECK(cause.first.value == pair[0].figure.value);
}

TEST_CASE("a small job shows which algorithm is best for a large one") {
  // These rules change with the ranks, so the small job must be held to the large one's ring.
  const Scenario scenario =
      scenario_named("{nodes: 14, per_node: 7, program: [allgather: {size: 8}]}");
  const std::vector<Point> points = scenario.points(
      on_platform(healthy_qdr,
                  {{"mpi.collectives.allgather", "[{ranks_below: 90, use: bruck}, {use: ring}]"}}));
  const ExperimentRunner runner({.jobs = 1});
  const ProfiledRun run =
      runner.examine({{load_platforms(scenario, points).front(), scenario, points.front()}})
          .front();
  const std::vector<Suspect> suspects = remedies_for(run, {}, 2);
  const auto scouted = scout_remedies(runner, run, suspects, 2 * run.effort());
  REQUIRE(scouted);
  REQUIRE(scouted->size() < suspects.size());

  std::vector<Subject> subjects;
  subjects.reserve(suspects.size());
  for (const Suspect& suspect : suspects) subjects.push_back(run.subject.with(suspect.settings));
  double least = run.cost();
  for (const auto& repeat : runner.repeat(subjects)) {
    if (repeat) least = std::min(least, repeat->figure.cost());
  }
  const auto first_two = runner.repeat(
      {run.subject.with(scouted->at(0).settings), run.subject.with(scouted->at(1).settings)});
  CHECK(least < 0.5 * run.cost());
  CHECK(std::min(first_two[0].value().figure.cost(), first_two[1].value().figure.cost()) == least);
}

TEST_CASE("the costs of polling and of a collective's set-up count on one node too") {
  for (const char* key : {"mpi.collective_overhead", "mpi.poll_overhead"}) {
    CHECK(cause_key(explained("osu_allreduce",
                              {{"nodes", "1"}, {"per_node", "4"}, {"size", "8"}, {key, "20us"}})) ==
          key);
  }
}

TEST_CASE("a run of NCCL is told by its own choices and resources") {
  const Explanation forced = explained(
      "nccl_allreduce", {{"size", "1GiB"}, {"nodes", "1"}, {"NCCL_PROTO", "LL"}}, "a100-hdr-rails");
  const Breakdown& breakdown = forced.runs.at(0).breakdown;
  CHECK(breakdown.algorithms.at(0).algorithm.starts_with("Ring LL on "));
  CHECK(breakdown.bottleneck.kind == ResourceKind::gpu);
  CHECK(forced.remedies.at(0).native_setting == "NCCL_PROTO=Simple");
  CHECK(forced.eager_limits.empty());
  const Explanation staged =
      explained("nccl_allreduce", {{"size", "1GiB"}, {"NCCL_P2P_DISABLE", "1"}}, "a100-hdr-rails");
  CHECK(staged.runs.at(0).breakdown.bottleneck.part == "PCIe");
  CHECK(staged.remedies.at(0).native_setting == "NCCL_P2P_DISABLE=0");
}

TEST_CASE("a step where NCCL changes its choice is put down to that") {
  // A proxy that reads flags slowly makes LL far dearer than the library's rule has it.
  const Explanation sweep =
      explained("nccl_allreduce", {{"size", "4KiB:16MiB"}, {"nccl.net.scan_rate", "100MB/s"}},
                "a100-hdr-rails");
  const Experiment* cause = sweep.cause();
  REQUIRE(cause != nullptr);
  CHECK(cause->key == "nccl.protocols");
  CHECK(cause->mechanism.kind == Mechanism::Kind::algorithm_changes);
}

}  // namespace
}  // namespace weft
