#pragma once

#include <map>
#include <set>

#include "validation/fit/normal_equations.hpp"
#include "validation/fit/problem.hpp"
#include "validation/fit/threshold_scan.hpp"

namespace weft::fit {

struct Solution {
  Trial best;
  /// The Laplace approximation at `best`. It knows nothing of thresholds but their priors.
  NormalEquations posterior;
  /// What one more observation would add to `posterior`, as the weight of its slopes.
  double observation_weight = 0;
  /// Of each threshold, by its place among the unknowns.
  std::map<std::size_t, Bracket> brackets;
  /// The costs that were put back at the catalogue's value, since the data did not call for
  /// another.
  std::set<std::size_t> held;
};

/// The most probable value of each unknown. The result does not depend on `jobs`.
Solution solve(const Problem& problem);

}  // namespace weft::fit
