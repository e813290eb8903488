#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/benchmark.hpp"
#include "validation/measured_point.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

enum class Use : std::uint8_t { fit, predict };

/// How far a measurement is from what the platform was fitted to. Errors are reported by class.
enum class ErrorClass : std::uint8_t { fit, load, collective, forced, what_if, unfitted };
inline constexpr std::array error_classes{ErrorClass::fit,        ErrorClass::load,
                                          ErrorClass::collective, ErrorClass::forced,
                                          ErrorClass::what_if,    ErrorClass::unfitted};
inline constexpr std::array<std::string_view, 6> error_class_names{
    "fit", "load", "collective", "forced", "what-if", "unfitted"};

/// One curve from a real machine, and how it was run.
struct Measurement {
  Benchmark benchmark;
  JobShape shape;
  Use use = Use::fit;
  /// What differed from the platform in this run.
  std::vector<Setting> settings;
  /// What differed from the benchmark's defaults, such as its window.
  std::vector<Setting> parameters;
  std::vector<MeasuredPoint> points;
  int runs = 1;
  /// The median error that it may have.
  std::optional<double> tolerance;
  Location where;
  /// Whether it is predicted from the catalogue alone, with no calibration.
  bool unfitted = false;
  /// What its logs say of the machine and the run: see `MeasuredTable::facts`.
  Labels facts;

  /// Says that this cannot be simulated, and why.
  [[noreturn]] void refuse(const InputError& cause) const;
  [[nodiscard]] bool is_rate() const;
  [[nodiscard]] bool is_collective() const;
  /// What was run, whatever its use: `load`, `collective`, `forced` or `what_if`.
  [[nodiscard]] ErrorClass kind() const;
  [[nodiscard]] ErrorClass error_class() const;
  /// log(time at `value` / time at `reference`), for two figures in the benchmark's unit.
  [[nodiscard]] double slowdown(double value, double reference) const;
  /// Such as "osu_bw on 2 x 1" or "osu_latency on 1 x 2 by socket, with network.link=qdr-4x".
  [[nodiscard]] std::string label() const;
};

std::string_view name_of(Use use);
std::string_view name_of(ErrorClass error_class);
std::string_view name_of(MapBy map_by);

}  // namespace weft
