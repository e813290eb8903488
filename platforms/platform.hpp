#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "input/quantity.hpp"
#include "input/yaml.hpp"

namespace weft {

struct ClusterParams;
struct Layer;

/// A dotted key and its value, from `--set`, a sweep or a case's `set`.
struct Setting {
  std::string key;
  Yaml value;
};

/// A parameter's value in bytes, seconds or bytes a second, or as a plain number.
struct FittedValue {
  std::string key;
  double value = 0;
};

/// A parameter that calibration may move.
struct Tunable {
  std::string key;
  Dimension dimension = Dimension::number;
  double value = 0;  // at present
  double min = 0;
  double max = 0;
  /// The prior: the catalogue's value is expected to be right within this factor.
  double spread = 0;
  /// A size at which behaviour switches: found by search, since it has no gradient.
  bool threshold = false;
};

/// Where a value comes from.
struct Origin {
  enum class Kind : std::uint8_t { user, source, calibration, assumed };

  Kind kind = Kind::user;
  std::string detail;  // the source, the case or the reason
  std::string from;    // "default", "adapter connectx", "platform ddr-8x8", "setting"
  /// The built-in case after seeing which the value was chosen, if any.
  std::string learnt_from;
};

/// "user", "source", "calibration" or "assumed".
std::string_view name_of(Origin::Kind kind);

/// The value in force for one key.
struct ResolvedValue {
  std::string key;
  Yaml value;  // as a user would write it
  Origin origin;
};

/// A checked description of a cluster. Immutable, cheap to copy and safe to share between threads.
class Platform {
 public:
  /// To be assigned before any use.
  Platform() = default;

  /// `reference` is a built-in name, a path, or a platform written in place.
  static Platform load(const Yaml& reference);

  /// Whether `key` is meant for a platform: it starts with `nodes.`, `network.` or `mpi.`, or is a
  /// library's own name for a setting.
  static bool is_key(const std::string& key);

  [[nodiscard]] Platform with(const std::vector<Setting>& settings) const;
  /// Keeps each value with the part (host, adapter or library) that it belongs to. Quick, since
  /// calibration calls it for every trial. A key that the user has set keeps the user's value.
  [[nodiscard]] Platform with_fitted(const std::vector<FittedValue>& values) const;
  /// As it would be had the catalogue learnt nothing from the built-in case `name`.
  [[nodiscard]] Platform blind_to(const std::string& name) const;
  /// With `record` as its `fitted_to`.
  [[nodiscard]] Platform with_record(const Yaml& record) const;
  /// As a job of `ranks` ranks sees it: some of a library's defaults change with job size.
  [[nodiscard]] Platform for_job(int ranks) const;
  /// As a program without MPI sees it: `layer` takes the place of its library and of all that was
  /// set or fitted for that. Only to be run or read. Refuses a network that lacks the layer.
  [[nodiscard]] Platform on_layer(const Layer& layer) const;
  /// False after `on_layer`.
  [[nodiscard]] bool has_mpi() const;

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const ClusterParams& params() const;
  [[nodiscard]] int nodes() const;
  [[nodiscard]] int cores_per_node() const;
  /// A numeric parameter, in the units of FittedValue.
  [[nodiscard]] double number(const std::string& key) const;
  /// Whether `key` has any effect over its transport.
  [[nodiscard]] bool uses(std::string_view key) const;
  /// The library's own name for the setting `key`, or "".
  [[nodiscard]] std::string native_name(const std::string& key) const;
  /// Its `value` is absent if `key` is unknown, has none or does not apply to the transport.
  [[nodiscard]] ResolvedValue value(const std::string& key) const;
  /// The record of its calibration, which may be absent.
  [[nodiscard]] const Yaml& fitted_to() const;
  /// Every key that has a value and applies to its transport, in the order declared.
  [[nodiscard]] std::vector<ResolvedValue> values() const;
  /// Those of its transport, less any that the user has set and any that are zero or unlimited.
  [[nodiscard]] std::vector<Tunable> tunables() const;
  /// What the user should be told, such as fitted values dropped with their part.
  [[nodiscard]] const std::vector<std::string>& notices() const;

  /// As a platform file that stands alone. `fitted_to`, if present, is kept as its record.
  [[nodiscard]] Yaml to_file(const Yaml& fitted_to = {}) const;

 private:
  struct State;
  explicit Platform(State state);

  std::shared_ptr<const State> state_;
};

}  // namespace weft
