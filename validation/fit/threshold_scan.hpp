#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "validation/fit/problem.hpp"

namespace weft::fit {

/// The range in which a threshold can move without the data noticing, and the observation that
/// notices first on each side.
struct Bracket {
  double low = 0;
  double high = 0;
  std::optional<std::size_t> below;
  std::optional<std::size_t> above;
};

/// The residuals at every choice of one threshold, with the other unknowns held.
class ThresholdScan {
 public:
  ThresholdScan(const Problem& problem, const Trial& centre, std::size_t unknown);

  /// One for each choice.
  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }
  /// The choice whose value is `x`.
  [[nodiscard]] std::size_t choice_of(double x) const;
  /// The observations that tell two choices apart, the most telling first.
  [[nodiscard]] std::vector<std::size_t> differences(std::size_t a, std::size_t b) const;
  /// The nearest choice that the data can tell from `choice`, going `way` (1 or -1).
  [[nodiscard]] std::optional<std::size_t> next_distinct(std::size_t choice, int way) const;
  [[nodiscard]] Bracket bracket(std::size_t choice) const;

 private:
  const Problem* problem_;
  Vector choices_;
  std::vector<Trial> trials_;
};

}  // namespace weft::fit
