#pragma once

#include <vector>

#include "analysis/accept/acceptance.hpp"

namespace weft {

/// What the pattern of a matrix's `slow` pairs shows of a fabric whose routes are not known. Those
/// that it explains are taken from `slow`.
std::vector<Suspicion> suspects_by_pattern(std::vector<PairFigure>& slow, int nodes);

/// The median of `slow` as its example, and their number.
void cite(Suspicion& suspicion, std::vector<PairFigure> slow);

}  // namespace weft
