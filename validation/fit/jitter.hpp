#pragma once

#include "validation/fit/problem.hpp"

namespace weft::fit {

/// For each observation, the standard deviation of the steps and ripples in the model near
/// `centre`, or 0 where it is smooth. They come from messages falling into step with a timer, such
/// as that of interrupt moderation, and would pass for slopes if they were not allowed for.
Vector measure_jitter(const Problem& problem, const Trial& centre);

}  // namespace weft::fit
