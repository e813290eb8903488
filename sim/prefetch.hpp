#pragma once

#include <cstddef>

namespace weft {

/// Starts to fetch the first `lines` cache lines of something that will soon be read. In a large
/// job, whatever has waited for its turn has left the cache.
template <std::size_t lines = 2, class T>
void prefetch(const T& item) {
  constexpr std::size_t line = 64;
  const auto* start = reinterpret_cast<const char*>(&item);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < lines; ++i) __builtin_prefetch(start + i * line);
}

/// The same for what may be null.
template <std::size_t lines = 2, class T>
void prefetch_any(const T* item) {
  if (item != nullptr) prefetch<lines>(*item);
}

}  // namespace weft
