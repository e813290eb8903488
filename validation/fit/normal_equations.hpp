#pragma once

#include <cstddef>
#include <vector>

#include "validation/fit/problem.hpp"

namespace weft::fit {

/// A weighted sum of squared linear residuals, and the linear algebra that is done with it.
class NormalEquations {
 public:
  explicit NormalEquations(std::size_t unknowns);

  /// Adds weight x (residual + slopes . step)^2 / 2.
  void add(const Slopes& slopes, double residual, double weight);

  [[nodiscard]] const Vector& gradient() const { return gradient_; }
  /// The Levenberg-Marquardt step, which is zero for each unknown that is `held`.
  [[nodiscard]] Vector step(double damping, const std::vector<bool>& held) const;
  /// Each unknown's standard deviation.
  [[nodiscard]] Vector deviations() const;
  /// The principal axes of the covariance, longest first, each one standard deviation long.
  /// The unknowns that are not `free` are held where they are.
  [[nodiscard]] std::vector<Vector> directions(const std::vector<bool>& free) const;
  /// Minus the logarithm of the volume in which the unknowns may lie.
  [[nodiscard]] double information() const;

 private:
  Vector curvature_;  // square and symmetric
  Vector gradient_;
};

}  // namespace weft::fit
