#include <doctest/doctest.h>

#include <algorithm>

#include "scenarios/ranges/evidence.hpp"
#include "tests/support/simulation.hpp"
#include "validation/calibration.hpp"
#include "validation/record.hpp"
#include "validation/runs.hpp"

namespace weft {
namespace {

Platform stated_edr() {
  return Platform::load(Yaml::scalar("edr-fat-tree")).with(as_overrides({{"nodes.count", "2"}}));
}

Measurement log_of(const Platform& truth, const std::string& name) {
  Measurement log{.benchmark = Benchmark::load(name, {})};
  for (const Bytes size : {2_B, 8_B, 64_B, 512_B, 1_KiB, 4_KiB, 64_KiB})
    log.points.push_back({size, log.benchmark.predict(truth, log.shape, size)});
  return log;
}

/// What the library adds to a short message, and what is left without it, in microseconds.
std::pair<double, double> library_and_hardware(const Platform& platform) {
  const double hardware = log_of(platform, "ib_send_lat").points.front().value;
  return {log_of(platform, "osu_latency").points.front().value - hardware, hardware};
}

TEST_CASE("a perftest log beside an OSU log tells a slow library from a slow adapter") {
  for (const TextSettings& planted :
       {TextSettings{{"network.adapter.latency", "820ns"}},
        TextSettings{{"mpi.send_overhead", "370ns"}, {"mpi.receive_overhead", "350ns"}}}) {
    CAPTURE(planted.front().first);
    const Platform truth = stated_edr().with(as_overrides(planted));
    const Calibration fit =
        calibrate(stated_edr(), {log_of(truth, "osu_latency"), log_of(truth, "ib_send_lat")}, {});
    const auto [library, hardware] = library_and_hardware(fit.platform);
    // Each fault adds 0.6 us.
    CHECK(std::abs(library - library_and_hardware(truth).first) < 0.05);
    CHECK(std::abs(hardware - library_and_hardware(truth).second) < 0.05);
  }
}

TEST_CASE("perftest alone fits nothing of the library, and counts for no range of MPI's") {
  const Platform truth = stated_edr().with(as_overrides({{"network.adapter.latency", "600ns"}}));
  const std::vector logs{log_of(truth, "ib_send_lat")};
  const Calibration fit = calibrate(stated_edr(), logs, {.advise = true});
  CHECK(fit.notices.at(0).starts_with("no run used MPI"));
  const Advice advice = fit.advice.value_or(Advice{logs[0]});
  CHECK(advice.measurement.benchmark.uses_mpi());
  CHECK(advice.measurement.shape.nodes == 2);
  CHECK(fit.protocols.empty());
  for (const Estimate& estimate : fit.estimates) {
    if (estimate.prior.key.starts_with("mpi.")) CHECK(estimate.evidence == Evidence::none);
  }
  const Platform fitted = Platform::load(
      fit.platform.to_file(calibration_record(fit, score(fit.platform, logs, 1), "")));
  const Calibrated for_mpi = what_is_calibrated(fitted, {});
  CHECK_FALSE(for_mpi.network.fitted);
  CHECK(for_mpi.other_software);
  CHECK(what_is_calibrated(logs[0].benchmark.scenario().view_of(fitted), {}).network.fitted);
}

TEST_CASE("iperf3 is not fitted on a platform whose MPI runs over something else") {
  Measurement log{.benchmark = Benchmark::load("iperf3", {}), .points = {{128_KiB, 2000}}};
  CHECK_THROWS_WITH(calibrate(stated_edr(), {log}, {}),
                    doctest::Contains("--set network.transport=tcp"));
}

TEST_CASE("a log's MTU and streams decide how it is simulated") {
  MeasuredTable writes{.benchmark = "ib_write_bw", .ranks = 2};
  writes.points = {{64_KiB, 11000}};
  writes.facts = {{"mtu", "1024"}};
  MeasuredTable streams{.benchmark = "iperf3", .ranks = 2};
  streams.points = {{128_KiB, 1000}};
  streams.parameters = {{"streams", "4"}};
  std::vector<std::string> notices;
  const auto logs = measurements_from({writes, streams}, {}, notices);
  CHECK(logs.at(0).label() == "ib_write_bw on 2 x 1, with mtu=1024");
  CHECK(logs.at(1).label() == "iperf3 on 2 x 4, with streams=4");
}

}  // namespace
}  // namespace weft
