#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/host/placement.hpp"
#include "sim/error.hpp"
#include "validation/measured_point.hpp"

namespace weft {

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
  /// Where the output says how the whole job was placed.
  std::optional<JobShape> job;
  /// Values that the output gives for parameters of the benchmark, such as its window.
  std::map<std::string, int> parameters;
  /// How else the run differed from the benchmark that Weft models, as the end of a sentence.
  std::string caveat;
  Location where;

  [[nodiscard]] std::optional<int> job_ranks() const {
    return ranks ? std::optional(*ranks + idle_ranks) : std::nullopt;
  }
  /// "imb_bcast on 8 ranks", or just the name.
  [[nodiscard]] std::string label() const {
    return ranks ? benchmark + " on " + std::to_string(*ranks) + " ranks" : benchmark;
  }
};

struct Reading {
  std::vector<MeasuredTable> tables;
  std::vector<std::string> notices;
};

}  // namespace weft
