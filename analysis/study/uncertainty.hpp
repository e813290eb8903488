#pragma once

#include <optional>

#include "analysis/study/offer.hpp"

namespace weft {

/// One standard deviation of a workload's time, relative. Nothing if nothing is known of it.
std::optional<double> time_uncertainty(const Offer& offer, std::size_t workload);

/// One standard deviation of the logarithm of `offer`'s speed over `other`'s.
std::optional<double> speed_uncertainty(const Offer& offer, const Offer& other);

/// The part of that which the seed alone gives.
double spread_by_seed(const Offer& offer, const Offer& other);

/// The lead, as the logarithm of a ratio, that `leader` needs to be told from `other`.
double tie_margin(const Offer& leader, const Offer& other);

/// Whether `one`'s `lead` in speed, or in speed over price, is too small to tell. Either may lead.
bool is_tie(double lead, const Offer& one, const Offer& other);
/// The same for their speeds.
bool is_tie_in_speed(const Offer& one, const Offer& other);
/// Whether `one` is faster than `other`, or so little slower that no measurement would show it.
bool is_nearly_as_fast(const Offer& one, const Offer& other);

}  // namespace weft
