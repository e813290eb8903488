#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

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
  Placement(JobShape shape, int sockets, int cores_per_socket)
      : shape_(std::move(shape)), sockets_(sockets), cores_per_socket_(cores_per_socket) {}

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

 private:
  [[nodiscard]] int listed_core(int rank) const {
    return shape_.cores[static_cast<std::size_t>(rank)];
  }

  JobShape shape_;
  int sockets_;
  int cores_per_socket_;
};

}  // namespace weft
