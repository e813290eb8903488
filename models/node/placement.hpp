#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/node/host_params.hpp"
#include "models/node/place.hpp"

namespace weft {

enum class MapBy : std::uint8_t { core, socket, node };

/// The size of a job and how its ranks are laid out.
struct JobShape {
  int nodes = 2;
  int per_node = 1;
  int ranks = 2;  // at most nodes x per_node
  MapBy map_by = MapBy::core;
  /// If not empty, each rank's core, numbered through the cluster node by node.
  std::vector<int> cores;
};

/// Which node, socket and core each rank runs on. Ranks past the core count wrap round.
class Placement {
 public:
  Placement(JobShape shape, const HostParams& host)
      : shape_(std::move(shape)),
        sockets_(host.sockets),
        cores_per_socket_(host.cores_per_socket),
        cores_per_cache_(host.cores_per_cache()),
        cache_domains_(host.cache_domains()) {}

  [[nodiscard]] const JobShape& shape() const { return shape_; }
  [[nodiscard]] int ranks() const { return shape_.ranks; }
  [[nodiscard]] int nodes() const { return shape_.nodes; }
  [[nodiscard]] int cores_per_node() const { return sockets_ * cores_per_socket_; }

  [[nodiscard]] int node_of(int rank) const {
    if (!shape_.cores.empty()) return listed_core(rank) / cores_per_node();
    return shape_.map_by == MapBy::node ? rank % shape_.nodes : rank / shape_.per_node;
  }

  /// Within its node.
  [[nodiscard]] int core_of(int rank) const {
    if (!shape_.cores.empty()) return listed_core(rank) % cores_per_node();
    const int local = shape_.map_by == MapBy::node ? rank / shape_.nodes : rank % shape_.per_node;
    const int slot = local % cores_per_node();
    if (shape_.map_by != MapBy::socket) return slot;
    return slot % sockets_ * cores_per_socket_ + slot / sockets_;
  }

  /// Within its node.
  [[nodiscard]] int socket_of(int rank) const { return core_of(rank) / cores_per_socket_; }

  [[nodiscard]] Place place_of(int rank) const {
    const int node = node_of(rank);
    const int core = core_of(rank);
    const int socket = node * sockets_ + core / cores_per_socket_;
    return {node, socket, socket * cache_domains_ + core % cores_per_socket_ / cores_per_cache_};
  }

 private:
  [[nodiscard]] int listed_core(int rank) const {
    return shape_.cores[static_cast<std::size_t>(rank)];
  }

  JobShape shape_;
  int sockets_;
  int cores_per_socket_;
  int cores_per_cache_;
  int cache_domains_;
};

}  // namespace weft
