#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace weft::fit {

/// One number for each unknown, or for each observation. An unknown is the logarithm of a parameter
/// over its catalogue value, so the search starts from zero.
using Vector = std::vector<double>;

struct Unknown {
  double spread = 1;  // the prior's standard deviation
  double low = 0;
  double high = 0;
  /// The way that makes messages slower: 1 for a time, -1 for a rate, 0 if it is not known.
  int slower = 0;
  /// For a threshold, the values to try: ascending, and with 0 among them.
  Vector choices;
  /// The logarithm of the odds against its being anything but 0.
  double reluctance = 0;
  /// Its prior holds even where the catalogue is doubted.
  bool firm = false;

  [[nodiscard]] bool is_threshold() const { return !choices.empty(); }
  [[nodiscard]] bool rests_on_bound(double x) const {
    constexpr double touching = 0.005;
    return !is_threshold() && x != 0 && (x < low + touching || x > high - touching);
  }
};

struct Observation {
  std::size_t curve = 0;  // the points of a curve are adjacent, in order of size
  double noise = 0;       // the relative scatter of its repeats
  double jitter = 0;      // that of the model, which `solve` finds out for itself
};

/// Bounded, regularised and robust least squares over a model that is costly to run.
struct Problem {
  std::vector<Unknown> unknowns;
  std::vector<Observation> observations;
  /// log(predicted time / measured time). Called from many threads.
  std::function<double(const Vector& x, std::size_t observation)> residual;
  int jobs = 0;
  /// How many descents from other places can be afforded. A poor fit gets a few more.
  int restarts = 0;
};

/// A value for each unknown, and what the model makes of it.
struct Trial {
  Vector x;
  Vector residuals;
};

struct Slope {
  std::size_t unknown = 0;
  double value = 0;
};

/// The derivatives of one residual that are not zero. An unknown may appear more than once.
using Slopes = std::vector<Slope>;

}  // namespace weft::fit
