#include "scenarios/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/files.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/simulate.hpp"

namespace weft {

Benchmark Benchmark::load(const std::string& name_or_path, const Location& named_at) {
  const Yaml document = load_document(name_or_path, {"benchmark"}, named_at);
  Benchmark benchmark;
  benchmark.scenario_ = std::make_shared<const Scenario>(document, input_name(name_or_path));
  const Definition& definition = benchmark.scenario_->definition();
  if (!definition.is_parameter("size") || definition.metrics.empty()) {
    document.refuse(
        "a benchmark needs a 'size' parameter and a metric; run this one with 'weft run'");
  }
  for (const Axis& axis : definition.axes) {
    if (axis.key == "size") continue;
    throw InputError(axis.where, fmt::format("a benchmark sweeps only 'size'; move '{}' out of the "
                                             "sweep, or use 'weft run'",
                                             axis.key));
  }
  return benchmark;
}

bool Benchmark::is_builtin(const std::string& name) {
  return find_builtin(name, {"benchmark"}) != nullptr;
}

const std::string& Benchmark::name() const {
  return scenario_->name();
}

const std::string& Benchmark::unit() const {
  return scenario_->definition().metrics.front().unit;
}

bool Benchmark::has_parameter(const std::string& name) const {
  return scenario_->definition().is_parameter(name);
}

bool Benchmark::uses_mpi() const {
  return scenario_->uses_mpi();
}

bool Benchmark::uses_gpus() const {
  return scenario_->uses_gpus();
}

double Benchmark::figure(const Result& result) const {
  const Definition& definition = scenario_->definition();
  const MetricDefinition& metric = definition.metrics.front();
  if (result.report.hung) {
    definition.document.refuse(
        fmt::format("the benchmark {}; 'weft run {}' says why",
                    result.report.hang.out_of_memory ? "runs out of memory" : "hangs", name()));
  }
  if (result.metrics.empty() || result.metrics.front().name != metric.name) {
    metric.value.refuse("a timer never ran, so the benchmark has no figure");
  }
  return result.metrics.front().value;
}

double Benchmark::predict(const Platform& platform, const JobShape& shape, Bytes size,
                          const std::vector<Setting>& parameters) const {
  return figure(run(platform, shape, size, parameters));
}

Result Benchmark::run(const Platform& platform, const JobShape& shape, Bytes size,
                      const std::vector<Setting>& parameters, const Engine* engine,
                      bool with_ranges) const {
  Point point{.overrides = shape_settings(shape)};
  point.overrides.insert(point.overrides.end(), parameters.begin(), parameters.end());
  point.overrides.push_back({"size", Yaml::scalar(std::to_string(size.count()))});
  return simulate(platform, *scenario_, point, {.engine = engine, .with_ranges = with_ranges});
}

}  // namespace weft
