#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace weft {

/// By how much a real run may be quicker, and slower, each but for one time in ten.
struct Leeway {
  double quicker = 0;
  double slower = 0;
};

/// What the errors on the measured cases come to, as logarithms of ratios. docs/ranges.md has the
/// method.
struct ErrorRecord {
  /// What each source of error gives by itself, at a weight of 1.
  std::vector<std::pair<std::string_view, Leeway>> sources;

  /// The share of two predictions' errors that does not cancel in their ratio, if their messages
  /// go another way: by another fabric, protocol or algorithm.
  double unlike = 1;
  /// The error of the effect that is predicted for a mere change of rate or number, over that
  /// effect.
  double of_effect = 1;

  // How far the cases reach.
  int nodes = 0;
  int ranks = 0;
  std::vector<std::string_view> transports;
  std::vector<std::string_view> libraries;
};

const ErrorRecord& error_record();

}  // namespace weft
