#pragma once

#include <string_view>
#include <vector>

#include "scenarios/ranges/circumstances.hpp"
#include "scenarios/ranges/range.hpp"
#include "scenarios/ranges/record.hpp"

namespace weft {

/// One reason why a prediction may be off. Sources are independent, so their squares add up.
struct ErrorSource {
  std::string_view name;
  /// How much of it a run has: mostly from 0 to 1, or a number of doublings.
  double (*weight)(const Circumstances&);
  /// If no case has it, so that its error is assumed: what a range then extrapolates to.
  std::string_view beyond_record;
};

const std::vector<ErrorSource>& error_sources();

/// The `beyond_record` of those that the run has.
std::vector<std::string_view> extrapolations_of(const Circumstances& run);

/// Of the run's communication.
Leeway model_error(const Circumstances& run);

/// Of its computing, either way.
double computing_error(const Circumstances& run);

/// The least that the links allow the run's communication to be multiplied by, which may be 0. It
/// took `time`, in which it sent so many `bytes`.
double least_factor(const Circumstances& run, Time time, Bytes bytes);
/// The least and the most that it should be multiplied by.
Range communication_factors(const Circumstances& run, Time time, Bytes bytes);

/// A `time` within the run, if its communication took `factor` times as long. That is all but its
/// `computing`; and what the links send behind the computing may come to outlast it.
double stretched(const Circumstances& run, double time, double computing, double factor);
/// The same, with its computing off in the same direction by `computing_error`.
double range_end(const Circumstances& run, double time, double computing, double factor);

/// In seconds.
Range time_range(const Circumstances& run, Time time, const Range& factors);

}  // namespace weft
