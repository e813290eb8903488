#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace weft {

/// What the errors on the measured cases come to. Errors are logarithms of ratios, and each figure
/// is one that holds four times in five. docs/ranges.md has the method.
struct ErrorRecord {
  /// The error that each source gives by itself, at a weight of 1.
  std::vector<std::pair<std::string_view, double>> sources;
  /// Of the sources' error together: how much of it a real run may be quicker by, and slower.
  double quicker = 1;
  double slower = 1;

  /// The share of two predictions' errors that does not cancel in their ratio, if they differ in
  /// their parts, or in a collective's algorithm.
  double other_parts = 1;
  double other_algorithm = 1;
  /// The error of the effect that is predicted for any other change, over that effect.
  double of_effect = 1;

  // How far the cases reach.
  int nodes = 0;
  int ranks = 0;
  std::vector<std::string_view> transports;
  std::vector<std::string_view> libraries;
};

const ErrorRecord& error_record();

}  // namespace weft
