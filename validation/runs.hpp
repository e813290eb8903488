#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/measurement.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

/// What the user says about how a benchmark was launched.
struct Launch {
  std::optional<int> nodes;
  std::optional<int> per_node;
  std::optional<int> ranks;
  std::optional<MapBy> map_by;
};

/// Places the ranks of each table and combines repeats. A benchmark that is not modelled is passed
/// over with a notice; a placement that neither the table nor `launch` gives is refused.
std::vector<Measurement> measurements_from(const std::vector<MeasuredTable>& tables,
                                           const Launch& launch, std::vector<std::string>& notices);

/// Gives `measurement` the points of `repeats`, which are runs of the same thing.
void take_repeats(const std::vector<MeasuredTable>& repeats, Measurement& measurement,
                  std::vector<std::string>& notices);

/// Combines repeats and drops an empty message that is one size among others, since the tools skip
/// the work for it in ways of their own.
std::vector<MeasuredPoint> usable_points(std::vector<MeasuredPoint> points);

}  // namespace weft
