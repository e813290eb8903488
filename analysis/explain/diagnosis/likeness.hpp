#pragma once

#include <cstddef>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "scenarios/ranges/record.hpp"

namespace weft {

/// One point of a measured curve, beside a prediction.
struct Residual {
  std::size_t curve = 0;
  Bytes size;
  double error = 0;  // log(measured time / predicted time)
  Leeway leeway;
  bool on_gpus = false;

  /// The error in leeways.
  [[nodiscard]] double excess() const {
    return error / (error > 0 ? leeway.slower : leeway.quicker);
  }
  [[nodiscard]] bool is_slow() const { return excess() > 1; }
  [[nodiscard]] bool is_quick() const { return excess() < -1; }
};

/// By curve, and then by size.
using Residuals = std::vector<Residual>;

/// How far a sound machine may be from `run`, but for one time in ten each way. It is the run's
/// range, sorted by what limits the run: wires and buses keep their rates, and hosts differ.
Leeway leeway_of(const ProfiledRun& run);

/// The logarithm of how likely a machine that is as predicted would be to show `residuals`.
double log_likelihood(const Residuals& residuals);
/// The same for one that differs in some way of which nothing is known.
double log_likelihood_if_unknown(Residuals residuals);

/// By how much more than `before` the error is `after`, if those are neighbours on a curve whose
/// sizes are close enough to tell a step from a slope; else 0.
double step_between(const Residual& before, const Residual& after);

Misfit misfit_of(const Residuals& residuals);

}  // namespace weft
