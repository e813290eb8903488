#include "validation/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "models/collectives/algorithms.hpp"
#include "scenarios/cores.hpp"

namespace weft {
namespace {

/// By Weft's key or by any library's name for it.
bool forces_algorithm(const Setting& setting) {
  const std::string key = lowercase(setting.key);
  return std::ranges::any_of(std::array{"algorithm", "i_mpi_adjust", "_composition", "nccl_algo",
                                        "nccl_proto", "nccl.protocols"},
                             [&](const char* word) { return key.find(word) != key.npos; });
}

}  // namespace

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

ErrorClass Measurement::kind() const {
  if (!is_collective()) return settings.empty() ? ErrorClass::load : ErrorClass::what_if;
  if (std::ranges::any_of(settings, forces_algorithm) ||
      std::ranges::any_of(parameters, forces_algorithm)) {
    return ErrorClass::forced;
  }
  return settings.empty() ? ErrorClass::collective : ErrorClass::what_if;
}

ErrorClass Measurement::error_class() const {
  if (use == Use::fit) return ErrorClass::fit;
  return unfitted ? ErrorClass::unfitted : kind();
}

double Measurement::slowdown(double value, double reference) const {
  return std::log(is_rate() ? reference / value : value / reference);
}

std::string Measurement::label() const {
  std::string text = fmt::format("{} on {} x {}", benchmark.name(), shape.nodes, shape.per_node);
  if (shape.ranks != shape.nodes * shape.per_node) text += fmt::format(" ({} ranks)", shape.ranks);
  if (shape.map_by != MapBy::core) text += fmt::format(" by {}", name_of(shape.map_by));
  if (!shape.cores.empty()) text += " at cores " + cores_text(shape.cores);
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
