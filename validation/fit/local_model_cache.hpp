#pragma once

#include <cstddef>
#include <vector>

#include "validation/fit/local_model.hpp"
#include "validation/fit/surrogate.hpp"

namespace weft::fit {

/// The local models found so far, for one choice of thresholds. An observation is differentiated
/// again only where its local models turn out wrong, which is what keeps calibration quick.
class LocalModelCache {
 public:
  explicit LocalModelCache(const Problem& problem);

  /// A surrogate that is exact at `centre`. Measures the local models that this needs.
  Surrogate surrogate_at(const Trial& centre);
  /// Measures a local model wherever `actual` is slower than `expected`: another path has taken
  /// over.
  void learn_from(const Trial& actual, const Trial& expected);
  /// Makes each parameter much slower in turn, to find the paths that could become critical for the
  /// observations in `too_fast`. Returns where it found one.
  std::vector<Vector> explore(const Trial& centre, const std::vector<std::size_t>& too_fast);
  /// Measures every observation's local model at `centre` afresh, in place of those that pass
  /// through it.
  std::vector<Slopes> refresh(const Trial& centre);
  /// For when a threshold has moved past the observation.
  void forget(std::size_t observation);

 private:
  /// A local model that is this close to the simulator is right.
  [[nodiscard]] double tolerance(std::size_t observation) const;
  void measure(const Trial& trial, const std::vector<std::size_t>& observations);
  void add_local_model(std::size_t observation, const Vector& x, double residual);
  void probe(std::size_t observation, const Trial& centre, const Slopes& moves, Slopes& found);

  const Problem* problem_;
  std::vector<std::vector<LocalModel>> local_models_;  // of each observation, oldest first
  std::vector<std::vector<bool>> likely_;              // the unknowns in its latest local model
  std::vector<std::vector<bool>> involved_;  // if it has jitter, those that move it at all
};

}  // namespace weft::fit
