#include "scenarios/cores.hpp"

#include <doctest/doctest.h>

#include "sim/random.hpp"

namespace weft {
namespace {

using Cores = std::vector<int>;
using doctest::Contains;

Cores parsed(const std::string& text) {
  return parse_cores(Yaml::argument(text, {"--cores"}));
}

/// On eight nodes of eight cores. A count of 0 is not given.
Cores placed(const std::string& text, int nodes, int per_node, int ranks = 0) {
  const auto count = [](int value) { return value > 0 ? ShapeCount{value} : ShapeCount(); };
  return shape_on_cores(parsed(text), {"--cores"}, {count(nodes), count(per_node), count(ranks)},
                        Platform::load(Yaml::scalar("ddr-8x8")))
      .cores;
}

TEST_CASE("cores are read as taskset reads them") {
  CHECK(parsed("8, 0") == Cores{8, 0});
  CHECK(parsed("0-2,7") == Cores{0, 1, 2, 7});
  CHECK(parsed("1-9:4") == Cores{1, 5, 9});
  CHECK(parsed("[0, 4-5]") == Cores{0, 4, 5});
  for (const char* text : {"", "0,,1", "-1", "1-", "one", "1.5", "0:4", "99999999999"})
    CHECK_THROWS_AS(parsed(text), InputError);
  CHECK_THROWS_WITH(parsed("3-0"), Contains("upwards"));
  CHECK_THROWS_WITH(parsed("0-3:0"), Contains("holds no core"));
  CHECK_THROWS_WITH(parsed("0-2147483647"), Contains("limit"));
}

TEST_CASE("cores are written so that they read back") {
  CHECK(cores_text({0, 1, 4, 5, 6, 2}) == "0,1,4-6,2");
  Random random(1, 0);
  for (int round = 0; round < 200; ++round) {
    Cores cores(1 + random.below(12));
    for (int& core : cores) core = static_cast<int>(random.below(4));
    CHECK(parsed(cores_text(cores)) == cores);
  }
}

TEST_CASE("cores are numbered through the cluster, or within each node of a job on several") {
  CHECK(placed("0,7", 1, 2) == Cores{0, 7});
  CHECK(placed("0,8", 0, 0) == Cores{0, 8});
  CHECK(placed("0,8", 2, 1) == Cores{0, 8});
  CHECK(placed("0,7", 2, 1) == Cores{0, 15});
  CHECK(placed("3,3", 0, 1) == Cores{3, 11});
  CHECK(placed("0,4", 2, 2) == Cores{0, 4, 8, 12});
  CHECK(placed("0,4", 0, 2, 3) == Cores{0, 4, 8});
}

TEST_CASE("counts that contradict the cores are refused") {
  CHECK_THROWS_WITH(placed("0,8", 1, 2), Contains("no core 8: a node has cores 0 to 7"));
  CHECK_THROWS_WITH(placed("0,64", 0, 0), Contains("the platform has 8 nodes"));
  CHECK_THROWS_WITH(placed("0,8", 0, 2), Contains("nodes 2 and per_node 1"));
  CHECK_THROWS_WITH(placed("0,1", 1, 3), Contains("agree"));
  CHECK_THROWS_WITH(placed("0,1", 2, 0), Contains("--per-node"));
  CHECK_THROWS_WITH(placed("0-2", 2, 2), Contains("each of the 4 ranks"));
  CHECK_THROWS_WITH(placed("0,1", 0, 0, 3), Contains("each of the 3 ranks"));
}

}  // namespace
}  // namespace weft
