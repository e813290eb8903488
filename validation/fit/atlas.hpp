#pragma once

#include <cstddef>
#include <vector>

#include "validation/fit/facet.hpp"
#include "validation/fit/surrogate.hpp"

namespace weft::fit {

/// The facets found so far, for one choice of thresholds. An observation is differentiated again
/// only where its facets turn out wrong, which is what keeps calibration quick.
class Atlas {
 public:
  explicit Atlas(const Problem& problem);

  /// A surrogate that is exact at `centre`. Measures the facets that this needs.
  Surrogate surrogate_at(const Trial& centre);
  /// Measures a facet wherever `actual` is slower than `expected`: another path has taken over.
  void learn_from(const Trial& actual, const Trial& expected);
  /// Makes each parameter much slower in turn, to find the paths that could become critical for the
  /// observations in `too_fast`. Returns where it found one.
  std::vector<Vector> explore(const Trial& centre, const std::vector<std::size_t>& too_fast);
  /// Measures every observation's facet at `centre` afresh, in place of those that pass through it.
  std::vector<Slopes> refresh(const Trial& centre);
  /// For when a threshold has moved past the observation.
  void forget(std::size_t observation);

 private:
  /// A facet that is this close to the simulator is right.
  [[nodiscard]] double tolerance(std::size_t observation) const;
  void measure(const Trial& trial, const std::vector<std::size_t>& observations);
  void add_facet(std::size_t observation, const Vector& x, double residual);
  void probe(std::size_t observation, const Trial& centre, const Slopes& moves, Slopes& found);

  const Problem* problem_;
  std::vector<std::vector<Facet>> facets_;   // of each observation, oldest first
  std::vector<std::vector<bool>> likely_;    // the unknowns in its latest facet
  std::vector<std::vector<bool>> involved_;  // if it has jitter, those that move it at all
};

}  // namespace weft::fit
