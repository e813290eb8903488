#pragma once

#include <cstddef>
#include <vector>

#include "validation/fit/problem.hpp"

namespace weft::fit {

/// The parameters, and their inverses, as multiples of the catalogue's values.
struct Multiples {
  explicit Multiples(const Vector& x);

  Vector direct;
  Vector inverse;
};

/// One observation's time for as long as its critical path stays the same. That is a sum of fixed
/// times and of sizes over rates, so it is linear in each parameter or in its inverse, and holds
/// much further than a tangent in log space would.
class LocalModel {
 public:
  /// Finds the local model through `x`, where the residual is known, by finite differences. The
  /// unknowns that are `likely` to matter take one run each; the others are ruled out in groups.
  LocalModel(const Problem& problem, std::size_t observation, const Vector& x, double residual,
             const std::vector<bool>& likely);
  /// For an observation with jitter: the trend round `x` in the unknowns that are `involved`, from
  /// runs that each move all of them a long way.
  static LocalModel trend(const Problem& problem, std::size_t observation, const Vector& x,
                          double residual, const std::vector<bool>& involved);

  [[nodiscard]] double residual(const Multiples& at) const;
  [[nodiscard]] Slopes slopes(const Multiples& at) const;
  /// Sets the flag of each unknown that it depends on.
  void mark_unknowns(std::vector<bool>& flags) const;
  /// Adds `change` to the residual everywhere.
  void shift(double change);

 private:
  struct Term {
    std::size_t unknown;
    double weight;
    bool inverse;

    [[nodiscard]] double value(const Multiples& at) const {
      return weight * (inverse ? at.inverse : at.direct)[unknown];
    }
  };

  explicit LocalModel(double residual);
  /// Takes `part` out of the constant, as a term that has that value where its unknown is `x`.
  void add_term(std::size_t unknown, double x, double part, bool inverse);
  /// Predicted time over measured time.
  [[nodiscard]] double ratio(const Multiples& at) const;

  double constant_;
  std::vector<Term> terms_;
};

}  // namespace weft::fit
