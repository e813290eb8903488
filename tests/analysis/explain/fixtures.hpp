#pragma once

#include <algorithm>

#include "analysis/explain/explain.hpp"
#include "sim/random.hpp"
#include "tests/support/simulation.hpp"

namespace weft {

/// Healthy, and with none of the quirks of a calibrated machine.
inline const std::string healthy_qdr = R"({
  nodes: {count: 16, sockets: 2, cores_per_socket: 4, bus: pcie2-x8},
  network: {transport: infiniband, link: qdr-4x, adapter: connectx},
  mpi: {library: mvapich2-1.8}})";
inline const std::string healthy_ethernet = R"({
  nodes: {count: 16, sockets: 2, cores_per_socket: 4, bus: pcie3-x8},
  network: {transport: tcp, link: 10Gb/s},
  mpi: {library: openmpi-4.1}})";

/// `scenario` is a built-in's name, or else the keys of a file.
inline Scenario scenario_named(const std::string& scenario) {
  return scenario.find(':') == std::string::npos ? Scenario::load(scenario, {})
                                                 : scenario_from(scenario);
}

inline std::vector<Setting> on_platform(const std::string& platform, TextSettings settings) {
  settings.insert(settings.begin(), {"platform", platform});
  return as_overrides(settings);
}

inline Explanation explained(const std::string& name, const TextSettings& settings,
                             const std::string& platform = healthy_qdr, int jobs = 1) {
  const Scenario scenario = scenario_named(name);
  return explain(scenario, scenario.points(on_platform(platform, settings)), {.jobs = jobs});
}

inline Explanation explained_between(const std::string& name, const std::string& key,
                                     const std::string& first, const std::string& second,
                                     const TextSettings& settings = {}) {
  return explain_between(scenario_named(name), on_platform(healthy_qdr, settings), key,
                         {Yaml::argument(first, {}), Yaml::argument(second, {})}, {.jobs = 1});
}

inline std::string cause_key(const Explanation& explanation) {
  return explanation.cause() == nullptr ? "nothing" : explanation.cause()->key;
}

inline Platform platform_from(const std::string& text) {
  return Platform::load(Yaml::argument(text, {}));
}

/// What `benchmark` shows on `platform` with `faults`, each figure off by up to 2%.
inline Measurement measured_with(const TextSettings& faults, const char* benchmark = "osu_latency",
                                 const char* sizes = "8:1MiB", const JobShape& shape = {},
                                 const std::string& platform = healthy_qdr) {
  const Platform faulty = platform_from(platform).with(as_overrides(faults));
  Random random(7, 0);
  Measurement measurement{.benchmark = Benchmark::load(benchmark, {}), .shape = shape};
  for (const Bytes size : parse_sizes(sizes, {})) {
    const double noise = 0.98 + 0.04 * random.uniform();
    measurement.points.push_back(
        {size, measurement.benchmark.predict(faulty, shape, size) * noise});
  }
  return measurement;
}

inline Explanation diagnosed(const std::vector<Measurement>& measurements,
                             const std::string& platform = healthy_qdr) {
  return explain_measurements(platform_from(platform), measurements, {.jobs = 1});
}

}  // namespace weft
