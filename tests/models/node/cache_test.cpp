#include "models/node/cache.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>

#include "sim/random.hpp"

namespace weft {
namespace {

TEST_CASE("a cache misses as a plain list of the latest buffers says") {
  struct Listed {
    int owner;
    Buffer buffer;
  };
  constexpr Bytes capacity = 4_MiB;
  // From buffers that all fit to more than are tracked.
  for (const std::uint64_t owners : {2U, 30U, 300U}) {
    Random random(owners);
    Cache cache;
    std::deque<Listed> latest;
    for (int step = 0; step < 4000; ++step) {
      const bool again = step % 5 == 4;
      const auto owner = again ? latest.front().owner : static_cast<int>(random.below(owners));
      Buffer buffer{Buffer::accumulator + static_cast<int>(random.below(step < 2000 ? 1 : 4)),
                    Bytes(static_cast<std::int64_t>(1 + random.below(capacity.count() / owners)))};
      if (again) buffer = latest.front().buffer;
      Bytes distance = buffer.extent;
      double missed = 1;
      for (auto at = latest.begin(); at != latest.end() && buffer.id != Buffer::fresh; ++at) {
        if (at->owner == owner && at->buffer.id == buffer.id) {
          missed -= std::min(1.0, ratio(at->buffer.extent, buffer.extent)) *
                    (1 - std::clamp(2 * ratio(distance, capacity) - 1.5, 0.0, 1.0));
          latest.erase(at);
          break;
        }
        distance += at->buffer.extent;
      }
      latest.push_front({owner, buffer});
      if (latest.size() > Cache::most_tracked) latest.pop_back();
      REQUIRE(cache.touch(owner, buffer, capacity) == doctest::Approx(missed));
    }
  }
}

}  // namespace
}  // namespace weft
