#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "models/collectives/algorithms.hpp"
#include "tests/support/round_cluster.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Contains;

/// On the round cluster's one switch, with polls that cost something.
double sharp_time(const std::string& program, int nodes, Overrides more = {}) {
  more.insert(more.end(), {{"network.switch.reduces", "true"},
                           {"mpi.poll_overhead", "7ns"},
                           {"nodes", std::to_string(nodes)}});
  return nanoseconds_of(program, more);
}

TEST_CASE("a sum in the switches takes one exchange, however many nodes there are") {
  for (const std::string size : {"8", "1MiB"}) {
    const double exchange =
        sharp_time("[sendrecv: {to: 1 - rank, from: 1 - rank, size: " + size + "}]", 2);
    for (const int nodes : {2, 3, 8}) {
      INFO(size, " on ", nodes);
      const std::string call = "[allreduce: {size: " + size;
      const double named = sharp_time(call + ", algorithm: sharp}]", nodes);
      CHECK(named == doctest::Approx(exchange).epsilon(0.01));
      CHECK(sharp_time(call + "}]", nodes, {{"mpi.collectives.sharp", "true"}}) == named);
    }
  }
}

TEST_CASE("a late leader delays every rank of a sum in the switches") {
  const std::string sum = "allreduce: {size: 8, algorithm: sharp}";
  const double alone = sharp_time("[" + sum + "]", 8);
  for (const std::string watched : {"0", "2", "7"}) {
    CHECK(sharp_time("[{if: rank == 4, then: [compute: 1ms]}, " + sum +
                         ", {if: rank == " + watched + ", then: [compute: 2ms]}]",
                     8) == 1e6 + alone + 2e6);
  }
}

TEST_CASE("only a node's leader goes to the switches, and only up to the library's limit") {
  const auto messages = [](int nodes, int size, TextSettings settings) {
    settings.emplace_back("nodes", std::to_string(nodes));
    return simulate_text("platform: hdr-fat-tree\nper_node: 4\nprogram: [allreduce: {size: " +
                             std::to_string(size) + "}]",
                         settings)
        .report.messages;
  };
  struct Library {
    const char* name;
    const char* setting;
    int limit;
  };
  for (const Library& library : {Library{"openmpi-4.1-ucx", "HCOLL_ENABLE_SHARP", 256},
                                 Library{"openmpi-5", "HCOLL_ENABLE_SHARP", 256},
                                 Library{"mvapich2-2.3", "MV2_ENABLE_SHARP", 2048}}) {
    INFO(std::string(library.name));
    const auto& [name, setting, limit] = library;
    const TextSettings off{{"mpi.library", name}};
    const TextSettings on{{"mpi.library", name}, {setting, "1"}};
    CHECK(messages(5, limit, on) == 5 * (3 + 1 + 3));  // up, through the switches, and down
    CHECK(messages(5, limit + 4, on) == messages(5, limit + 4, off));
    CHECK(messages(1, limit, on) == messages(1, limit, off));
  }
}

TEST_CASE("a sum in the switches is refused where they cannot reduce, and never offered") {
  const auto refusal = [](const std::string& mpi, const std::string& algorithm) {
    return doctest::String(
        refusal_of("platform:\n  extends: edr-fat-tree\n  mpi: {" + mpi +
                   "}\nnodes: 2\nprogram: [allreduce: {size: 8, algorithm: " + algorithm + "}]")
            .c_str());
  };
  for (const char* key : {"collectives.sharp: true", "collectives.allreduce: sharp",
                          "collectives.levels: {allreduce: {among_nodes: sharp}}",
                          "collectives.nonblocking: {iallreduce: sharp}",
                          "collectives.forced: {allreduce: {algorithm: sharp}}"}) {
    CHECK(refusal(key, "auto") == Contains("test.yaml:3"));
    CHECK(refusal(key, "auto") == Contains("SHARP needs switches that reduce"));
  }
  CHECK(refusal("", "sharp") == Contains("test.yaml:5"));
  CHECK(std::ranges::count(algorithm_names(Collective::allreduce), "sharp") == 0);
}

}  // namespace
}  // namespace weft
