#include "report/pictures/dot.hpp"

#include <doctest/doctest.h>

#include "tests/support/fabrics.hpp"

namespace weft {
namespace {

bool draws(const Platform& platform, std::string_view words) {
  return mentions({to_dot(platform)}, words);
}

TEST_CASE("a drawing groups nodes that are cabled alike, and marks slow and failed cables") {
  const Platform platform =
      cluster(32,
              "topology: {kind: fat-tree, nodes_per_leaf: 16, uplinks: 2}, "
              "degraded: [{node: 3, link: ddr-1x}], failed: [{between: [leaf0, spine1]}]");
  CHECK(draws(platform, R"(d0 [label="15 nodes\nnode0 ...\nnode15")"));
  CHECK(draws(platform, R"(d3 -- d32 [penwidth=1, color=red, fontcolor=red, xlabel=" 4 Gb/s "])"));
  CHECK(draws(platform, R"(d32 -- d35 [penwidth=1, style=dashed)"));
  CHECK(draws(platform, "layout=dot"));
  CHECK(draws(cluster(9, "topology: {kind: torus}"), "layout=neato"));
}

TEST_CASE("names stay text in a drawing") {
  const Platform platform = cluster(
      2, R"(topology: {kind: graph, nodes: ['a"];\N', b], cables: [between: ['a"];\N', b]]})");
  CHECK(draws(platform, R"([label="a\"];\\N")"));
}

}  // namespace
}  // namespace weft
