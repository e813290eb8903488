#pragma once

#include <vector>

#include "validation/fit/facet.hpp"
#include "validation/fit/objective.hpp"

namespace weft::fit {

/// A stand-in for the simulator that costs next to nothing to run. A message waits for the slowest
/// of its paths, so each observation is the highest of its facets.
class Surrogate {
 public:
  /// Each observation needs a facet.
  Surrogate(const Problem& problem, std::vector<std::vector<Facet>> facets);

  [[nodiscard]] Trial predict(Vector x) const;
  /// Levenberg-Marquardt from `start`, within the bounds and within `radius` of `start` in each
  /// unknown. Thresholds stay as they are.
  [[nodiscard]] Trial minimise(const Objective& objective, const Vector& start,
                               double radius) const;

 private:
  [[nodiscard]] std::vector<Slopes> slopes(const Vector& x) const;

  const Problem* problem_;
  std::vector<std::vector<Facet>> facets_;
};

}  // namespace weft::fit
