#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/study/offer.hpp"

namespace weft {

struct Comparison;

/// Whether a study singles out its first finalist, and if not, why.
struct StudyVerdict {
  enum class Kind : std::uint8_t {
    decided,
    nothing_runs,
    failed_fit,
    no_rival,         // the study has no other candidate, or none that could be ranked
    unlike_crowding,  // only some have ranks that share cores
    unlike_defaults,  // no library is named, and their transports bring different ones
    unsure_scaling,   // the order rests on a guess at what a workload's work is
    unlike_prices,    // the first finalist's price leaves out parts that another's includes
    missing_prices,   // only some finalists have a price
    unpriced_nodes,   // dear enough nodes would put another first
    too_close,
  };

  Kind kind = Kind::nothing_runs;
  /// The finalists whose fit failed or whose ranks share cores, or those that the first cannot be
  /// put before.
  std::vector<const Offer*> others;

  [[nodiscard]] bool decided() const { return kind == Kind::decided; }
};

/// Once the finalists are in order.
StudyVerdict verdict_on(const Comparison& comparison);

/// The kinds of part that count as free in `offer`'s price, though another finalist pays for them.
std::vector<std::string> unpaid_parts(const Comparison& comparison, const Offer& offer);

/// A workload whose scaling was guessed and matters, or that is taken to scale weakly for want of a
/// word but gets quicker with more ranks.
std::optional<std::size_t> workload_of_unsure_scaling(const Comparison& comparison);

/// The candidates that have no finalist, for another reason than the budget.
std::vector<const Candidate*> unranked_candidates(const Comparison& comparison);

}  // namespace weft
