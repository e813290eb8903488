#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "validation/fit/problem.hpp"
#include "validation/measurement.hpp"

namespace weft {

/// A setting of the protocol, with a few possible values, that calibration may overrule.
struct ProtocolChoice {
  std::string key;
  /// Ascending, in the units of FittedValue; a named choice by its index.
  std::vector<double> values;
  double usual = 0;
  double reluctance = 0;
};

/// A platform and its measurements, put as a least-squares problem.
class Tuning {
 public:
  /// Refuses a measurement that the platform cannot run.
  Tuning(const Platform& platform, std::vector<Measurement> measurements, int jobs);

  /// One for each unknown, but for the last few, which are protocols.
  [[nodiscard]] const std::vector<Tunable>& tunables() const { return tunables_; }
  /// Refers to this object. There is an observation for each point, in order, less those that
  /// are left out because the search would take too long.
  [[nodiscard]] fit::Problem problem(int jobs) const;
  [[nodiscard]] std::size_t points_left_out() const { return points_left_out_; }

  [[nodiscard]] const fit::Unknown& unknown(std::size_t index) const { return unknowns_[index]; }
  /// The value of a tunable whose unknown is `x`.
  [[nodiscard]] double value(std::size_t unknown, double x) const;
  /// The protocols that are not the usual ones at `x`.
  [[nodiscard]] std::vector<FittedValue> protocols_changed(const fit::Vector& x) const;
  [[nodiscard]] Bytes size_of(std::size_t observation) const;

 private:
  struct Curve {
    Measurement measurement;
    Platform platform;
    /// The unknowns that the measurement's own settings have not fixed or replaced.
    std::vector<std::size_t> unknowns;
  };
  struct Place {
    std::size_t curve;
    MeasuredPoint point;
    /// The benchmark's parameters in a trial, and what to add for their not being the real ones.
    std::vector<Setting> parameters;
    double correction = 0;
    std::uint64_t events = 0;  // in one run
  };

  /// Runs `place` on the platform as it was given, and counts its events. Returns its residual.
  double rehearse(Place& place) const;
  void prepare(Place& place) const;
  void keep_within_budget();
  [[nodiscard]] double residual(const fit::Vector& x, std::size_t observation) const;

  std::vector<Tunable> tunables_;
  std::vector<ProtocolChoice> protocols_;
  std::vector<fit::Unknown> unknowns_;
  std::vector<Curve> curves_;
  std::vector<Place> places_;
  std::size_t points_left_out_ = 0;
};

}  // namespace weft
