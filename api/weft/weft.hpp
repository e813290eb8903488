#pragma once

// Weft as a library: load a platform and a scenario, simulate, and read the results.
// Everything here may be used from several threads at once.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace weft::api {

/// A bad file, name or setting. The message gives the place, the cause and the likely fix.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Keys and values as `--set` takes them, such as {"network.link", "qdr-4x"}. Later ones win.
using Settings = std::vector<std::pair<std::string, std::string>>;

struct Options {
  /// Scenario parameters, platform keys, `nodes`, `per_node`, `ranks` and `map_by`.
  Settings settings{};
  /// Threads for a sweep; 0 for one on each core.
  int jobs = 0;
  std::uint64_t seed = 1;
};

/// Where the real figure should lie four times in five, the model's own error included.
struct Range {
  double low = 0;
  double high = 0;
};

struct Metric {
  double value = 0;
  std::string unit;
  /// If it is a time or a rate.
  std::optional<Range> range{};
};

/// One point of a scenario's sweep.
struct Result {
  /// The swept keys and the parameters, as text for people.
  std::map<std::string, std::string> params;
  /// Those of them that are numbers, in bytes, seconds or bytes a second.
  std::map<std::string, double> numbers;
  bool hung = false;
  /// In a hang, the ranks that wait for each other, if there are any.
  std::vector<int> cycle;
  /// When the last rank ended.
  double seconds = 0;
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  /// The scenario's own, by name; none if it hung.
  std::map<std::string, Metric> metrics;
  /// What the command line would print as notes.
  std::vector<std::string> notices;
  /// Of `seconds`; none if it hung.
  std::optional<Range> range{};
  /// What the run has that no measured cluster had, so that its ranges rest on assumed errors.
  std::vector<std::string> extrapolated_to{};
};

/// A checked description of a cluster. Immutable and cheap to copy.
class Platform {
 public:
  static Platform load(const std::string& name_or_path);

 private:
  friend class Scenario;
  struct State;
  explicit Platform(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// A checked scenario, benchmark or trace. Immutable and cheap to copy.
class Scenario {
 public:
  static Scenario load(const std::string& name_or_path);

  /// A result for each point of the sweep, on the platform that the scenario names.
  [[nodiscard]] std::vector<Result> simulate(const Options& options = {}) const;
  /// The same on `platform`.
  [[nodiscard]] std::vector<Result> simulate(const Platform& platform,
                                             const Options& options = {}) const;

 private:
  struct State;
  explicit Scenario(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace weft::api
