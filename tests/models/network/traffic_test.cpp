#include <doctest/doctest.h>

#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// Every rank sends 1 MiB to the rank `by` further on, through real adapters and MPI.
Result shift(int nodes, int by, TextSettings settings) {
  settings.emplace_back("nodes.count", std::to_string(nodes));
  settings.emplace_back("by", std::to_string(by));
  return simulate_text(R"(
platform: {nodes: {bus: pcie3-x16}, network: {link: qdr-4x, adapter: connectx5}}
params: {by: 1}
program:
  - repeat: 4
    do: [sendrecv: {to: (rank + by) % ranks, from: (rank - by) % ranks, size: 1MiB}]
)",
                       settings);
}

TEST_CASE("a shift between leaves slows by the oversubscription, in trains as in packets") {
  const auto time = [](const std::string& uplinks, const std::string& granularity) {
    return shift(16, 8,
                 {{"network.topology",
                   "{kind: fat-tree, nodes_per_leaf: 8, uplinks: " + uplinks + "}"},
                  {"network.granularity", granularity}})
        .report.time;
  };
  const Time thin = time("2", "train");
  CHECK(ratio(thin, time("8", "train")) == doctest::Approx(4).epsilon(0.12));
  CHECK(ratio(thin, time("2", "packet")) == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("MPI runs over every topology, routing and transport, on two rails") {
  for (const char* topology :
       {"{kind: fat-tree, switch_ports: 4}", "{kind: torus}", "{kind: dragonfly}"}) {
    for (const char* routing : {"auto", "updn", "ftree", "ecmp", "adaptive"}) {
      for (const char* transport : {"infiniband", "roce"}) {
        const Result result = shift(12, 5,
                                    {{"network.topology", topology},
                                     {"network.routing", routing},
                                     {"network.transport", transport},
                                     {"network.adapters", "2"}});
        CHECK(result.report.messages == 48);
        CHECK_FALSE(result.report.hung);
      }
    }
  }
}

TEST_CASE("a credit loop ends the run as a hang") {
  CHECK(
      shift(7, 3,
            {{"network.topology", "{kind: torus, dimensions: [7]}"}, {"network.routing", "minhop"}})
          .report.hung);
}

}  // namespace
}  // namespace weft
