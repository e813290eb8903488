#pragma once

#include "analysis/accept/grading.hpp"

namespace weft {

/// Moves the figures that are blank or failed to the missing pairs of `delivery`, and names the
/// nodes whose every run failed.
void take_failures(Delivery& delivery, Acceptance& acceptance);

/// Lists those, less the lone ones that a rerun made good, and the pairs that lack what most have.
void list_missing(const Delivery& delivery, Acceptance& acceptance);

}  // namespace weft
