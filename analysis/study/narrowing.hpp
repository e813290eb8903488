#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/study/offer.hpp"

namespace weft {

/// Benchmarks that are run in the same way, and calibrated on together.
struct BenchmarkRun {
  std::vector<std::string> benchmarks;
  int nodes = 0;
  int per_node = 0;
  Bytes smallest;
  Bytes largest;
};

/// The run that would most narrow the margin between two clusters.
struct Narrowing {
  BenchmarkRun run;
  const Offer* on = nullptr;
  /// As `tie_margin` should be afterwards.
  double margin = 0;
  /// The other cluster, if the same run on it too would narrow it further; and the margin then.
  const Offer* also_on = nullptr;
  double margin_with_both = 0;
};

/// Nothing if no run would take as much as a tenth off the margin.
std::optional<Narrowing> best_narrowing(const Offer& leader, const Offer& other);

}  // namespace weft
