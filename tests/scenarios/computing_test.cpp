#include <fmt/core.h>

#include "tests/support/round_cluster.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// On one node whose cores do 10 Gflop/s and move 2 GB/s, and whose sockets move 2.5 GB/s.
double milliseconds(const std::string& program, int ranks = 1) {
  return nanoseconds_of(program, {{"nodes", "1"},
                                  {"per_node", std::to_string(ranks)},
                                  {"nodes.processor.clock", "2.5"},
                                  {"nodes.processor.flops_per_cycle", "4"},
                                  {"nodes.memory.bandwidth", "2.5GB/s"}}) /
         1e6;
}

TEST_CASE("computing takes as long as the slower of its arithmetic and its traffic") {
  CHECK(milliseconds("[compute: {flops: 1e8}]") == doctest::Approx(10));
  CHECK(milliseconds("[compute: {bytes: 40MB}]") == doctest::Approx(20));
  CHECK(milliseconds("[compute: {flops: 1e8, bytes: 40MB}]") == doctest::Approx(20));
  CHECK(milliseconds("[compute: {flops: 3e8, bytes: 40MB}]") == doctest::Approx(30));
}

TEST_CASE("the cores of a socket share its memory, and nothing else") {
  CHECK(milliseconds("[compute: {bytes: 40MB}]", 2) == doctest::Approx(32).epsilon(0.02));
  CHECK(milliseconds("[compute: {bytes: 40MB}]", 4) == doctest::Approx(32).epsilon(0.02));
  CHECK(milliseconds("[compute: {flops: 1e8}]", 4) == doctest::Approx(10));
}

TEST_CASE("a stated time follows the node from the one that it was taken on") {
  const auto stated = [](const char* computing, int ranks) {
    return milliseconds(fmt::format("[compute: 10ms]\ncomputing: {}", computing), ranks);
  };
  CHECK(stated("{memory_bound: 0.5}", 2) == doctest::Approx(10));
  CHECK(stated("{memory_bound: 0.5, per_node: 1}", 1) == doctest::Approx(10));
  // Half of it moved 10 MB, which now has 1.25 GB/s.
  CHECK(stated("{memory_bound: 0.5, per_node: 1}", 2) == doctest::Approx(5 + 8).epsilon(0.02));
  CHECK(stated("{memory_bound: 0.5, per_node: 4}", 4) == doctest::Approx(10).epsilon(0.02));
  CHECK(stated("{memory_bound: 0, processor: epyc-9654}", 1) == doctest::Approx(10 * 2.4 / 2.5));
}

TEST_CASE("computing that cannot be is refused") {
  CHECK(refusal_of(round_scenario("[compute: {flops: -1}]")) == Has{"test.yaml:", "negative"});
  CHECK(refusal_of(round_scenario("[compute: {flops: 1ms}]")) == Has{"test.yaml:", "flops"});
  CHECK(refusal_of(round_scenario("[compute: {}]")) == Has{"test.yaml:", "'flops', 'bytes'"});
  CHECK(refusal_of(round_scenario("[barrier]\ncomputing: {memory_bound: 40}")) ==
        Has{"from 0 to 1"});
  CHECK(
      refusal_of(round_scenario("[barrier]\ncomputing: {memory_bound: 1, processor: epyc-7741}")) ==
      Has{"test.yaml:", "epyc-7742"});
}

}  // namespace
}  // namespace weft
