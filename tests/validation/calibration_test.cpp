#include "validation/calibration.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "platforms/fit_record.hpp"
#include "sim/random.hpp"
#include "validation/contradictions.hpp"
#include "validation/record.hpp"
#include "validation/thinning.hpp"
#include "validation/verdict.hpp"

namespace weft {
namespace {

using doctest::Contains;

const std::vector<Bytes> sizes{4_B,   32_B,   256_B,  1_KiB,  2_KiB,  4_KiB,
                               8_KiB, 16_KiB, 32_KiB, 64_KiB, 256_KiB};

Platform cluster(const std::string& network = "link: ddr-4x", const std::string& bus = "pcie1-x8") {
  return Platform::load(Yaml::parse(
      "nodes: {count: 2, sockets: 2, cores_per_socket: 4, bus: " + bus +
          "}\nnetwork: {adapter: infinihost3, " + network + "}\nmpi: {library: mvapich-0.9.7}",
      "cluster.yaml"));
}

/// What `benchmark` would print on a machine that is exactly `truth`.
Measurement measure(const Platform& truth, const std::string& benchmark,
                    const std::vector<Bytes>& at = sizes, const JobShape& shape = {}) {
  Measurement measurement{.benchmark = Benchmark::load(benchmark, {}), .shape = shape};
  for (const Bytes size : at)
    measurement.points.push_back({size, measurement.benchmark.predict(truth, shape, size)});
  return measurement;
}

double normal(Random& random) {
  const double radius = std::sqrt(2 * random.exponential());
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

const Estimate& estimate_of(const Calibration& calibration, const std::string& key) {
  const auto found = std::ranges::find(calibration.estimates, key,
                                       [](const Estimate& one) { return one.prior.key; });
  REQUIRE(found != calibration.estimates.end());
  return *found;
}

TEST_CASE(
    "short messages of either DDR cluster leave long ones at the rate that such a slot gives") {
  for (const char* name : {"ddr-voltaire-2007", "ddr-lcc2-2019"}) {
    CAPTURE(name);
    Case measured = load_case(name, {});
    measured.measurements.erase(measured.measurements.begin() + 2, measured.measurements.end());
    for (Measurement& curve : measured.measurements)
      std::erase_if(curve.points, [](const MeasuredPoint& point) { return point.size > 8_KiB; });
    const Calibration fit = calibrate(Platform::load(measured.platform), measured.measurements, {});
    CHECK(std::ranges::none_of(fit.estimates, &Estimate::on_bound));
    CHECK(measure(fit.platform, "osu_bw", {4_MiB}).points[0].value ==
          doctest::Approx(1540).epsilon(0.05));
  }
}

TEST_CASE("a slow network is not blamed on a real processor") {
  const Platform stated = Platform::load(Yaml::scalar("hdr-fat-tree"));
  const Platform truth = stated.with({{"mpi.send_overhead", Yaml::scalar("600ns")},
                                      {"nodes.memory.arrival_copy_rate", Yaml::scalar("3GB/s")}});
  const Calibration fit =
      calibrate(stated, {measure(truth, "osu_latency"), measure(truth, "osu_bw")}, {});
  const auto on_node = [](const Platform& platform) {
    return measure(platform, "osu_allreduce", {8_B, 64_KiB}, {1, 8, 8}).points;
  };
  for (const std::size_t i : {0U, 1U})
    CHECK(on_node(fit.platform)[i].value / on_node(truth)[i].value ==
          doctest::Approx(1).epsilon(0.03));
  CHECK(std::ranges::none_of(
      fit.estimates, [](const Estimate& one) { return one.prior.key == "nodes.memory.cache"; }));
}

TEST_CASE("a cost that rests on its bound says so, in a notice and in the record") {
  const Platform truth = cluster().with({{"nodes.bus.payload", Yaml::scalar("512")}});
  const std::vector curves{
      measure(truth, "osu_bw", {64_KiB, 128_KiB, 256_KiB, 512_KiB, 1_MiB, 2_MiB, 4_MiB})};
  const Calibration fit = calibrate(cluster(), curves, {});
  CHECK(estimate_of(fit, "nodes.bus.efficiency").on_bound);
  REQUIRE(fit.notices.size() == 1);
  CHECK(fit.notices[0].starts_with("nodes.bus.efficiency is fitted as 1, which is its bound"));
  const Yaml record = calibration_record(fit, score(fit.platform, curves, 1), "");
  CHECK(record.find("at_bound").items().at(0).text() == "nodes.bus.efficiency");
}

TEST_CASE("a value that an earlier fit left on its bound is not the next fit's prior") {
  const Platform earlier = cluster().with_fitted({{"nodes.bus.efficiency", 1}});
  const Calibration fit =
      calibrate(earlier, {measure(cluster(), "osu_latency", {256_B, 1_KiB, 4_KiB})}, {});
  CHECK(fit.platform.number("nodes.bus.efficiency") ==
        doctest::Approx(0.94).epsilon(0.01).scale(0));
}

TEST_CASE("fitting the same curves again does not carry a cost further from the catalogue") {
  const Case measured = load_case("ddr-voltaire-2007", {});
  const Calibration first = calibrate(Platform::load(measured.platform), measured.measurements, {});
  const Yaml record =
      calibration_record(first, score(first.platform, measured.measurements, 1), "");
  const Calibration second =
      calibrate(Platform::load(first.platform.to_file(record)), measured.measurements, {});
  for (const Estimate& one : first.estimates)
    CHECK(second.platform.number(one.prior.key) ==
          doctest::Approx(one.value).epsilon(0.05).scale(0));
}

TEST_CASE("a fit fails just past each limit on its errors, and its platform then draws a notice") {
  const auto fails = [](const std::string& record) {
    const bool failed = why_fit_failed(Yaml::parse(record, "record")).has_value();
    CHECK(Platform::load(Yaml::parse("fitted_to: " + record, "p.yaml")).notices().empty() !=
          failed);
    return failed;
  };
  CHECK_FALSE(fails("{median_error: 25.0%, upper_quartile_error: 100.0%}"));
  CHECK_FALSE(fails("{measurements: [{run: osu_bw, median_error: 50.0%}]}"));
  CHECK(fails("{median_error: 25.1%}"));
  CHECK(fails("{upper_quartile_error: 100.1%}"));
  CHECK(fails("{measurements: [{run: osu_bw, median_error: 50.1%}]}"));
}

TEST_CASE("only a fit of TCP's costs by an earlier model draws a notice") {
  const auto notices = [](const std::string& record) {
    return Platform::load(Yaml::parse("fitted_to: {" + record + "}", "p.yaml")).notices();
  };
  const std::string tcp = "relative_uncertainty: {network.tcp.send_time: 0.1}";
  CHECK(notices(tcp).at(0).ends_with("calibrate again"));
  CHECK(notices("model_revision: 1, " + tcp).size() == 1);
  CHECK(notices("model_revision: 2, " + tcp).empty());
  CHECK(notices("relative_uncertainty: {mpi.shm.send_overhead: 0.1}").empty());
}

TEST_CASE("a record has the model's revision, and the path of each curve within a node") {
  const Platform platform = cluster();
  Measurement pair = measure(platform, "osu_latency", {8_B, 1_KiB});
  pair.shape = {.nodes = 1, .per_node = 2, .map_by = MapBy::socket};
  pair.settings = {{"nodes.sockets", Yaml::scalar("2")},
                   {"mpi.shm.rendezvous", Yaml::scalar("get")},
                   {"mpi.shm.single_copy", Yaml::scalar("mapped")}};
  const Yaml record = calibration_record({.platform = platform}, score(platform, {pair}, 1), "");
  CHECK(record.find("model_revision").text() == std::to_string(model_revision));
  const Yaml run = record.find("measurements").items().at(0);
  CHECK(run.find("sockets").text() == "2");
  CHECK(run.find("path").text() == "mapped");
}

TEST_CASE("known parameters are recovered from noisy curves, within the reported uncertainty") {
  const Platform base = cluster();
  int judged = 0;
  int within_one = 0;
  int within_three = 0;
  int strong = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    std::vector<FittedValue> values;
    for (const Tunable& tunable : base.tunables()) {
      // No run of MPI depends on post_time.
      if (!tunable.threshold && tunable.key != "network.adapter.post_time")
        values.push_back(
            {tunable.key, tunable.value * std::pow(tunable.spread, 0.7 * normal(random))});
    }
    const Platform truth = base.with_fitted(values);
    std::vector curves{measure(truth, "osu_latency"), measure(truth, "osu_bw")};
    for (Measurement& curve : curves) {
      for (MeasuredPoint& point : curve.points) point.value *= std::exp(0.02 * normal(random));
    }

    const Calibration calibration = calibrate(base, curves, {});
    for (const Estimate& estimate : calibration.estimates) {
      if (estimate.prior.threshold || estimate.evidence == Evidence::none) continue;
      const double miss = std::abs(std::log(estimate.value / truth.number(estimate.prior.key)));
      const double deviations = miss / (estimate.uncertainty() / estimate.value);
      ++judged;
      within_one += deviations <= 1 ? 1 : 0;
      within_three += deviations <= 3 ? 1 : 0;
      strong += estimate.evidence == Evidence::strong ? 1 : 0;
    }
    const Measurement unseen = measure(truth, "imb_pingping");
    CHECK(summarise(score(calibration.platform, {unseen}, 0).front().errors()).median < 0.05);
  }
  // The catalogue's wide priors alone would pass the counts below, so some must have been narrowed.
  CHECK(strong >= 6);
  CHECK(within_one >= 0.6 * judged);
  CHECK(within_three >= 0.95 * judged);
}

TEST_CASE("an eager limit is found between two measured sizes") {
  const Platform truth = cluster().with_fitted({{"mpi.eager_limit", 3000}});
  const Calibration calibration = calibrate(cluster(), {measure(truth, "osu_latency")}, {});
  CHECK(bracket_text(estimate_of(calibration, "mpi.eager_limit")) == "between 2 KiB and 4 KiB");
  CHECK(calibration.platform.number("mpi.eager_limit") > 2048);
  CHECK(calibration.platform.number("mpi.eager_limit") <= 4096);
}

TEST_CASE("another protocol is taken where the curves show it, and stays with its library") {
  const Platform base = cluster();
  const Platform truth = base.with({{"mpi.rendezvous", Yaml::scalar("copy")}});
  const std::vector<Bytes> at{8_B, 1_KiB, 4_KiB, 16_KiB, 32_KiB, 64_KiB, 128_KiB, 256_KiB, 1_MiB};
  const auto fit_to = [&](const Platform& machine) {
    return calibrate(base,
                     {measure(machine, "osu_latency", at), measure(machine, "imb_pingping", at),
                      measure(machine, "osu_bw", at)},
                     {});
  };
  CHECK(fit_to(base).protocols.empty());
  const Calibration calibration = fit_to(truth);
  REQUIRE(calibration.protocols.size() == 1);
  CHECK(calibration.protocols[0].value == "copy");

  const Platform stored =
      Platform::load(Yaml::parse(calibration.platform.to_file().dump(), "fitted.yaml"));
  CHECK(stored.number("mpi.rendezvous") == truth.number("mpi.rendezvous"));
  CHECK(stored.with({{"mpi.library", Yaml::scalar("mvapich2-1.8")}}).number("mpi.rendezvous") !=
        truth.number("mpi.rendezvous"));
}

TEST_CASE("a limit on each flow is found where there is one, and is not taken for a slow core") {
  const Platform base = Platform::load(Yaml::scalar("100gbe-64"));
  const std::vector<Bytes> at{8_B, 4_KiB, 32_KiB, 128_KiB, 1_MiB};
  const auto fitted_limit = [&](const std::string& key, double value) {
    const Platform truth = base.with_fitted({{key, value}});
    return calibrate(base, {measure(truth, "osu_latency", at), measure(truth, "osu_bw", at)}, {})
        .platform.number("network.tcp.card.flow_rate");
  };
  CHECK(fitted_limit("network.tcp.card.flow_rate", 1.25e9) == 1.25e9);
  CHECK(std::isinf(fitted_limit("network.tcp.copy_rate", 1.25e9)));
}

TEST_CASE("a smaller MTU shows in where the latency curve bends") {
  const Platform base = cluster().with({{"nodes.memory.snoop_rate", Yaml::scalar("unlimited")}});
  const Platform truth = base.with({{"mpi.mtu", Yaml::scalar("1024")}});
  const Calibration calibration = calibrate(base, {measure(truth, "osu_latency")}, {});
  CHECK(calibration.platform.number("mpi.mtu") == 1024);
}

TEST_CASE("past the budget, the dearest curve is thinned first") {
  using Kept = std::vector<std::vector<std::size_t>>;
  const std::vector<std::vector<std::uint64_t>> costs{{1, 1, 1}, {10, 10, 10, 10, 10, 10, 40}};
  CHECK(within_budget(costs, 103) == Kept{{0, 1, 2}, {0, 1, 2, 3, 4, 5, 6}});
  CHECK(within_budget(costs, 102) == Kept{{0, 1, 2}, {0, 2, 4, 6}});
  CHECK(within_budget(costs, 72) == Kept{{0, 1, 2}, {0, 2, 4}});
  CHECK(within_budget({{50}}, 1) == Kept{{0}});
}

TEST_CASE("what the curves cannot see is left alone, and a measurement of it is advised") {
  const Platform base = cluster();
  const Platform truth = base.with_fitted({{"network.adapter.latency", 3e-6}});
  const std::vector<Bytes> few{8_B, 1_KiB, 64_KiB};
  const Calibration calibration = calibrate(
      base, {measure(truth, "osu_latency", few), measure(truth, "osu_bw", few)}, {.advise = true});
  CHECK(calibration.platform.number("mpi.eager_limit") == base.number("mpi.eager_limit"));
  const Estimate& on_node = estimate_of(calibration, "mpi.shm.send_overhead");
  CHECK(on_node.evidence == Evidence::none);
  CHECK(on_node.value == on_node.prior.value);
  const std::string command = calibration.advice ? calibration.advice->command : "";
  CHECK(command.starts_with("srun -N 1 "));  // within one node
}

TEST_CASE("the fitted file is the same on any number of threads, and knows its measurements") {
  const Platform truth = cluster().with_fitted({{"network.adapter.latency", 3e-6}});
  const Case measured{
      .measurements = {measure(truth, "osu_latency"), measure(truth, "imb_pingping")}};
  const std::vector fitted{measured.measurements.front()};
  const auto file = [&](int jobs) {
    const Calibration calibration = calibrate(cluster(), fitted, {.jobs = jobs});
    return calibration.platform
        .to_file(
            calibration_record(calibration, score(calibration.platform, fitted, jobs), "a test"))
        .dump();
  };
  const std::string text = file(1);
  CHECK(text == file(4));

  const Verdict verdict =
      judge_as_it_is(Platform::load(Yaml::parse(text, "fitted.yaml")), measured, {});
  CHECK(verdict.scores.at(0).measurement.use == Use::fit);
  CHECK(verdict.scores.at(1).measurement.use == Use::predict);
  CHECK(summarise(verdict.scores.at(0).errors()).p90 < 0.02);
}

TEST_CASE("a predict entry has no say in the fit") {
  Measurement absurd = measure(cluster("link: sdr-1x"), "osu_latency");
  absurd.use = Use::predict;
  CHECK_THROWS_WITH_AS(calibrate(cluster(), {absurd}, {}), Contains("nothing to fit"), InputError);
  const Calibration calibration =
      calibrate(cluster(), {measure(cluster(), "osu_latency"), absurd}, {});
  for (const Estimate& estimate : calibration.estimates) {
    CHECK(estimate.value / estimate.prior.value == doctest::Approx(1).epsilon(1e-3));
  }
}

TEST_CASE("measurements that belie the hardware draw a warning") {
  const auto warnings = [](const Platform& stated, const Measurement& measurement) {
    std::string text;
    for (const std::string& warning : contradictions(stated, {measurement})) text += warning;
    return text;
  };
  const std::vector large{1_MiB};
  CHECK(warnings(cluster(), measure(cluster(), "osu_bw", large)).empty());
  CHECK(warnings(cluster(), measure(cluster(), "osu_latency")).empty());
  CHECK(warnings(cluster("link: sdr-4x"), measure(cluster(), "osu_bw", large)).c_str() ==
        Contains("faster than the stated link"));
  CHECK(warnings(cluster(), measure(cluster("link: ddr-1x"), "osu_bw", large)).c_str() ==
        Contains("of the rate expected"));
  // Four pairs that take turns can be twice as quick as four in step.
  Measurement staggered = measure(cluster(), "osu_multi_lat", large, {2, 4, 8});
  staggered.points[0].value /= 2;
  CHECK(warnings(cluster(), staggered).empty());
  Measurement misplaced = measure(cluster(), "osu_latency", {8_B}, {1, 2, 2});
  misplaced.shape = {};
  CHECK(warnings(cluster(), misplaced).c_str() == Contains("shared memory"));
}

TEST_CASE("curves far from the catalogue are followed, with a notice") {
  const Platform base = cluster();
  const Platform truth = base.with_fitted(
      {{"network.adapter.stream_rate", 150e6}, {"network.adapter.latency", 20e-6}});
  const std::vector few{4_B, 1_KiB, 16_KiB, 64_KiB};
  const std::vector curves{measure(truth, "osu_latency", few), measure(truth, "osu_bw", few)};
  const Calibration calibration = calibrate(base, curves, {});
  for (const auto& scored : score(calibration.platform, curves, 0))
    CHECK(std::ranges::max(scored.errors()) < 0.1);
  CHECK(estimate_of(calibration, "network.adapter.latency").evidence != Evidence::none);
  REQUIRE_FALSE(calibration.notices.empty());
  CHECK(calibration.notices.back().c_str() == Contains("far from the expected"));
}

}  // namespace
}  // namespace weft
