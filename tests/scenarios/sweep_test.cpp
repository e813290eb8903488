#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

std::string with(const std::string& keys) {
  return "platform: ddr-8x8\nprogram: []\n" + keys;
}

using Counts = std::array<int, 3>;

/// Nodes, ranks on each, and ranks.
Counts counts(const std::string& keys, const TextSettings& settings = {}) {
  const JobShape shape = simulate_text(with(keys), settings).shape;
  return {shape.nodes, shape.per_node, shape.ranks};
}

bool sweep_refused(const std::string& keys, const std::string& words,
                   const TextSettings& settings = {}) {
  const std::string message = refusal_of(with(keys), settings);
  const bool found = message.find(words) != std::string::npos;
  if (!found) MESSAGE(message);
  return found;
}

std::vector<std::string> points(const std::string& keys, const TextSettings& settings = {}) {
  std::vector<std::string> texts;
  for (const Point& point : scenario_from(with(keys)).points(as_overrides(settings)))
    texts.push_back(point.text());
  return texts;
}

TEST_CASE("an override sweeps a platform key, unless a list is the key's one value") {
  const auto points = [](const char* key, const char* value) {
    return scenario_from("program: [barrier]").points(as_overrides({{key, value}})).size();
  };
  CHECK(points("network.link", "[sdr-4x, ddr-4x, qdr-4x]") == 3);
  CHECK(points("mpi.eager_limit", "1KiB:8KiB") == 4);
  CHECK(points("network.topology", "[{kind: switch}, {kind: torus}]") == 2);
  CHECK(points("network.topology.dimensions", "[4, 4]") == 1);
  CHECK(points("network.topology.dimensions", "[[4, 4], [2, 8]]") == 2);
  CHECK(points("network.degraded", "[{node: 0, link: ddr-1x}, {node: 1, link: ddr-1x}]") == 1);
  CHECK(points("mpi.collectives.two_level", "[bcast, reduce]") == 1);
}

TEST_CASE("any two counts of a shape give the third") {
  CHECK(counts("params:\nsweep:") == Counts{8, 1, 8});
  CHECK(counts("nodes: 3\nper_node: 4") == Counts{3, 4, 12});
  CHECK(counts("ranks: 13\nper_node: 2") == Counts{7, 2, 13});
  CHECK(counts("ranks: 15\nnodes: 4") == Counts{4, 4, 15});
  CHECK(counts("nodes: 8\nper_node: 4\nranks: nodes * per_node - 3") == Counts{8, 4, 29});
  CHECK(counts("nodes: 8\nper_node: 4\nranks: 6") == Counts{2, 4, 6});
  CHECK(counts("nodes: 8\nper_node: 4\nranks: 6\nmap_by: node") == Counts{6, 4, 6});
  CHECK(counts("cores: [0, 1, 16]") == Counts{3, 2, 3});
  CHECK(counts("ranks: 8\ncores: 2 * rank") == Counts{2, 4, 8});
  CHECK(counts("params: {cores: 4}\nnodes: 1\nper_node: cores", {{"cores", "2"}}) ==
        Counts{1, 2, 2});
}

TEST_CASE("the file's shape gives way to overrides") {
  const std::string file = "nodes: 8\nper_node: 4\nranks: 29";
  CHECK(counts(file, {{"nodes", "2"}}) == Counts{2, 4, 8});
  CHECK(counts(file, {{"ranks", "10"}}) == Counts{3, 4, 10});
  CHECK(counts(file, {{"ranks", "10"}, {"nodes", "5"}}) == Counts{5, 2, 10});
  CHECK(counts("ranks: 2", {{"per_node", "2"}}) == Counts{1, 2, 2});
}

TEST_CASE("a shape that cannot be is refused, and a crowded one noticed") {
  CHECK(sweep_refused("nodes: 9", "test.yaml:3: the job needs 9 nodes"));
  CHECK(counts("nodes: 9", {{"nodes.count", "9"}}) == Counts{9, 1, 9});
  CHECK(sweep_refused("nodes: 2\nper_node: 2\nranks: 5", "do not fit"));
  CHECK(sweep_refused("nodes: 0", "at least 1"));
  CHECK(sweep_refused("nodes: 8\nper_node: 1000000", "limit"));
  CHECK(sweep_refused("cores: [64]", "test.yaml:3: there is no core 64"));
  CHECK(sweep_refused("nodes: 3\nrequire: [{that: ranks % 2 == 0, message: needs pairs}]",
                      "test.yaml:4: needs pairs"));
  CHECK(simulate_text(with("per_node: 8")).report.notices.empty());
  CHECK(simulate_text(with("per_node: 9")).report.notices.size() == 1);
  CHECK(simulate_text(with("cores: [3, 3]")).report.notices.size() == 1);
}

TEST_CASE("parameters use each other and the shape, in any order") {
  const Result result =
      simulate_text(with("nodes: n\nparams: {a: b * ranks, b: 1KiB, n: 3, t: 2us, w: "
                         "my-word}\nsweep: {network.link: [sdr-4x]}"));
  using Value = decltype(ParameterValue::value);
  std::vector<Value> values;
  for (const ParameterValue& parameter : result.params) values.push_back(parameter.value);
  CHECK(values == std::vector<Value>{"sdr-4x", 3072, 1024, 3, 2e-6, "my-word"});
  CHECK(sweep_refused("params: {a: b + 1, b: a + 1}", "depends on itself"));
  CHECK(sweep_refused("nodes: n\nparams: {n: nodes}", "depends on itself"));
  CHECK(sweep_refused("params: {size: 8}", "'size'", {{"szie", "8"}}));
  CHECK(sweep_refused("params: {size: 8}", "needs a number", {{"size", "big"}}));
  CHECK(sweep_refused("params: {size: [1, 2]}", "'sweep'"));
}

TEST_CASE("a sweep runs every combination, the last key fastest") {
  using Texts = std::vector<std::string>;
  const std::string sweep = "params: {n: 1}\nsweep: {size: [8, 1KiB], per_node: [1, 2]}";
  CHECK(points(sweep) == Texts{"size=8, per_node=1", "size=8, per_node=2", "size=1KiB, per_node=1",
                               "size=1KiB, per_node=2"});
  CHECK(points(sweep, {{"size", "64"}}) == Texts{"size=64, per_node=1", "size=64, per_node=2"});
  CHECK(points(sweep, {{"size", "64"}, {"per_node", "4"}, {"n", "[1, 2]"}}) ==
        Texts{"size=64, per_node=4, n=1", "size=64, per_node=4, n=2"});
  CHECK(points("sweep: {size: 0:5}") == Texts{"size=0", "size=1", "size=2", "size=4"});
  CHECK(sweep_refused("sweep: {size: []}", "nothing to sweep"));
  CHECK(sweep_refused("sweep: {a: 1:1GiB, b: 1:1GiB, c: 1:1GiB, d: 1:1GiB}", "limit"));
}

TEST_CASE("named settings change together, and overrides win over them") {
  const std::string sweep =
      "params: {n: 1}\nsweep: {kind: {small: {nodes: 2}, large: {nodes: 16, nodes.count: 16, n: "
      "5}}}";
  CHECK(counts(sweep) == Counts{2, 1, 2});
  CHECK(counts(sweep, {{"kind", "large"}}) == Counts{16, 1, 16});
  CHECK(counts(sweep, {{"kind", "large"}, {"nodes", "12"}}) == Counts{12, 1, 12});
  CHECK(sweep_refused(sweep, "'large'", {{"kind", "lage"}}));
}

TEST_CASE("results and errors do not depend on the number of jobs") {
  const Scenario scenario = scenario_from(
      "platform: ddr-8x8\nsweep: {size: 1:64KiB, network.link: [sdr-4x, ddr-4x]}\nparams: {bad: "
      "-1}\n"
      "program: [compute: random() * 1us / (size < bad or bad < 0), alltoall: {size: size}]");
  const auto serial = run_sweep(scenario, scenario.points(), {.jobs = 1});
  const auto parallel = run_sweep(scenario, scenario.points(), {.jobs = 4});
  REQUIRE(serial.size() == 34);
  for (std::size_t i = 0; i < serial.size(); ++i)
    CHECK(serial[i].report.time == parallel[i].report.time);
  CHECK(serial[32].report.time > serial[33].report.time);
  CHECK_THROWS_WITH(
      run_sweep(scenario, scenario.points(as_overrides({{"bad", "16"}})), {.jobs = 4}),
      doctest::Contains("(with size=16, network.link=sdr-4x)"));
}

TEST_CASE("a swept parameter that nothing reads is noticed") {
  CHECK(simulate_text(with("sweep: {per_nod: [2, 4]}")).report.notices.size() == 1);
  CHECK(simulate_text(with("sweep: {n: [2, 4]}\nper_node: n")).report.notices.empty());
}

TEST_CASE("progress is reported inside a long run, and ends at 1") {
  const Scenario scenario = scenario_from(
      "platform: ddr-8x8\nnodes: 1\nsweep: {n: [1, 100000]}\nprogram: [{repeat: n, as: i, do: "
      "[compute: i * 1ns]}]");
  std::vector<double> shares;
  run_sweep(scenario, scenario.points(),
            {.jobs = 1, .progress = [&](double share) { shares.push_back(share); }});
  REQUIRE(shares.size() == 4);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares[0] == 0);
  // The short point counts for little.
  CHECK(shares[1] < 0.2);
  CHECK(shares[2] == doctest::Approx(shares[1] + 0.65535 * (1 - shares[1])));
  CHECK(shares[3] == doctest::Approx(1));
}

TEST_CASE("a range of counts, times, rates or fractions doubles too") {
  const Scenario scenario =
      scenario_from("platform: edr-fat-tree\nparams: {share: 1}\nprogram: [barrier]");
  const auto values = [&](const char* key, const char* range) {
    std::string text;
    for (const Point& point : scenario.points({{key, Yaml::scalar(range)}}))
      text += point.find(key).text() + " ";
    return text;
  };
  CHECK(values("network.topology.uplinks", "1:8") == "1 2 4 8 ");
  CHECK(values("nodes.count", "8:16") == "8 16 ");
  CHECK(values("network.switch.latency", "100ns:0.8us") == "100ns 200ns 400ns 800ns ");
  CHECK(values("nodes.memory.bandwidth", "10GB/s:30GB/s") == "10GB/s 20GB/s ");
  CHECK(values("share", "0.25:1") == "0.25 0.5 1 ");
  CHECK_THROWS_AS(values("network.switch.latency", "0ns:1us"), InputError);
}

TEST_CASE("sizes are listed or doubled") {
  CHECK(parse_sizes("3:12, 1KiB", {}) == std::vector{3_B, 6_B, 12_B, 1_KiB});
  for (const char* text : {"", "8:1", "1:2:3", "1us", "1:2TiB"})
    CHECK_THROWS_AS(parse_sizes(text, {}), InputError);
}

}  // namespace
}  // namespace weft
