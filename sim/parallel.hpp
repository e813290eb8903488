#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace weft {

/// Calls `work(0)` to `work(count - 1)` on up to `jobs` threads (0: one for each core).
/// If any throw, the one with the lowest index is rethrown, so errors do not depend on `jobs`.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

/// How many threads `jobs` stands for.
int thread_count(int jobs);

/// The same for tasks that should take so many `seconds`. The longest start first, so that no
/// thread is left with one at the end; but those of 0, which may fail at once, come before them,
/// and the very short keep their order. `work` can report the share of its task that is done, and
/// going back means that the task is done once more. `progress`, if not empty, hears 0 and then the
/// share of all.
void longest_first(
    const std::vector<double>& seconds, int jobs, const std::function<void(double)>& progress,
    const std::function<void(std::size_t, const std::function<void(double)>&)>& work);

}  // namespace weft
