#include "sim/flat_map.hpp"

#include <doctest/doctest.h>

#include <map>

#include "sim/random.hpp"

namespace weft {
namespace {

TEST_CASE("a flat map holds what an ordinary one does, as it grows and is thinned out") {
  Random random(1);
  FlatMap<int> flat;
  std::map<int, int> plain;
  for (int step = 1; step <= 5000; ++step) {
    const auto key = static_cast<int>(random.below(40) << random.below(20));
    const int* found = flat.find(key);
    REQUIRE((found == nullptr ? 0 : *found) == (plain.contains(key) ? plain[key] : 0));
    flat[key] = plain[key] = step;
    if (random.below(200) == 0) {
      const auto every = static_cast<int>(1 + random.below(3));
      flat.keep_if([&](int, int value) { return value % every != 0; });
      std::erase_if(plain, [&](const auto& entry) { return entry.second % every == 0; });
    }
    REQUIRE(flat.size() == plain.size());
  }
}

}  // namespace
}  // namespace weft
