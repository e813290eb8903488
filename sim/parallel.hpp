#pragma once

#include <cstddef>
#include <functional>

namespace weft {

/// Calls `work(0)` to `work(count - 1)` on up to `jobs` threads (0: one for each core).
/// If any throw, the one with the lowest index is rethrown, so errors do not depend on `jobs`.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

}  // namespace weft
