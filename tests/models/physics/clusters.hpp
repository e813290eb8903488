#pragma once

#include <string>
#include <vector>

#include "models/cluster_params.hpp"
#include "tests/support/simulation.hpp"

namespace weft {

/// A platform to hold to the laws of physics.
struct Cluster {
  std::string name;  // enough to make it again
  Platform platform;

  [[nodiscard]] const ClusterParams& params() const { return platform.params(); }
  [[nodiscard]] bool is_tcp() const { return params().transport->name == "tcp"; }
  /// Whether the members of its bond race each other, which is contention of a kind.
  [[nodiscard]] bool reorders() const {
    return params().tcp.bonding.mode == BondMode::balance_rr && params().fabric.rails() > 1;
  }
  [[nodiscard]] Cluster with(const TextSettings& settings) const;
  /// Eight of its nodes on another topology, with the default routing.
  [[nodiscard]] Cluster rewired(const std::string& topology) const;

  /// The seconds that `program`, which may use `size`, takes.
  [[nodiscard]] double time(const std::string& program, Bytes size, int nodes, int per_node,
                            std::uint64_t seed = 1) const;
  /// A benchmark's figure on two nodes.
  [[nodiscard]] double figure(const std::string& benchmark, Bytes size, int per_node = 1) const;
};

std::vector<Cluster> built_in_clusters();
/// Those, and seeded random mixtures of the catalogue's parts. All have at least four nodes.
const std::vector<Cluster>& all_clusters();

}  // namespace weft
