#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/mpi/job_report.hpp"
#include "models/node/placement.hpp"
#include "scenarios/ranges/range.hpp"

namespace weft {

struct Circumstances;

/// What a parameter or swept key was in one run.
struct ParameterValue {
  std::string name;
  /// In bytes, seconds or bytes a second; or a word.
  std::variant<std::int64_t, double, std::string> value;
  std::string text;  // for people
  bool swept = false;
};

struct Metric {
  std::string name;
  double value = 0;  // in `unit`
  std::string unit;
  std::string source;  // of a measured one
  /// Of a predicted time or rate, if the run has one.
  std::optional<Range> range;
};

/// One run of a scenario.
struct Result {
  /// The swept keys, then the other parameters.
  std::vector<ParameterValue> params;
  std::string platform;
  JobShape shape;
  int threads = 1;
  /// Its notices include those about the platform and the shape.
  JobReport report;
  /// None if the run hung.
  std::vector<Metric> metrics;
  std::vector<Metric> measured;
  /// Of a replay: calls that overlapped in the real run follow each other, and may hang for that.
  bool lacks_overlap = false;
  /// Of its time, in seconds, and what sets its width. Only if JobOptions asks, and not for a hang.
  std::optional<Range> range;
  std::shared_ptr<const Circumstances> circumstances;

  [[nodiscard]] const char* status() const {
    return report.hang.out_of_memory ? "out-of-memory" : report.hung ? "deadlock" : "ok";
  }
  /// The most that the library's buffers took on any node.
  [[nodiscard]] Bytes buffer_memory() const {
    Bytes most;
    for (const NodeUse& node : report.nodes) most = std::max(most, node.buffer_memory);
    return most;
  }
};

}  // namespace weft
