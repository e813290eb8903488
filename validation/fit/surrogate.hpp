#pragma once

#include <vector>

#include "validation/fit/local_model.hpp"
#include "validation/fit/objective.hpp"

namespace weft::fit {

/// A stand-in for the simulator that costs next to nothing to run. A message waits for the slowest
/// of its paths, so each observation is the highest of its local models.
class Surrogate {
 public:
  /// Each observation needs a local model.
  Surrogate(const Problem& problem, std::vector<std::vector<LocalModel>> local_models);

  [[nodiscard]] Trial predict(Vector x) const;
  /// Levenberg-Marquardt from `start`, within the bounds and within `radius` of `start` in each
  /// unknown. Thresholds stay as they are.
  [[nodiscard]] Trial minimise(const Objective& objective, const Vector& start,
                               double radius) const;

 private:
  [[nodiscard]] std::vector<Slopes> slopes(const Vector& x) const;

  const Problem* problem_;
  std::vector<std::vector<LocalModel>> local_models_;
};

}  // namespace weft::fit
