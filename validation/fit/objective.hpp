#pragma once

#include <cstdint>
#include <vector>

#include "validation/fit/normal_equations.hpp"
#include "validation/fit/problem.hpp"

namespace weft::fit {

/// What gives way where the two are far apart. To trust the data is to give the priors long tails
/// too, and to refuse to put a gross misfit down to noise.
enum class Trust : std::uint8_t { catalogue, data };

/// Minus the log posterior: a normal prior on each unknown, and Student's t for each residual,
/// whose long tails let the fit leave an outlier alone.
class Objective {
 public:
  /// Takes the scale of the noise from `residuals`.
  Objective(const Problem& problem, const Vector& residuals, Trust trust);

  /// Follows the noise down as the fit improves. Starting wide keeps a curve that is far off at
  /// first from being written off as outliers.
  void narrow_to(const Vector& residuals);
  [[nodiscard]] double noise() const { return noise_; }

  [[nodiscard]] double operator()(const Trial& trial) const;
  /// With the scale of the noise that suits `trial` best, and its cost. This compares trials that
  /// are far apart: one that halves every error gains far more than the present scale would show.
  [[nodiscard]] double at_best_noise(const Trial& trial) const;
  /// The Gauss-Newton model at `trial`, with each observation counted `worth` times.
  [[nodiscard]] NormalEquations linearise(const Trial& trial, const std::vector<Slopes>& slopes,
                                          double worth = 1) const;

 private:
  [[nodiscard]] double variance(std::size_t observation) const;

  const Problem* problem_;
  Trust trust_;
  double noise_;
};

}  // namespace weft::fit
