#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/transports/fault.hpp"
#include "platforms/platform.hpp"
#include "scenarios/step.hpp"

namespace weft {

struct CheckedTrace;

/// The top-level keys of a scenario that a sweep or an override may also set.
inline constexpr std::array<std::string_view, 7> job_keys = {
    "nodes", "per_node", "ranks", "map_by", "cores", "threads", "platform"};

/// A key of a sweep.
struct Axis {
  std::string key;
  std::vector<Yaml> values;
  /// If the values are names for settings: those of each.
  std::vector<std::vector<Setting>> settings;
  Location where;
};

struct NamedFields {
  std::string name;
  Fields fields;
};

struct MetricDefinition {
  std::string name;
  Expression value;
  std::string unit;
  int time_power = 0;
  double scale = 1;  // what one unit is worth in an expression
};

struct FaultDefinition {
  FaultKind kind;
  Fields fields;
};

/// What a scenario file says. Only scenarios/ looks inside.
struct Definition {
  Definition(const Yaml& file, std::string file_name);

  /// Whether it is in `params` or `sweep`. A parameter hides a job key of the same name.
  [[nodiscard]] bool is_parameter(const std::string& key) const { return parameters.contains(key); }
  [[nodiscard]] bool is_job_key(const std::string& key) const;
  [[nodiscard]] bool is_platform_key(const std::string& key) const;
  /// Whether it gives several values, and not one that is a list.
  [[nodiscard]] bool sweeps(const Setting& setting) const;
  /// Refuses a key that is none of the three.
  void check_key(const std::string& key, const Location& where) const;

  /// A parameter's value: a word if it looks like one and names nothing, else an expression.
  [[nodiscard]] Expression read_value(const Yaml& scalar) const;

  std::string name;
  Yaml document;
  std::string about;
  /// With the value in `params`, if there is one.
  std::map<std::string, std::optional<Expression>> parameters;
  std::vector<std::string> parameter_order;  // of those in `params`
  std::vector<Axis> axes;
  std::optional<Fields> layer;  // in place of MPI
  /// Where its times of computing were taken.
  std::optional<Fields> computing;
  std::optional<Expression> uncertainty;
  std::vector<Fields> requirements;
  std::vector<NamedFields> communicators;
  std::vector<Step> program;
  std::shared_ptr<const CheckedTrace> trace;  // in place of a program
  std::vector<MetricDefinition> metrics;
  std::vector<Fields> measured;
  std::vector<FaultDefinition> faults;

 private:
  void read_trace(const Yaml& path);
  void read_parameters();
  void read_sweep(const Yaml& sweep);
  void read_measured(const Yaml& list);
};

/// The values that a sweep takes from a list, a range of sizes or a single value.
std::vector<Yaml> swept_values(const Yaml& value);
bool is_range(const Yaml& value);

}  // namespace weft
