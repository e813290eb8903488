#include "validation/measurement.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/collectives/algorithms.hpp"
#include "scenarios/result.hpp"

namespace weft {

double Measurement::predict(const Platform& platform, Bytes size, const Engine* engine) const {
  return benchmark.figure(benchmark.run(platform, shape, size, parameters, engine));
}

void Measurement::refuse(const InputError& cause) const {
  throw InputError(where, fmt::format("cannot simulate {}: {}", label(), cause.what()));
}

bool Measurement::is_rate() const {
  return benchmark.unit() == "MB/s";
}

bool Measurement::is_collective() const {
  // Benchmarks are named for their suite and then for the call that they time.
  const std::string& name = benchmark.name();
  return collective_named(name.substr(name.find('_') + 1)).has_value();
}

ErrorClass Measurement::error_class() const {
  if (use == Use::fit) return ErrorClass::fit;
  if (!settings.empty()) return ErrorClass::what_if;
  return is_collective() ? ErrorClass::collective : ErrorClass::load;
}

double Measurement::slowdown(double value, double reference) const {
  return std::log(is_rate() ? reference / value : value / reference);
}

std::string Measurement::label() const {
  std::string text = fmt::format("{} on {} x {}", benchmark.name(), shape.nodes, shape.per_node);
  if (shape.ranks != shape.nodes * shape.per_node) text += fmt::format(" ({} ranks)", shape.ranks);
  if (shape.map_by != MapBy::core) text += fmt::format(" by {}", name_of(shape.map_by));
  const char* separator = ", with";
  for (const auto* group : {&settings, &parameters}) {
    for (const Setting& setting : *group) {
      text += fmt::format("{} {}={}", separator, setting.key, setting.value.dump_line());
      separator = "";
    }
  }
  return text;
}

std::string_view name_of(Use use) {
  return use == Use::fit ? "fit" : "predict";
}

std::string_view name_of(ErrorClass error_class) {
  return error_class_names.at(static_cast<std::size_t>(error_class));
}

std::string_view name_of(MapBy map_by) {
  return std::array{"core", "socket", "node"}.at(static_cast<std::size_t>(map_by));
}

}  // namespace weft
