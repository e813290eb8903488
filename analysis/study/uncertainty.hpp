#pragma once

#include <functional>
#include <optional>

#include "analysis/study/offer.hpp"
#include "scenarios/ranges/ratio_error.hpp"

namespace weft {

/// A workload that ran to its end, with all the computing that is known to lie on its critical
/// path.
Prediction prediction_of(const Offer& offer, std::size_t workload);

/// In seconds. Nothing unless the workload ran to its end.
std::optional<Range> range_of_time(const Offer& offer, std::size_t workload);
/// Of `offer`'s speed over `other`'s. Nothing unless both finish.
std::optional<Range> range_of_speed(const Offer& offer, const Offer& other);
/// The standard deviation of a normal figure with that range.
double deviation_of(const Range& range);

/// One standard deviation of the logarithm of their speeds' ratio, by the seed alone.
double spread_by_seed(const Offer& offer, const Offer& other);

/// The lead, as the logarithm of a ratio, that `leader` needs to be told from `other`.
double tie_margin(const Offer& leader, const Offer& other);
/// What that would come to once `measure` had changed what is known of each.
double margin_after(const Offer& leader, const Offer& other,
                    const std::function<void(const Offer&, Calibrated&)>& measure);

/// Whether `one`'s `lead` in speed, or in speed over price, is too small to tell. Either may lead.
bool is_tie(double lead, const Offer& one, const Offer& other);
/// The same for their speeds.
bool is_tie_in_speed(const Offer& one, const Offer& other);
/// Whether `one` is faster than `other`, or so little slower that no measurement would show it.
bool is_nearly_as_fast(const Offer& one, const Offer& other);

}  // namespace weft
