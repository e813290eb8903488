#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/node/placement.hpp"
#include "platforms/platform.hpp"

namespace weft {

class Engine;
class Scenario;
struct Result;

/// A scenario with a `size` parameter whose first metric is its figure.
/// Compiled once, cheap to copy and safe to share between threads.
class Benchmark {
 public:
  /// A built-in name such as "osu_latency", or a path.
  static Benchmark load(const std::string& name_or_path, const Location& named_at);
  static bool is_builtin(const std::string& name);

  [[nodiscard]] const std::string& name() const;
  /// "us" or "MB/s".
  [[nodiscard]] const std::string& unit() const;
  [[nodiscard]] bool has_parameter(const std::string& name) const;
  /// False for a tool such as ib_write_bw or iperf3, which no `mpi` key moves.
  [[nodiscard]] bool uses_mpi() const;
  /// True for nccl-tests.
  [[nodiscard]] bool uses_gpus() const;

  /// The figure that the real tool would print, in `unit()`. Refuses a shape that the platform or
  /// the benchmark cannot run.
  [[nodiscard]] double predict(const Platform& platform, const JobShape& shape, Bytes size,
                               const std::vector<Setting>& parameters = {}) const;

  /// The run behind `predict`.
  [[nodiscard]] Result run(const Platform& platform, const JobShape& shape, Bytes size,
                           const std::vector<Setting>& parameters = {},
                           const Engine* engine = nullptr, bool with_ranges = false) const;

  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  /// The figure of a run of `scenario()`. Refuses a run that hung.
  [[nodiscard]] double figure(const Result& result) const;

 private:
  std::shared_ptr<const Scenario> scenario_;
};

}  // namespace weft
