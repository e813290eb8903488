#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "validation/measurement.hpp"

namespace weft {

/// Larger collectives depend more on the library's choice of algorithm than on any cost.
inline constexpr int most_collective_ranks = 4;

/// How much the measurements say about a parameter.
enum class Evidence : std::uint8_t {
  none,    // it moves no measured point, and keeps the catalogue's value
  weak,    // the catalogue's value has a large say
  strong,  // the uncertainty is under half the catalogue's
};

/// A parameter after calibration, in the units of FittedValue.
struct Estimate {
  Tunable prior;
  double value = 0;
  /// One standard deviation either way; for a threshold, the nearest values that show in the data.
  double low = 0;
  double high = 0;
  Evidence evidence = Evidence::none;
  /// The data call for a value past what the parameter allows.
  bool on_bound = false;
  /// For a threshold, the measured sizes on either side of the switch.
  std::optional<Bytes> size_below;
  std::optional<Bytes> size_above;

  /// Whether it has a part in the covariance.
  [[nodiscard]] bool varies() const { return !prior.threshold && evidence != Evidence::none; }
  /// One standard deviation in the parameter's own unit; half the range of a threshold.
  [[nodiscard]] double uncertainty() const;
};

/// A setting of the protocol that fits clearly better than the one in the library's profile.
struct ProtocolChange {
  std::string key;
  std::string before;
  std::string value;
};

/// The measurement that would narrow the uncertainty most.
struct Advice {
  Measurement measurement;  // with no points
  std::string command;
  /// The parameters that it would narrow, most first.
  std::vector<std::string> keys;
};

struct Calibration {
  Platform platform;
  std::vector<Estimate> estimates;
  std::vector<ProtocolChange> protocols;
  /// The principal axes of the covariance, longest first. Each has an entry for each estimate: the
  /// change in its logarithm at one standard deviation. Thresholds take no part.
  std::vector<std::vector<double>> directions;
  std::optional<Advice> advice;
  std::vector<std::string> notices;
};

struct CalibrationOptions {
  int jobs = 0;
  bool advise = false;
  /// Told roughly what share is done, from any thread.
  std::function<void(double)> progress;
};

/// Fits the platform's tunable parameters to those measurements whose use is `fit`.
Calibration calibrate(const Platform& platform, const std::vector<Measurement>& measurements,
                      const CalibrationOptions& options);

}  // namespace weft
