#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/node/placement.hpp"
#include "sim/error.hpp"
#include "validation/measured_point.hpp"

namespace weft {

/// What is said about how a benchmark was launched.
struct Launch {
  std::optional<int> nodes;
  std::optional<int> per_node;
  std::optional<int> ranks;
  std::optional<MapBy> map_by;
  std::vector<int> cores;
};

/// Values by name, as text.
using Labels = std::map<std::string, std::string>;

/// "a=1, b=2".
std::string labels_text(const Labels& labels);
/// Whether a column of this name tells one cluster, or its software, from another.
bool names_cluster(std::string_view column);

/// One table of benchmark output.
struct MeasuredTable {
  static constexpr int most_ranks = 1 << 24;

  /// Named as Weft's benchmarks are, whether or not it is one of them.
  std::string benchmark;
  std::string unit;  // "us" or "MB/s", where MB is 10^6 bytes
  std::vector<MeasuredPoint> points;
  /// Those that took part, and those that only waited, where the output says.
  std::optional<int> ranks;
  int idle_ranks = 0;
  /// What the output says of how the whole job was placed.
  Launch launch;
  /// Values that the output gives for parameters of the benchmark, such as its window.
  Labels parameters;
  /// What a sheet's other columns say of the run. Tables that differ here are not repeats.
  Labels conditions;
  /// How else the run differed from the benchmark that Weft models, as the end of a sentence.
  std::string caveat;
  Location where;
  /// What the log says that a diagnosis can use: `mtu` (bytes), `link_layer`, `device`,
  /// `retransmits`, `hosts`, `provider` and `warning`. Several values are joined by ", ".
  Labels facts;
  /// Whether the first point is the cost of connecting, and so is shown but never used.
  bool cold_start = false;

  [[nodiscard]] std::optional<int> job_ranks() const {
    return ranks ? std::optional(*ranks + idle_ranks) : std::nullopt;
  }
  /// "imb_bcast on 8 ranks, with cluster=old", or just the name.
  [[nodiscard]] std::string label() const;
  /// Whether no condition differs from `wanted`, whose names are as a user would write them.
  [[nodiscard]] bool agrees_with(const Labels& wanted) const;
};

struct Reading {
  std::vector<MeasuredTable> tables;
  std::vector<std::string> notices;
};

}  // namespace weft
