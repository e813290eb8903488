#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/measurement.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

/// Places the ranks of each table and combines repeats. A benchmark that is not modelled is passed
/// over with a notice. Refused are a placement that neither the table nor `flags` gives, and tables
/// whose conditions differ in a way that Weft cannot simulate.
std::vector<Measurement> measurements_from(const std::vector<MeasuredTable>& tables,
                                           const Launch& flags, std::vector<std::string>& notices);

/// Copies of a case's `entry` with the points of those `tables` that were run as it says: one for
/// each way in which their own parameters differ.
std::vector<Measurement> measurements_like(const Measurement& entry,
                                           std::vector<MeasuredTable> tables,
                                           std::vector<std::string>& notices);

/// Drops the tables whose conditions differ from `wanted`. Refuses a column or value that none has.
void keep_where(const Labels& wanted, const Location& named_at, std::vector<MeasuredTable>& tables);

/// Combines repeats and drops an empty message that is one size among others, since the tools skip
/// the work for it in ways of their own.
std::vector<MeasuredPoint> usable_points(std::vector<MeasuredPoint> points);

/// A run of two ends with a `streams` parameter has a process at each end of each stream.
void spread_streams(Measurement& measurement);

}  // namespace weft
