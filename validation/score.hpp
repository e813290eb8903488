#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "scenarios/ranges/range.hpp"
#include "validation/measurement.hpp"

namespace weft {

struct Circumstances;

/// A measurement beside what the simulator makes of it.
struct Score {
  Measurement measurement;
  std::vector<double> predicted;  // for each point, as are the next two
  std::vector<Range> ranges;
  std::vector<std::shared_ptr<const Circumstances>> circumstances;

  [[nodiscard]] std::vector<double> errors() const;
};

struct ErrorSummary {
  std::size_t points = 0;
  double median = 0;
  double p90 = 0;
  double upper_quartile = 0;
};

/// Runs every point of every measurement on `platform`, as it is. `progress` is told the share that
/// is done, from any thread.
std::vector<Score> score(const Platform& platform, const std::vector<Measurement>& measurements,
                         int jobs, const std::function<void(double)>& progress = {},
                         const Engine* engine = nullptr);

ErrorSummary summarise(const std::vector<double>& errors);
/// Over all the points of that class; nothing if there are none.
std::optional<ErrorSummary> summarise(const std::vector<Score>& scores, ErrorClass error_class);

}  // namespace weft
